"""Bring a collection up to this release. Its texts, findings and decisions stay, and the rest is made anew."""

import json
import os
import warnings
from functools import cache
from importlib import metadata
from importlib.util import find_spec

from keyconcept.collection import contents, counting, profiles, replay
from keyconcept.collection.contents import Origin
from keyconcept.collection.database import Store, run_script, save_setting, setting, transaction, value
from keyconcept.corpus.notes import is_note, stored_note_fields
from keyconcept.models.folder import BUNDLED
from keyconcept.progress import track
from keyconcept.text.batch import TokenBatch
from keyconcept.text.versions import NEWEST_VERSION, default_language

FORMAT_VERSION = 2
_TEXTS_A_PASS = 500
_LONG_WAIT = 2000  # texts


def create_tables(store: Store) -> None:
    _add_tables(store, 0)
    profiles.reset(store)
    _note_as_current(store)


def is_current(store: Store) -> bool:
    return (
        value(store, "PRAGMA user_version") == FORMAT_VERSION
        and setting(store, "key_version") == _key_version()
        and setting(store, "word_vectors") == _word_vectors()
        and setting(store, "index_version") == profiles.INDEX_VERSION
    )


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
        _add_tables(store, value(store, "PRAGMA user_version"))
        if (
            setting(store, "word_vectors") != _word_vectors()
            or setting(store, "index_version") != profiles.INDEX_VERSION
        ):
            _make_profiles(store, numbers)
        if setting(store, "key_version") != _key_version():
            _make_keys(store, numbers)
        _note_as_current(store)


@cache
def _key_version() -> str:
    """Keys and phrases depend on the tokenizer, and on the extras that it uses."""
    lemmas = find_spec("simplemma") and metadata.version("simplemma")
    return f"{NEWEST_VERSION} {lemmas} {bool(find_spec('icu4py'))}"


@cache
def _word_vectors() -> str:
    """Stored meanings can only be compared with a query's if both come from the same vectors."""
    return json.loads((BUNDLED / "fast" / "config.json").read_bytes())["sha256"]["words"]


def _add_tables(store: Store, version: int) -> None:
    for later in range(version + 1, FORMAT_VERSION + 1):
        run_script(store, f"format-{later}.sql")
    store.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def _note_as_current(store: Store) -> None:
    save_setting(store, "key_version", _key_version())
    save_setting(store, "word_vectors", _word_vectors())
    save_setting(store, "index_version", profiles.INDEX_VERSION)
    save_setting(store, "revision", os.urandom(8))


def _make_profiles(store: Store, numbers: list[int]) -> None:
    profiles.reset(store)
    notes = {content for file, content in store.execute("SELECT file, content FROM documents") if is_note(file)}
    for first in track(range(0, len(numbers), _TEXTS_A_PASS), "Updating search"):
        texts = {content: contents.load(store, content) for content in numbers[first : first + _TEXTS_A_PASS]}
        fields = {content: stored_note_fields(texts[content]) for content in texts.keys() & notes}
        profiles.add(store, [(content, document, fields.get(content)) for content, document in texts.items()])
    profiles.count_terms(store)


def _make_keys(store: Store, numbers: list[int]) -> None:
    """Keys change with the tokenizer. Labels and decisions are words, and so give the new keys."""
    store.execute("""
        CREATE TEMP TABLE old_findings AS SELECT findings.*, vocabulary_id
        FROM findings JOIN concepts ON number = concept ORDER BY content, score DESC""")
    store.execute("CREATE INDEX temp.old_findings_by_content ON old_findings (content)")
    for table in ("findings", "aliases", "verdicts", "concepts"):
        store.execute(f"DELETE FROM {table}")
    for content in track(numbers, "Updating concepts", len(numbers)):
        document = contents.load(store, content)
        language = document.language or ""
        (phrases,) = contents.phrase_hashes(TokenBatch([document], default_language(language)))
        store.execute("UPDATE phrases SET hashes = ? WHERE content = ?", (phrases, content))
        for row in store.execute("SELECT * FROM old_findings WHERE content = ?", [content]).fetchall():
            finding = contents.Finding(row["label"], row["score"], row["defines"], row["detail"], row["vocabulary_id"])
            contents.add_finding(
                store, content, language, finding, json.loads(row["detail"])[1], Origin(row["is_added"])
            )
    store.execute("DROP TABLE old_findings")
    counting.label_concepts(store)
    counting.count_holders(store)
    replay.replay(store)
