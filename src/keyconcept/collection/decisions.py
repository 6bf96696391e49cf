"""Decisions as rows: the corrections that a collection holds, in the order in which they were made."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from sqlite3 import Row
from typing import Any

from keyconcept.collection.database import Store, storable
from keyconcept.corpus.corrections import LINKING_ACTIONS, Correction
from keyconcept.corpus.identity import concept_key, is_acronym, typed_keys

# A key, and its language.
Key = tuple[str, str]
_GONE = "gone"


@dataclass(frozen=True, kw_only=True)
class Decision(Correction):
    id: int


def add(store: Store, correction: Correction, file: str | None = None, digest: bytes | None = None) -> Decision:
    said = {name: getattr(correction, name) for name in ("action", "concept", "language", "target", "document")}
    row = said | {"document": said["document"] and storable(said["document"]), "file": file, "digest": digest}
    insertion = f"INSERT INTO decisions ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
    decision = Decision(**said, id=store.execute(insertion, list(row.values())).lastrowid or 0)
    note_keys(store, [decision])
    return decision


def remove(store: Store, number: int) -> None:
    store.execute("DELETE FROM decisions WHERE id = ?", [number])
    store.execute("DELETE FROM decision_keys WHERE decision = ?", [number])


def listed(store: Store, condition: str = "1", *parameters: Any) -> list[Decision]:
    return list(map(_decision, store.execute(f"SELECT * FROM decisions WHERE {condition} ORDER BY id", parameters)))


def keys_of(store: Store, number: int) -> set[Key]:
    return set(map(tuple, store.execute("SELECT language, key FROM decision_keys WHERE decision = ?", [number])))


def note_keys(store: Store, decisions: Iterable[Decision]) -> None:
    """One without a language is for each that the collection has."""
    every = [row[0] for row in store.execute("SELECT language FROM languages")]
    for decision in decisions:
        names = [decision.concept, *[decision.target or ""] * (decision.action in ("rename", "merge", "nest"))]
        for language in [decision.language] if decision.language else every:
            keys = {key for name in names for key in (*typed_keys(name, language), concept_key(name, language))}
            rows = [(language, key, decision.id) for key in keys]
            store.executemany("INSERT OR IGNORE INTO decision_keys VALUES (?, ?, ?)", rows)


def to_gather(store: Store, condition: str = "1", parameters: Mapping[str, str] | None = None) -> Iterator[Correction]:
    """As `gather` takes them, with the number of a content for each document."""
    query = f"""
        SELECT decisions.*, number FROM decisions LEFT JOIN contents USING (digest) WHERE {condition} ORDER BY id"""
    for row in store.execute(query, parameters or {}).fetchall():
        action, concept, language = row["action"], row["concept"], row["language"]
        if row["is_reviewed"] and keeps_apart(action, concept):
            yield Correction("separate", concept, language=language)
        document = row["document"] and str(row["number"] or _GONE)
        yield Correction(
            action, concept, target=row["target"], document=document, language=language, source=row["source"]
        )


def keeps_apart(action: str, concept: str) -> bool:
    """A review names a concept by its label. If that is an acronym, a later long form may be another thing."""
    return action not in ("add", "separate", *LINKING_ACTIONS) and is_acronym(concept)


def _decision(row: Row) -> Decision:
    return Decision(**{name: row[name] for name in Decision.__dataclass_fields__})
