"""One row for each concept."""

import csv
from collections.abc import Iterable
from typing import TextIO

from keyconcept.records import Result

_COLUMNS = ("id", "title", "rank", "concept", "key", "score", "in_title", "aliases", "mentions", "offsets")


def write(results: Iterable[Result], stream: TextIO) -> None:
    rows = csv.writer(stream)
    rows.writerow(_COLUMNS)
    for result in results:
        for rank, concept in enumerate(result, 1):
            # Brackets keep a spreadsheet from reading `4:17` as a time.
            offsets = " ".join(f"[{mention.start}:{mention.end}]" for mention in concept.mentions)
            cells = (result.id, result.title, rank, concept.text, concept.key, concept.score)
            details = (str(concept.in_title).lower(), "; ".join(concept.aliases), len(concept.mentions), offsets)
            rows.writerow(_inert(str(cell)) for cell in cells + details)


def _inert(cell: str) -> str:
    """An apostrophe stops a spreadsheet from running a cell as a formula."""
    return "'" + cell if cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r")) else cell
