"""One row for each concept."""

import csv
from collections.abc import Iterable
from typing import TextIO

from keyconcept.corpus.passages import plain
from keyconcept.records import Result
from keyconcept.writers.quoting import inert_cell, place_of

_COLUMNS = ("id", "title", "rank", "concept", "key", "score", "in_title", "aliases", "mentions", "offsets")
_COLUMNS_OF_MEANING = ("places", "definition", "vocabulary_id")


def write(results: Iterable[Result], stream: TextIO) -> None:
    rows = csv.writer(stream)
    rows.writerow(_COLUMNS + _COLUMNS_OF_MEANING)
    for result in results:
        for rank, concept in enumerate(result, 1):
            # Brackets keep a spreadsheet from reading `4:17` as a time.
            offsets = " ".join(f"[{mention.start}:{mention.end}]" for mention in concept.mentions)
            cells = (result.id, result.title, rank, concept.text, concept.key, concept.score)
            details = (str(concept.in_title).lower(), "; ".join(concept.aliases), len(concept.mentions), offsets)
            places = " ".join(f"[{place}]" for place in dict.fromkeys(map(place_of, concept.mentions)) if place)
            definition = plain(result, concept.definition.start, concept.definition.end) if concept.definition else ""
            meaning = (places, definition, concept.vocabulary_id or "")
            rows.writerow(inert_cell(str(cell)) for cell in cells + details + meaning)
