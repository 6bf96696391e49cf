"""Findings as rows. In the store, a finding's `document` is the number of its content."""

import json
from collections.abc import Iterable
from sqlite3 import Row
from typing import Any

from keyconcept.collection.database import Store, storable, value
from keyconcept.corpus.findings import Finding, Origin
from keyconcept.corpus.identity import concept_key

_SELECTION = """
    SELECT content, language, key, findings.label, score, definition_score, origin, detail
    FROM findings JOIN concepts ON number = concept"""


def add(store: Store, content: int, findings: Iterable[Finding]) -> None:
    """Their concepts then wait to be gathered."""
    for finding in findings:
        language, definition = storable(finding.language), finding.definition
        concept = concept_number(store, language, finding.key)
        detail = [finding.in_title, finding.aliases, finding.mentions, definition and definition[1:]]
        detail += [finding.case_is_forced, finding.implied_names, finding.vocabulary_id]
        detail += filter(None, [finding.listed_definition])
        row = (content, concept, finding.score, definition and definition[0], finding.origin, storable(finding.label))
        store.execute("INSERT OR IGNORE INTO findings VALUES (?, ?, ?, ?, ?, ?, ?)", (*row, json.dumps(detail)))
        store.execute("UPDATE concepts SET documents = NULL WHERE number = ?", [concept])
        for name in map(storable, (*finding.aliases, *finding.implied_names)):
            if (key := concept_key(name, language)) != finding.key:
                shown = None if name in finding.implied_names else name
                store.execute("INSERT OR IGNORE INTO aliases VALUES (?, ?, ?, ?)", (key, concept, content, shown))


def remove(store: Store, condition: str, *parameters: Any) -> None:
    """The findings that fit a condition on their `content`, `concept` and `origin`."""
    for pair in store.execute(f"SELECT content, concept FROM findings WHERE {condition}", parameters).fetchall():
        # A name that it gave another concept may have joined that concept to a third.
        aliased = "SELECT key FROM aliases WHERE content = :content AND concept = :concept"
        store.execute(f"UPDATE concepts SET documents = NULL WHERE number = :concept OR key IN ({aliased})", dict(pair))
        for table in ("findings", "aliases"):
            store.execute(f"DELETE FROM {table} WHERE content = :content AND concept = :concept", dict(pair))


def concept_number(store: Store, language: str, key: str) -> int:
    """The row of a key, which is made if it is new."""
    key = storable(key)
    if number := value(store, "SELECT number FROM concepts WHERE key = ? AND language = ?", key, language):
        return number
    return store.execute("INSERT INTO concepts (language, key) VALUES (?, ?)", (language, key)).lastrowid or 0


def of_content(store: Store, content: int) -> list[Finding]:
    return list(map(_finding, store.execute(f"{_SELECTION} WHERE content = ? ORDER BY score DESC, key", [content])))


def of_keys(store: Store, language: str, keys: Iterable[str]) -> list[Finding]:
    query = f"{_SELECTION} WHERE language = ? AND key IN (SELECT value FROM json_each(?))"
    return list(map(_finding, store.execute(query, (language, json.dumps(list(keys))))))


def one(store: Store, content: int, variant: int) -> Finding:
    return _finding(store.execute(f"{_SELECTION} WHERE content = ? AND concept = ?", (content, variant)).fetchone())


def _finding(row: Row) -> Finding:
    content, language, key, label, score, definition_score, origin, detail = row
    in_title, aliases, mentions, defined, case_is_forced, implied_names, vocabulary_id, *listed_definition = json.loads(
        detail
    )
    return Finding(
        str(content),
        language,
        key,
        label,
        case_is_forced,
        tuple(map(storable, aliases)),
        tuple(implied_names),
        vocabulary_id,
        Origin(origin),
        score,
        in_title,
        tuple(map(tuple, mentions)),
        (definition_score, *defined) if defined else None,
        *listed_definition,
    )
