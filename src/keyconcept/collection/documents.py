"""A collection's documents, with their concepts as the collection ranks and labels them."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from sqlite3 import Row

from keyconcept.collection import contents, findings, neighbours
from keyconcept.collection.database import Store, value
from keyconcept.records import Concept, Definition, Document, Mention, Result
from keyconcept.text.versions import variant_key

OF_CONCEPT = "variant IN (SELECT :concept UNION SELECT number FROM concepts WHERE merged_into = :concept)"
MOST_SIMILAR = 100
_SHOWN_TAGS = 5
_RANKED = "FROM weighed WHERE content = ? AND weight > 0 ORDER BY verdict IS NULL, weight DESC, label"


@dataclass(frozen=True)
class Listing:
    id: str
    file: str
    title: str
    tags: list[str]
    score: float | None = None


def ranked(store: Store, content: int) -> list[list[Row]]:
    """The findings of each concept, best first. There are several where concepts were merged."""
    grouped: dict[int, list[Row]] = {}
    for row in store.execute(f"SELECT * {_RANKED}", [content]):
        grouped.setdefault(row["concept"], []).append(row)
    return list(grouped.values())


def findings_of(store: Store, content: int, concept: int) -> list[Row]:
    query = "SELECT * FROM weighed WHERE content = ? AND concept = ? ORDER BY weight DESC, score DESC"
    return store.execute(query, (content, concept)).fetchall()


def result_of(store: Store, content: int, identifier: str, top_n: int | None = 10) -> Result:
    document = contents.load(store, content, identifier)
    concepts = tuple(concept_in(store, document, rows) for rows in ranked(store, content)[:top_n])
    language = document.language or ""
    return Result(
        id=identifier,
        title=document.title,
        language=language,
        concepts=concepts,
        text=document.text,
        layout=document.layout,
    )


def concept_in(store: Store, document: Document, rows: list[Row]) -> Concept:
    """The record that users see of a concept's findings in one document."""
    best, text, layout = rows[0], document.text, document.layout
    found = [findings.one(store, row["content"], row["variant"]) for row in rows]
    spans = sorted({span for each in found for span in each.mentions})
    mentions = tuple(Mention(start, end, text[start:end], **layout.landmark_at(start).place) for start, end in spans)
    definition = None
    if best["definition"]:
        definition = Definition.written(best["definition"], mentions[0] if mentions else None)
    elif best["definition"] is None and (
        quoted := max((each.definition for each in found if each.definition), default=None)
    ):
        score, start, end = quoted
        inside = min((first for first, _ in spans if first >= start), default=start)
        definition = Definition(start, end, text[start:end], score=score, **layout.landmark_at(inside).place)
    names = {name.lower(): name for each in found for name in (each.label, *each.aliases)}
    return Concept(
        text=best["label"],
        key=variant_key(best["label"], best["language"]),
        score=round(best["weight"], 4),
        in_title=any(each.in_title for each in found),
        aliases=tuple(name for lower, name in names.items() if lower != best["label"].lower()),
        mentions=mentions,
        definition=definition,
        vocabulary_id=best["vocabulary_id"],
    )


def best_labels(store: Store, content: int) -> list[str]:
    query = f"SELECT concept, label {_RANKED}"
    return list(dict(map(tuple, store.execute(query, [content]))).values())[:_SHOWN_TAGS]


def listings(store: Store, content: int, score: float | None = None) -> Iterator[Listing]:
    """One for each place where the content is."""
    title = value(store, "SELECT title FROM contents WHERE number = ?", content)
    tags = best_labels(store, content)
    for identifier, file in store.execute(
        "SELECT id, file FROM documents WHERE content = ? ORDER BY file, position", [content]
    ):
        yield Listing(identifier, file, title, tags, score and round(score, 4))


def count(store: Store) -> int:
    return value(store, "SELECT count(*) FROM documents")


def browse(store: Store, limit: int, offset: int = 0) -> list[Listing]:
    rows = store.execute(
        "SELECT id, file, content FROM documents ORDER BY file, position LIMIT ? OFFSET ?", (limit, offset)
    )
    return [
        next(listing for listing in listings(store, content) if (listing.id, listing.file) == (identifier, file))
        for identifier, file, content in rows.fetchall()
    ]


def contents_with(store: Store, concept: int) -> list[int]:
    query = f"SELECT content FROM weighed WHERE {OF_CONCEPT} AND verdict IS NOT 'rejected'"
    return [row[0] for row in store.execute(query, {"concept": concept})]


def weights_of(store: Store, concept: int, limit: int) -> list[Row]:
    """The contents that a concept matters most in. One that is too common to be a tag can still be looked up."""
    query = f"""
        SELECT content, max(weight), max(score) FROM weighed WHERE {OF_CONCEPT} AND verdict IS NOT 'rejected'
        GROUP BY content ORDER BY 2 DESC, 3 DESC, (SELECT digest FROM contents WHERE number = content) LIMIT :limit"""
    return store.execute(query, {"concept": concept, "limit": limit}).fetchall()


def similar(store: Store, content: int, limit: int) -> list[Listing]:
    scores = neighbours.likeness_to(store, content)
    found = (listing for other in in_order(store, scores) for listing in listings(store, other, scores[other]))
    return list(islice(found, min(limit, MOST_SIMILAR)))


def in_order(store: Store, scores: dict[int, float]) -> list[int]:
    """Ties go by id, since a content's number depends on when it was indexed."""
    query = "SELECT content, min(id) FROM documents WHERE content IN (SELECT value FROM json_each(?)) GROUP BY content"
    ids = dict(map(tuple, store.execute(query, [json.dumps(list(scores))])))
    return sorted(ids, key=lambda content: (-round(scores[content], 6), ids[content]))
