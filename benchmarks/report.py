"""How fast the report of a long book opens and answers a click: python -m benchmarks.report DATA

The book is 500 pages of the training books, as one text. Its peer is the same text as a page with no marks, list or
script. Times are those of Chromium's main thread on the processor, so other work on the machine counts for little.
"""

import argparse
import gzip
import json
import subprocess
import tempfile
from collections.abc import Callable
from html import escape
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.common import command, markdown_table
from tests.browsers import launch

PAGES, PAGE_CHARS = 500, 3_000
BOOKS = ("emacs", "libc")
ROUNDS, CLICKS = 3, 6
# Long enough for the page to have drawn what it was asked, and to have aimed its scrolling again.
DRAWN = "async () => { for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame) }"


def long_text(data: Path) -> str:
    sections = []
    for name in BOOKS:
        with gzip.open(data / "books" / "train" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
            sections += [f"# {section['title']}\n\n{section['text']}" for section in map(json.loads, lines)]
    return "\n\n".join(sections)[: PAGES * PAGE_CHARS]


def stopwatch(page: Page) -> Callable[[], float]:
    """Each call waits for the page to be drawn, and gives the milliseconds of work since the last."""
    session, spent = page.context.new_cdp_session(page), 0.0
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def lap() -> float:
        nonlocal spent
        page.evaluate(DRAWN)
        metrics = {each["name"]: each["value"] for each in session.send("Performance.getMetrics")["metrics"]}
        before, spent = spent, 1000 * metrics["TaskDuration"]
        return spent - before

    return lap


def times(browser: Browser, file: Path) -> tuple[float, list[float]]:
    """To open, and for clicks on entries from the top of the list to its end."""
    with browser.new_page() as page:
        lap = stopwatch(page)
        page.goto(file.as_uri(), timeout=0)
        opening, clicks = lap(), []
        count = page.evaluate("document.querySelector('ol')?.children.length ?? 0")
        for rank in range(0, count, max(count // CLICKS, 1)):
            page.evaluate(f"document.querySelector('ol').children[{rank}].querySelector('button').click()")
            clicks.append(lap())
        return opening, clicks


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path, help="the folder of corpora")
    text = long_text(arguments.parse_args().data)
    with tempfile.TemporaryDirectory() as work, sync_playwright() as playwright:
        book, report, plain = (Path(work, name) for name in ("book.md", "report.html", "plain.html"))
        book.write_text(text, "utf-8")
        plain.write_text(f'<meta charset="utf-8"><div style="white-space:pre-wrap">{escape(text)}</div>', "utf-8")
        subprocess.run(command("extract", book, "-o", report), check=True)
        markup = report.read_text("utf-8")
        with launch(playwright) as browser:
            rounds = [(times(browser, plain)[0], *times(browser, report)) for _ in range(ROUNDS)]
    peers, openings, clicks = zip(*rounds, strict=True)
    every_click = [click for each in clicks for click in each]
    print(f"{len(text):,} characters, {markup.count('<li '):,} entries, {markup.count('<mark '):,} marks")
    rows = [("Open the plain text", median(peers)), ("Open the report", median(openings))]
    rows += [("A click, median", median(every_click)), ("A click, slowest", max(every_click))]
    print(markdown_table(["", "ms", "× plain"], [(name, f"{ms:,.0f}", f"{ms / rows[0][1]:.2f}") for name, ms in rows]))


if __name__ == "__main__":
    main()
