"""For the terminal: each text with its concepts in colour, or in ⟦brackets⟧ where there is none, then their list."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TextIO

from rich.console import Console
from rich.text import Text

from keyconcept.records import Result
from keyconcept.writers import table
from keyconcept.writers.hidden import shown
from keyconcept.writers.marking import stretches
from keyconcept.writers.quoting import printable

_COLOURS = ("yellow", "cyan", "green", "magenta", "blue", "red")
_FAINT_SHARE = 0.04  # of the best score


def write(results: Iterable[Result], stream: TextIO, *, is_filled_up: bool = False) -> None:
    """If each list `is_filled_up` to a length, the faint concepts that only fill it are listed but not marked."""
    console = Console(file=stream, soft_wrap=True)
    for number, result in enumerate(results):
        styles = {concept.key: f"bold {_COLOURS[rank % len(_COLOURS)]}" for rank, concept in enumerate(result)}
        text = Text("\n" * bool(number))
        for start, end, concept in stretches(_without_faint(result) if is_filled_up else result):
            words = "\n".join(map(printable, shown(result.text[start:end]).replace("\r\n", "\n").split("\n")))
            style = styles[concept.key] if concept else None
            text.append(f"⟦{words}⟧" if style and not console.color_system else words, style)
        text.rstrip()
        console.print(text, end="\n\n")
        table.write([result], stream)


def _without_faint(result: Result) -> Result:
    faint = _FAINT_SHARE * max((concept.score for concept in result), default=0)
    return replace(result, concepts=tuple(concept for concept in result if concept.score >= faint))
