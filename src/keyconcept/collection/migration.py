"""Bring a collection up to this release. Its texts, findings and decisions stay, and the rest is made anew."""

import warnings
from dataclasses import replace
from functools import cache
from importlib import metadata

from keyconcept.collection import contents, counting, findings, gathering, profiles, statistics
from keyconcept.collection.database import (
    Store,
    erase_free_space,
    note_revision,
    run_script,
    save_setting,
    setting,
    transaction,
    value,
)
from keyconcept.collection.widening import widen_cut_terms
from keyconcept.corpus.identity import concept_key
from keyconcept.corpus.notes import is_note, stored_note_fields
from keyconcept.models.catalog import default_source
from keyconcept.progress import track
from keyconcept.text.batch import TokenBatch
from keyconcept.text.versions import NEWEST_VERSION, default_language

FORMAT_VERSION = 3
_TEXTS_A_PASS = 500
_LONG_WAIT = 2000  # texts
# The tables of formats 1 and 2 that cannot be made again from the others. `from-format-2.sql` reads them.
_KEPT_TABLES = (
    "settings",
    "files",
    "contents",
    "texts",
    "phrases",
    "documents",
    "concepts",
    "findings",
    "decisions",
    "added_tags",
)


def create_tables(store: Store) -> None:
    _add_tables(store)
    profiles.reset(store)
    _note_as_current(store)


def is_current(store: Store) -> bool:
    is_current_format = value(store, "PRAGMA user_version") == FORMAT_VERSION
    return is_current_format and all(setting(store, name) == version for name, version in _versions().items())


def migrate(store: Store) -> None:
    """In one transaction, so that a run which is killed leaves the collection as it was."""
    if is_current(store):
        return
    with transaction(store):
        if is_current(store):  # another run has just been here
            return
        numbers = [row[0] for row in store.execute("SELECT number FROM contents")]
        if len(numbers) > _LONG_WAIT:
            warnings.warn(
                "the collection was made with another release or other extras, and is being updated", stacklevel=1
            )
        if value(store, "PRAGMA user_version") < FORMAT_VERSION:
            _change_format(store)
        changed = {name for name, version in _versions().items() if setting(store, name) != version}
        if changed & {"word_vectors", "index_version"}:
            _make_profiles(store, numbers)
        if "key_version" in changed:
            _make_keys(store, numbers)
        _note_as_current(store)
    erase_free_space(store)


@cache
def _versions() -> dict[str, str]:
    """What the stored keys and the search index were made with."""
    lemmas = metadata.version("simplemma")
    return {
        "key_version": f"{NEWEST_VERSION} {lemmas} {metadata.version('icu4py')}",
        # Stored meanings can only be compared with a query's if both come from the same vectors.
        "word_vectors": " ".join(default_source(code)["sha256"]["words"] for code in ("en", "mul")),
        "index_version": str(profiles.INDEX_VERSION),
    }


def _add_tables(store: Store) -> None:
    run_script(store, "schema.sql")
    store.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def _note_as_current(store: Store) -> None:
    for name, version in _versions().items():
        save_setting(store, name, version)
    note_revision(store)


def _change_format(store: Store) -> None:
    store.execute("CREATE TABLE IF NOT EXISTS added_tags (file, tag)")  # format 1 lacks it
    store.execute("DROP TABLE words")
    listed = "SELECT type, name FROM sqlite_master WHERE name NOT LIKE 'sqlite%' ORDER BY type = 'table'"
    for kind, name in store.execute(listed).fetchall():
        store.execute(f"ALTER TABLE {name} RENAME TO old_{name}" if name in _KEPT_TABLES else f'DROP {kind} "{name}"')
    _add_tables(store)
    run_script(store, "from-format-2.sql")
    for name in _KEPT_TABLES:
        store.execute(f"DROP TABLE old_{name}")
    widen_cut_terms(store)


def _make_profiles(store: Store, numbers: list[int]) -> None:
    profiles.reset(store)
    notes = {content for file, content in store.execute("SELECT file, content FROM documents") if is_note(file)}
    for first in track(range(0, len(numbers), _TEXTS_A_PASS), "Updating search"):
        texts = {content: contents.load(store, content) for content in numbers[first : first + _TEXTS_A_PASS]}
        fields = {content: stored_note_fields(texts[content]) for content in texts.keys() & notes}
        profiles.add(store, [(content, document, fields.get(content)) for content, document in texts.items()])
    statistics.recount(store)


def _make_keys(store: Store, numbers: list[int]) -> None:
    """Labels and decisions are words, and so give the new keys."""
    added = [(code, concept_key(term, code), term) for code, _, term in store.execute("SELECT * FROM added_terms")]
    store.execute("DELETE FROM added_terms")
    store.executemany("INSERT OR IGNORE INTO added_terms VALUES (?, ?, ?)", added)
    for content in track(numbers, "Updating concepts", len(numbers)):
        document = contents.load(store, content)
        (phrases,) = contents.phrase_hashes(TokenBatch([document], default_language(document.language or "")))
        store.execute("UPDATE phrases SET hashes = ? WHERE content = ?", (phrases, content))
        found = findings.of_content(store, content)
        findings.remove(store, "content = ?", content)
        findings.add(store, content, [replace(each, key=concept_key(each.label, each.language)) for each in found])
    store.execute("UPDATE concepts SET documents = NULL")
    counting.count_languages(store)
    gathering.gather_changed(store)
    counting.count_document_frequencies(store)
