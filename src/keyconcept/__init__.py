"""Find the concepts in documents, rank them as tags, and show where each is mentioned."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from keyconcept.errors import CollectionError, InputError, KeyconceptError, MissingExtraError, ModelError, NotFoundError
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
    from keyconcept.extractor import Extractor, extract
    from keyconcept.linking import suggest_links, undo_links
    from keyconcept.readers import read
    from keyconcept.readers.strings import read_string
    from keyconcept.tagging import suggest_tags, undo_tags

# These load on first use, so that a program pays only for what it calls.
_MODULES = {
    "books": ["entries"],
    "collection.api": ["Collection"],
    "extractor": ["Extractor", "extract"],
    "linking": ["suggest_links", "undo_links"],
    "readers": ["read"],
    "readers.strings": ["read_string"],
    "tagging": ["suggest_tags", "undo_tags"],
}
_LAZY = {name: module for module, names in _MODULES.items() for name in names}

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


def __dir__() -> list[str]:
    return __all__


def _result_as_html(result: Result) -> str:
    from keyconcept.writers.notebook import render

    return render(result)


# Jupyter asks an object to draw itself. That is set here, since records know nothing of writers.
Result._repr_html_ = _result_as_html  # type: ignore[attr-defined]
