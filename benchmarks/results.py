"""Results kept on disk, so that a stopped study goes on, and their place in a docs page."""

import json
import re
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from keyconcept.training.workspace import replacing

DOCS = Path(__file__).parent.parent / "docs"


def remember(file: Path, compute: Callable[[], Any]) -> Any:
    if not file.exists():
        print(file.stem, file=sys.stderr)
        result = json.dumps(compute())
        with replacing(file) as scratch:
            scratch.write_text(result)
    return json.loads(file.read_text())


def publish(page: Path, tables: Mapping[str, str]) -> None:
    """Print each table, and put it into the page, under the comment that names it."""
    text = page.read_text(encoding="utf-8")
    for name, table in tables.items():
        print(table, end="\n\n")
        place = re.search(rf"<!-- table: {name} -->\n((?:\|.*\n)*)", text)
        if not place:
            raise SystemExit(f"{page} has no place for the table {name!r}")
        text = f"{text[: place.start(1)]}{table}\n{text[place.end(1) :]}"
    page.write_text(text, encoding="utf-8")


def save_plot(figure: Figure, path: Path) -> None:
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", alpha=0.3)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=90)
