"""Take the README's pictures again: python -m scripts.screenshots"""

import subprocess
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.common import command
from tests.browsers import launch
from tests.collection import served
from tests.support import ROOT

IMAGES = ROOT / "docs" / "images"


def main() -> None:
    with tempfile.TemporaryDirectory() as work, sync_playwright() as playwright, launch(playwright) as browser:
        report, db = Path(work, "report.html"), Path(work, "notes.db")
        subprocess.run(command("extract", "examples/hashing.md", "-o", report), cwd=ROOT, check=True)
        subprocess.run(command("index", "examples", "--db", db), cwd=ROOT, check=True)
        page = browser.new_page(viewport={"width": 1200, "height": 680})
        page.goto(f"{report.as_uri()}#concept=hash+table&mention=1")
        page.screenshot(path=IMAGES / "report.png")
        page.emulate_media(color_scheme="dark")
        with served("--db", db) as address:
            page.goto(f"{address}/#/concept?name=hash+table")
            page.locator("svg").wait_for()
            page.screenshot(path=IMAGES / "page.png")


if __name__ == "__main__":
    main()
