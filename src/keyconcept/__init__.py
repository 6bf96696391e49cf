"""Find the concepts in documents, rank them as tags, and show where each is mentioned."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from keyconcept.errors import CollectionError, InputError, KeyconceptError, MissingExtraError, ModelError, NotFoundError
from keyconcept.extractor import Extractor, extract
from keyconcept.readers import read
from keyconcept.readers.strings import read_string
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

if TYPE_CHECKING:
    from keyconcept.books import entries
    from keyconcept.collection.api import Collection
    from keyconcept.linking import suggest_links, undo_links
    from keyconcept.tagging import suggest_tags, undo_tags

# These load on first use, so that extracting one text starts quickly.
_LAZY = {"entries": "books", "Collection": "collection.api", "suggest_tags": "tagging", "undo_tags": "tagging"}
_LAZY |= {"suggest_links": "linking", "undo_links": "linking"}

__all__ = [
    "AttendedWord",
    "Clue",
    "Collection",
    "CollectionError",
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
    "NotFoundError",
    "Place",
    "Result",
    "entries",
    "extract",
    "read",
    "read_string",
    "suggest_links",
    "suggest_tags",
    "undo_links",
    "undo_tags",
]


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)


def _result_as_html(result: Result) -> str:
    from keyconcept.writers.notebook import render

    return render(result)


# Jupyter asks an object to draw itself. That is set here, since records know nothing of writers.
Result._repr_html_ = _result_as_html  # type: ignore[attr-defined]
