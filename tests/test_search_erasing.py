"""A removed text leaves no word in the full-text index or among the spellings."""

import random
import sqlite3
from contextlib import closing

import pytest

from keyconcept.collection import full_text, profiles
from keyconcept.records import Document


@pytest.fixture
def collection():
    """Only the tables that search needs."""
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as store:
        store.execute("CREATE TABLE settings (name PRIMARY KEY, value)")
        store.execute("CREATE TABLE texts (content INTEGER PRIMARY KEY, text)")
        store.execute("CREATE VIEW contents AS SELECT content AS number, 'en' AS language FROM texts")
        profiles.reset(store)
        yield store


def add(store, texts):
    store.execute("BEGIN")
    store.executemany("INSERT INTO texts VALUES (?, ?)", texts.items())
    profiles.add(store, [(content, Document(text), None) for content, text in texts.items()])
    store.execute("COMMIT")


def remove(store, *contents):
    store.execute("BEGIN")
    for content in contents:
        profiles.remove(store, content)
        store.execute("DELETE FROM texts WHERE content = ?", [content])
    profiles.erase_removed(store)
    store.execute("COMMIT")


def segments(store):
    query = "SELECT block FROM words_data UNION ALL SELECT CAST(term AS BLOB) FROM words_idx"
    return b"".join(row[0] or b"" for row in store.execute(query))


def spellings(store):
    return {written or word for word, written, _ in store.execute("SELECT * FROM spellings")}


def test_only_the_words_of_other_texts_stay(collection):
    add(collection, {1: "connect café", 2: "connected cafe xylograph hiddenQuokka", 3: "connect"})
    assert b"xylograph" in segments(collection) and b"quokka" in segments(collection)
    remove(collection, 2, 3)
    assert spellings(collection) == {"connect", "café"}
    assert b"xylograph" not in segments(collection) and b"quokka" not in segments(collection)
    assert profiles.candidates(collection, "connect", 9) == [1]


def test_nothing_is_left_however_the_index_came_about(collection):
    choose, kept = random.Random(0), []
    for round_ in range(15):
        sizes = {100 * round_ + number: choose.choice([1, 20, 1500]) for number in range(choose.randint(1, 4))}
        words = {
            content: " ".join(f"{choose.randrange(10**5)}" for _ in range(size)) for content, size in sizes.items()
        }
        secret = choose.choice(list(words))
        add(collection, words | {secret: f"{words[secret]} xylograph"})
        assert b"xylograph" in segments(collection)
        kept += words.keys() - {secret}
        remove(collection, secret, *(kept.pop(0) for _ in range(choose.randint(0, len(kept)))))
        assert b"xylograph" not in segments(collection)


def test_nothing_is_left_after_a_large_addition_has_emptied_the_last_level(collection):
    """Newer versions of SQLite then keep the markers of deleted words through a merge."""
    add(collection, {1: " ".join(map(str, range(3000))), 2: "small"})
    for edit in (3, 4):
        add(collection, {edit: "small"})
        remove(collection, edit)
    add(collection, {5: " ".join(map(str, range(9000))), 6: "xylograph"})
    remove(collection, 6)
    assert b"xylograph" not in segments(collection)


def test_a_thousand_edits_do_not_wear_the_index_out(collection, monkeypatch):
    rebuilds, rebuild = [], profiles._rebuild
    monkeypatch.setattr(profiles, "_rebuild", lambda store: rebuilds.append(rebuild(store)))
    add(collection, {0: " ".join(map(str, range(3000)))})
    for edit in range(1, 1100):
        add(collection, {edit: "xylograph"})
        remove(collection, edit)
    assert profiles.candidates(collection, '"7" OR xylograph', 9) == [0] and len(rebuilds) <= 2


def test_one_removal_does_not_index_the_other_texts_again(collection, monkeypatch):
    add(collection, {1: " ".join(map(str, range(3000))), 2: "xylograph"})
    monkeypatch.delattr(profiles, "_rebuild")
    remove(collection, 2)
    assert b"xylograph" not in segments(collection)


def test_a_text_that_is_now_read_differently_is_still_erased(collection, monkeypatch):
    add(collection, {1: " ".join(map(str, range(3000))) + " kept", 2: "hiddenQuokka"})
    monkeypatch.setattr(full_text, "inner_text", lambda text: "")
    remove(collection, 2)
    assert b"quokka" not in segments(collection) and spellings(collection) == {"kept"}
    assert profiles.candidates(collection, "kept OR quokka", 9) == [1]
