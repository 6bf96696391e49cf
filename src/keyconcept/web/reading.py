"""A document as the page shows it: its marked text, and a row for each concept."""

from collections.abc import Iterable
from typing import Any

from keyconcept.corpus.book import Book
from keyconcept.records import Concept, Entry, Result
from keyconcept.text.excerpts import wording
from keyconcept.writers.course import cited
from keyconcept.writers.html.text import Mark, marked_text, marks_by_document, marks_of
from keyconcept.writers.quoting import place_of


def reading_of(result: Result, extras: Iterable[dict[str, Any]]) -> dict[str, Any]:
    """`extras` holds further fields for each concept's row."""
    return {
        "id": result.id,
        "title": result.title,
        "language": result.language,
        "articles": [{"language": result.language, "html": "".join(marked_text(result, marks_of(result)))}],
        "concepts": [_row(result, concept) | extra for concept, extra in zip(result, extras, strict=True)],
    }


def book_reading(book: Book, tags: Iterable[Concept]) -> dict[str, Any]:
    """All its documents, and a row for each entry. A lone document's other `tags` have one too."""
    entries = sorted(book.concepts, key=lambda entry: -entry.score)
    rows, marks = [_entry_row(book, entry) for entry in entries], marks_by_document(book, entries)
    listed = {name for row in rows for name in row["names"]}
    for tag in (tag for tag in tags if tag.text.lower() not in listed):
        marks[0] += [Mark(mention.start, mention.end, len(rows)) for mention in tag.mentions]
        rows.append({"text": tag.text, "names": [tag.text.lower()], "score": tag.score, "note": "only a tag"})
    articles = [
        {"name": name, "language": document.language, "html": "".join(marked_text(document, its_marks))}
        for name, document, its_marks in zip(book.names, book.documents, marks, strict=True)
    ]
    return {"articles": articles, "concepts": rows}


def _entry_row(book: Book, entry: Entry) -> dict[str, Any]:
    key = entry.language, entry.name
    return {
        "text": entry.name,
        "names": sorted({name.lower() for name in (entry.name, *entry.aliases)}),
        "score": entry.score,
        "definition": entry.definition and {"text": book.wording(entry), "place": cited(book, entry.definition)},
        "note": "doubtful" if key in book.doubtful else None,
        "parent": entry.parent,
        "sort_as": entry.sort_as,
        "places": list(dict.fromkeys(cited(book, place) or book.names[place.document] for place in entry.places)),
        "candidates": ["".join(map(str, book.pieces(place))) for place in book.candidates.get(key, ())],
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
