"""Find the concepts in documents, rank them as tags, and show where each is mentioned."""

from keyconcept.corpus.entries import entries
from keyconcept.errors import InputError, KeyconceptError, MissingExtraError, ModelError
from keyconcept.extractor import Extractor, extract
from keyconcept.readers import read
from keyconcept.records import (
    AttendedWord,
    Clue,
    Concept,
    Definition,
    Document,
    Entry,
    Explanation,
    Mention,
    Place,
    Result,
)

__all__ = [
    "AttendedWord",
    "Clue",
    "Concept",
    "Definition",
    "Document",
    "Entry",
    "Explanation",
    "Extractor",
    "InputError",
    "KeyconceptError",
    "Mention",
    "MissingExtraError",
    "ModelError",
    "Place",
    "Result",
    "entries",
    "extract",
    "read",
]


def _result_as_html(result: Result) -> str:
    from keyconcept.writers.notebook import render

    return render(result)


# Jupyter asks an object to draw itself. That is set here, since records know nothing of writers.
Result._repr_html_ = _result_as_html  # type: ignore[attr-defined]
