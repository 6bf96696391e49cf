"""A document as the page shows it: its marked text, and a row for each concept."""

from collections.abc import Iterable
from typing import Any

from keyconcept.records import Concept, Result
from keyconcept.text.excerpts import wording
from keyconcept.writers.html.text import marked_text, marks_of
from keyconcept.writers.quoting import place_of


def reading_of(result: Result, extras: Iterable[dict[str, Any]]) -> dict[str, Any]:
    """`extras` holds further fields for each concept's row."""
    return {
        "id": result.id,
        "title": result.title,
        "language": result.language,
        "html": "".join(marked_text(result, marks_of(result))),
        "concepts": [_row(result, concept) | extra for concept, extra in zip(result, extras, strict=True)],
    }


def _row(result: Result, concept: Concept) -> dict[str, Any]:
    names = [concept.text, *concept.aliases, *(mention.text for mention in concept.mentions)]
    found = concept.definition
    return {
        "text": concept.text,
        "names": sorted({name.lower() for name in names}),
        "score": concept.score,
        "definition": found and {"text": wording(result, found), "place": place_of(found)},
    }
