"""Put a document's text and findings into the store, and take them out again."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass, fields
from enum import IntEnum

import numpy as np
import regex

from keyconcept.collection.store import Store, storable, value
from keyconcept.corpus.identity import name_key
from keyconcept.records import Concept, Document, Landmark, Layout, Result
from keyconcept.stages.pipeline import Pipeline
from keyconcept.text.batch import TokenBatch
from keyconcept.text.codes import base_language
from keyconcept.text.phrase_tables import short_hashes
from keyconcept.text.tokens import UNSPACED
from keyconcept.text.versions import default_language

_UNSPACED = regex.compile(f"[{UNSPACED}]")


class Origin(IntEnum):
    """How a finding came about. Stored in `findings.is_added`."""

    EXTRACTED = 0
    ADDED = 1  # by `review add`
    KEPT = 2  # the model no longer gives it, but a decision names it and its words are still in the text


@dataclass(frozen=True)
class Extracted:
    result: Result
    phrases: bytes


def extracted(pipeline: Pipeline, batch: TokenBatch) -> Iterator[Extracted]:
    start, _, hashes = batch.phrases
    pairs = np.unique(batch.document[start] << 32 | short_hashes(hashes))
    each = np.split(pairs.astype("<u4"), np.searchsorted(pairs >> 32, range(1, len(batch.documents))))
    return (Extracted(result, own.tobytes()) for result, own in zip(pipeline.results(batch), each, strict=True))


def digest_of(document: Document) -> bytes:
    facts = json.dumps([document.title, document.language, _layout_json(document.layout)])
    return hashlib.sha256(facts.encode() + document.text.encode(errors="surrogatepass")).digest()[:16]


def searchable(text: str) -> str:
    """SQLite finds words by their spaces. Deleting from its index needs this same text again, so it may not change."""
    return text if text.isascii() else _UNSPACED.sub(r" \g<0> ", text)


def add(store: Store, digest: bytes, recipe: str, found: Extracted) -> int:
    """Content that is already there keeps its number, and has its findings replaced."""
    result, language = found.result, storable(base_language(found.result.language))
    title, text = storable(result.title), storable(result.text)
    if content := value(store, "SELECT number FROM contents WHERE digest = ?", digest):
        remove(store, content)
    row = (content, digest, recipe, language, title)
    content = store.execute("INSERT INTO contents VALUES (?, ?, ?, ?, ?)", row).lastrowid or 0
    store.execute("INSERT INTO texts VALUES (?, ?, ?)", (content, _layout_json(result.layout), text))
    store.execute("INSERT INTO phrases VALUES (?, ?, ?)", (content, language, found.phrases))
    store.execute(
        "INSERT INTO words (rowid, title, text) VALUES (?, ?, ?)", (content, searchable(title), searchable(text))
    )
    add_findings(store, content, language, result.concepts, Origin.EXTRACTED)
    return content


def add_findings(store: Store, content: int, language: str, concepts: Iterable[Concept], origin: Origin) -> None:
    for concept in concepts:
        label, definition = storable(concept.text), concept.definition
        number = concept_number(store, language, concept.key, label)
        store.execute(
            "UPDATE concepts SET documents = NULL, vocabulary_id = iif(?, vocabulary_id, ?) WHERE number = ?",
            (origin, concept.vocabulary_id, number),
        )
        mentions = [(mention.start, mention.end) for mention in concept.mentions]
        detail = json.dumps(
            [concept.in_title, concept.aliases, mentions, definition and (definition.start, definition.end)]
        )
        row = (content, number, concept.score, definition and definition.score, origin, label, detail)
        store.execute("INSERT OR IGNORE INTO findings VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        for alias in () if origin == Origin.ADDED else map(storable, concept.aliases):
            if (key := name_key(alias, language)) != concept.key:
                store.execute("INSERT OR IGNORE INTO aliases VALUES (?, ?, ?, ?)", (key, number, content, alias))


def concept_number(store: Store, language: str, key: str, label: str) -> int:
    """Made if it is new."""
    key = storable(key)
    if number := value(store, "SELECT number FROM concepts WHERE key = ? AND language = ?", key, language):
        return number
    row = (language, key, default_language(language).phrase_hash(label) >> 32, label)
    return store.execute("INSERT INTO concepts (language, key, probe, label) VALUES (?, ?, ?, ?)", row).lastrowid or 0


def remove(store: Store, content: int) -> None:
    old = load(store, content)
    words = (content, searchable(old.title), searchable(old.text))
    store.execute("INSERT INTO words (words, rowid, title, text) VALUES ('delete', ?, ?, ?)", words)
    store.execute(
        "UPDATE concepts SET documents = NULL WHERE number IN (SELECT concept FROM findings WHERE content = ?)",
        [content],
    )
    for table in ("texts", "phrases", "findings", "aliases", "verdicts"):
        store.execute(f"DELETE FROM {table} WHERE content = ?", [content])
    store.execute("DELETE FROM contents WHERE number = ?", [content])


def load(store: Store, content: int, identifier: str = "") -> Document:
    query = "SELECT title, language, layout, text FROM contents JOIN texts ON content = number WHERE number = ?"
    title, language, layout, text = store.execute(query, [content]).fetchone()
    ranges = {name: tuple(map(tuple, rows)) for name, rows in json.loads(layout).items()}
    landmarks = tuple(Landmark(*row) for row in ranges.pop("landmarks"))
    return Document(text, title=title, id=identifier, language=language, layout=Layout(landmarks=landmarks, **ranges))


def _layout_json(layout: Layout) -> str:
    """The first four kinds of range are written even if empty, since digests in existing collections rest on that."""
    ranges = {name: getattr(layout, name) for name in ("skipped", "markup", "headings", "bold")}
    others = (field.name for field in fields(layout) if field.name != "landmarks")
    ranges |= {name: getattr(layout, name) for name in others if getattr(layout, name)}
    return json.dumps(ranges | {"landmarks": list(map(astuple, layout.landmarks))}, separators=(",", ":"))
