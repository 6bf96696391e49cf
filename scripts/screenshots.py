"""Take the README's pictures again: python -m scripts.screenshots"""

import shutil
import subprocess
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.common import command
from tests.browsers import QUIET
from tests.collection import served
from tests.support import ROOT

IMAGES = ROOT / "docs" / "images"


def main() -> None:
    with tempfile.TemporaryDirectory() as work, sync_playwright() as playwright:
        report, db = Path(work, "report.html"), Path(work, "notes.db")
        subprocess.run(command("extract", "examples/hashing.md", "-o", report), cwd=ROOT, check=True)
        subprocess.run(command("index", "examples", "--db", db), cwd=ROOT, check=True)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 1200, "height": 680})
        page.goto(report.as_uri())
        page.screenshot(path=IMAGES / "report.png")
        page.emulate_media(color_scheme="dark")
        with served("--db", db) as address:
            page.goto(f"{address}/#/concept?name=hash+table", wait_until="networkidle")
            page.screenshot(path=IMAGES / "page.png")


if __name__ == "__main__":
    main()
