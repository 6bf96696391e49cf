import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from keyconcept.collection import migration, search, store
from tests.collection import state, write_notes
from tests.support import FIXTURES

LEAVES = """---
aliases: [Light harvesting]
cssclass: wide
---
A leaf is green. Its colour comes from chlorophyll.

Plants grow best in summer. Plants turn light and water into sugar by photosynthesis. Sugar is sweet.
"""


@pytest.fixture
def find(run, write):
    write_notes(write)
    write("notes/Green leaves.md", LEAVES)
    write("notes/svm.md", "# Support vector machines\nA support vector machine finds the widest margin.")
    run("index", "notes", "--db", "a.db")

    def answer(query, **paging):
        with store.reading(Path("a.db")) as collection:
            return search.find(collection, query, **paging)

    return answer


def test_a_question_finds_the_sentence_that_answers_it(find):
    hit = find("How do plants make sugar out of light?").hits[0]
    assert (hit.id, hit.title, hit.concept) == ("Green leaves.md", "Green leaves", None) and hit.score < 0.5
    assert hit.passage.text == "Plants turn light and water into sugar by photosynthesis."


@pytest.mark.parametrize(
    ("typed", "corrected", "note"),
    [
        ("clorophyll", "chlorophyll", "Green leaves.md"),
        ("the cell mebmrane", "the cell membrane", "cells.md"),
        ("photosinthesys", "photosynthesis", "Green leaves.md"),
        ("Kadem", "kademlia", "net/kademlia.md"),
        ("SVM", "support vector machine", "svm.md"),
        ("light harvesting", None, "Green leaves.md"),
        ('"cell mebmrane"', None, None),
        ("what is a xylophone", None, None),
        ("qzxv", None, None),
        ("cssclass aliases", None, None),
        ("waiter", None, None),
    ],
)
def test_typos_beginnings_acronyms_and_aliases(find, typed, corrected, note):
    answer = find(typed)
    assert (answer.corrected or "").lower().startswith(corrected) if corrected else answer.corrected is None
    assert [hit.id for hit in answer.hits[:1]] == [note] * bool(note)


def test_a_corrected_query_is_shown_and_an_alias_is_no_passage(run, find):
    assert "Searched for: osmosis" in run("search", "osmossis", "--db", "a.db").err
    assert "aliases" not in find("light harvesting").hits[0].passage.text


def test_an_acronym_within_a_question_finds_its_long_form(run, write, find):
    write("notes/chord.md", "Chord is a distributed hash table with a ring.")
    run("index", "notes", "--db", "a.db")
    assert "chord.md" in [hit.id for hit in find("is a DHT quick").hits]


def test_quotes_demand_the_phrase_and_other_words_do_not(find):
    assert {hit.id for hit in find('"hash function" osmosis wobbly').hits} == {"hashing.md", "maps.md"}
    assert find('"hash function" wobbly').hits[0].id == "maps.md"


@pytest.mark.parametrize("query", ["hash table", "hash water"])
def test_pages_add_up_to_the_total(find, monkeypatch, query):
    monkeypatch.setattr(search, "RERANK_DEPTH", 2)
    whole = find(query, limit=99)
    assert whole.total == len(whole.hits) > 2
    assert [hit for page in range(whole.total) for hit in find(query, limit=1, offset=page).hits] == whole.hits


def test_a_renamed_note_gets_its_new_title_and_keeps_its_decisions(run, find):
    run("review", "add", "sugar", "--document", "Green leaves.md", "--db", "a.db")
    Path("notes/Green leaves.md").rename("notes/Foliage.md")
    assert "1 moved" in run("index", "notes", "--db", "a.db").err
    (hit,) = find("foliage").hits
    assert (hit.title, hit.tags[0]) == ("Foliage", "sugar")


def test_a_deleted_note_leaves_no_word_to_correct_toward(run, find):
    Path("notes/Green leaves.md").unlink()
    run("index", "notes", "--db", "a.db")
    assert find("clorophyll").corrected is None


def test_new_keys_and_vectors_change_nothing_that_a_user_sees(run, find):
    run("review", "merge", "hash map", "hash table", "--db", "a.db")
    run("review", "add", "finds a node", "--document", "net/kademlia.md", "--db", "a.db")
    before = state(Path("a.db")), find("hash water")
    with closing(sqlite3.connect("a.db")) as old, old:
        old.execute("UPDATE settings SET value = 0 WHERE name IN ('key_version', 'word_vectors')")
        old.execute("UPDATE concepts SET key = 'old ' || key, phrase_hash = 0")
        old.execute("UPDATE phrases SET hashes = x'01000000'")
        old.execute("UPDATE profiles SET meanings = x''")
    assert (state(Path("a.db")), find("hash water")) == before


@pytest.mark.parametrize("mode", [0o644, 0o444])
def test_the_first_format_is_migrated_or_if_read_only_copied(run, mode):
    db = Path(shutil.copy(FIXTURES / "collection-v1.db", "old.db"))
    db.chmod(mode)
    (hit,) = run("search", "what moves across a membrain", "--db", db, "--format", "jsonl").records
    assert hit["id"] == "b.txt"
    assert (db.read_bytes() == (FIXTURES / "collection-v1.db").read_bytes()) == (mode == 0o444)


def test_a_migration_that_fails_leaves_the_collection_as_it_was(run, monkeypatch):
    shutil.copy(FIXTURES / "collection-v1.db", "old.db")
    with monkeypatch.context() as patch:
        patch.setattr(migration, "_note_as_current", lambda collection: collection.execute("SELECT no_such_thing"))
        assert run("search", "water", "--db", "old.db").status == 1
    with closing(sqlite3.connect("old.db")) as old:
        assert old.execute("PRAGMA user_version").fetchone() == (1,)
    assert "b.txt" in run("search", "water", "--db", "old.db").out
