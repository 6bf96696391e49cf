"""Aligned columns for people to read."""

from collections.abc import Iterable, Sequence
from typing import TextIO

from rich.cells import cell_len

from keyconcept.records import Result


def write(results: Iterable[Result], stream: TextIO) -> None:
    for number, result in enumerate(results):
        heading = f"{result.id}: {result.title}" if result.title else result.id
        stream.write(("\n" if number else "") + printable(heading) + "\n")
        rows = [(f"{c.score:.2f}", c.text, str(len(c.mentions) or "title"), ", ".join(c.aliases)) for c in result]
        stream.write(aligned([("score", "concept", "mentions", "also"), *rows], "><><") if rows else "no concepts\n")


def aligned(rows: Sequence[Sequence[str]], sides: str) -> str:
    """`sides` has `<` or `>` for each column."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]

    def padded(cell: str, width: int, side: str) -> str:
        space = " " * (width - cell_len(cell))
        return cell + space if side == "<" else space + cell

    return "".join("  ".join(map(padded, row, widths, sides)).rstrip() + "\n" for row in cells)


def printable(text: str) -> str:
    """Control characters in a document must not reach the terminal."""
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else " " if c.isspace() else "\ufffd" for c in text)
