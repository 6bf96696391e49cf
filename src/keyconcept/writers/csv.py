"""One row for each concept, and the one way in which any table is written for a spreadsheet."""

import csv
import os
import stat
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, TextIO

from keyconcept.records import Result
from keyconcept.text.excerpts import wording
from keyconcept.writers.quoting import inert_cell, place_of

_COLUMNS = ("id", "title", "rank", "concept", "key", "score", "in_title", "aliases", "mentions", "offsets")
_COLUMNS_OF_MEANING = ("places", "definition", "vocabulary_id")


def write(results: Iterable[Result], stream: TextIO) -> None:
    write_table(_COLUMNS + _COLUMNS_OF_MEANING, _rows(results), stream)


def write_table(header: Sequence[str], rows: Iterable[Iterable[object]], stream: IO[str]) -> None:
    """A file begins with a byte-order mark, without which Excel garbles accents. No cell is a formula."""
    stream.write("\ufeff" * _begins_a_file(stream))
    table = csv.writer(stream)
    table.writerow(header)
    table.writerows((inert_cell(str(cell)) for cell in row) for row in rows)


def _begins_a_file(stream: IO[str]) -> bool:
    """A program at the end of a pipe would take the mark for part of the first column's name."""
    try:
        status = os.fstat(stream.fileno())
    except OSError:  # in memory
        return False
    return stat.S_ISREG(status.st_mode) and not status.st_size


def _rows(results: Iterable[Result]) -> Iterator[tuple[object, ...]]:
    for result in results:
        for rank, concept in enumerate(result, 1):
            # Brackets keep a spreadsheet from reading `4:17` as a time.
            offsets = " ".join(f"[{mention.start}:{mention.end}]" for mention in concept.mentions)
            cells = (result.id, result.title, rank, concept.text, concept.key, concept.score)
            details = (str(concept.in_title).lower(), "; ".join(concept.aliases), len(concept.mentions), offsets)
            places = " ".join(f"[{place}]" for place in dict.fromkeys(map(place_of, concept.mentions)) if place)
            definition = wording(result, concept.definition) if concept.definition else ""
            meaning = (places, definition, concept.vocabulary_id or "")
            yield cells + details + meaning
