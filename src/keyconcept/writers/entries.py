"""One JSON object a line for each entry of a book."""

from typing import Any, TextIO

from keyconcept.corpus.book import Book
from keyconcept.records import Entry, Place
from keyconcept.writers.jsonl import json_line, passage


def write(book: Book, stream: TextIO) -> None:
    stream.writelines(json_line(as_record(entry)) for entry in book.entries)


def as_record(entry: Entry) -> dict[str, Any]:
    return {
        "name": entry.name,
        "term": entry.term,
        "parent": entry.parent,
        "aliases": entry.aliases,
        "see_also": entry.see_also,
        "places": [{name: value for name, value in _place(place).items() if name != "text"} for place in entry.places],
        "definition": entry.definition and _place(entry.definition),
        **({"kind": entry.kind} if entry.kind != "term" else {}),
        **({"sort_as": entry.sort_as} if entry.sort_as else {}),
        **({"vocabulary_id": entry.vocabulary_id} if entry.vocabulary_id or entry.is_proposal else {}),
    }


def _place(place: Place) -> dict[str, Any]:
    return {"id": place.id} | passage(place)
