"""A collection loses nothing that its user said, and keeps nothing that they deleted."""

import shutil
import sqlite3
import stat
import sys
from pathlib import Path, PureWindowsPath
from unicodedata import normalize

import pytest

import keyconcept
from keyconcept import Collection, CollectionError
from keyconcept.collection import store
from tests.collection import write_notes
from tests.support import EXAMPLE, FIXTURES

OTHER = "# Wells\n\nA bucket holds water. Lower the bucket into the well. The bucket leaks."


@pytest.fixture
def collection(run, write):
    write_notes(write)
    write("notes/long.md", EXAMPLE.read_text())
    (collection := Collection("a.db")).index("notes")
    return collection


def labels(collection, name):
    return [concept.text for concept in collection.document(name, top_n=None)]


def test_a_decision_follows_an_edit_and_a_move_and_not_the_name(write, collection):
    collection.reject("bucket", document="long.md")
    keyconcept.suggest_tags("notes", write=True)
    write("notes/net/moved.md", Path("notes/long.md").read_text() + "\nOne more bucket.")
    write("notes/long.md", OTHER)
    tags = {note.id: note.tags for note in keyconcept.suggest_tags("notes", db="a.db")}
    assert "bucket" in tags["long.md"]
    collection.index("notes")
    assert "bucket" not in labels(collection, "net/moved.md") and "bucket" in labels(collection, "long.md")
    assert collection.decisions()[0].document == "net/moved.md"


def test_tag_follows_a_note_that_moved_since_indexing(write, collection):
    collection.accept("linked list", document="long.md")
    write("notes/moved.md", EXAMPLE.read_text() + "\nOne more line.")
    Path("notes/long.md").unlink()
    assert "linked-list" in {note.id: note.tags for note in keyconcept.suggest_tags("notes", db="a.db")}["moved.md"]


def test_a_decision_waits_for_its_note_and_passes_to_no_other(write, collection):
    collection.reject("bucket", document="long.md")
    for text in (OTHER, OTHER + " A new bucket is dear."):
        write("notes/long.md", text)
        collection.index("notes")
        assert "bucket" in labels(collection, "long.md")
    write("notes/back.md", EXAMPLE.read_text() + "\nOne more line.")
    collection.index("notes")
    assert "bucket" not in labels(collection, "back.md")


def test_the_only_note_may_be_tagged_and_moved(run, write):
    write("notes/a.md", EXAMPLE.read_text())
    (collection := Collection("a.db")).index("notes")
    collection.reject("bucket", document="a.md")
    keyconcept.suggest_tags("notes", write=True)
    Path("notes/a.md").rename("notes/b.md")
    assert collection.index("notes").moved == 1 and "bucket" not in labels(collection, "b.md")


def test_an_old_id_opens_a_moved_document(collection):
    for old, new in (("long.md", "b.md"), ("b.md", "c.md")):
        Path("notes", old).rename(Path("notes", new))
        collection.index("notes")
    assert collection.document("long.md").id == "c.md"


def test_options_are_remembered_and_their_files_read_again(run, write, collection, monkeypatch):
    write("lists/no.txt", "bucket"), write("lists/v.csv", "id,label,aliases\nX,H2O,water\n")
    run("index", "notes", "--db", "a.db", "--exclude", "lists/no.txt", "--vocabulary", "lists/v.csv")
    monkeypatch.chdir("notes")
    collection = Collection("../a.db")
    assert collection.index(".").unchanged == 6 and "bucket" not in labels(collection, "long.md")
    assert "h2o" in {note.id: note.tags for note in keyconcept.suggest_tags(".", db="../a.db")}["cells.md"]
    write("lists/no.txt", "rehashing")
    Path("../lists/v.csv").unlink()
    with pytest.warns(UserWarning, match="csv: is gone"):
        collection.index(".")
    assert "bucket" in labels(collection, "long.md") and "rehashing" not in labels(collection, "long.md")
    assert (
        "H2O" in labels(collection, "cells.md") and str(Path.cwd().parent).encode() not in Path("../a.db").read_bytes()
    )
    collection.index(".", forget_options=True)
    assert "H2O" not in labels(collection, "cells.md")


@pytest.mark.parametrize("left", [None, "# Bank\n\nThe quiet bank opens at nine, and shuts at five on most days."])
def test_deleted_words_leave_the_file(write, collection, left):
    text = "# Bank\n\nThe quiet bank opens at nine, and shuts at five on most days. Zyxwarbler vault is our password."
    note = write("notes/qvjournal.md", text)
    collection.index("notes")
    assert b"zyxwarbler" in Path("a.db").read_bytes().lower()
    with collection.reading():  # a server's connection keeps the log from being removed
        pass
    note.write_text(left) if left else note.unlink()
    with store.opened(Path("a.db")):
        collection.index("notes")
        stored = b"".join(path.read_bytes() for path in Path().glob("a.db*")).lower()
    assert b"zyxwarbl" not in stored and (b"qvjournal" in stored) == bool(left)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such permissions")
def test_a_new_collection_is_its_owners_alone(collection):
    with collection.reading():
        assert {stat.S_IMODE(path.stat().st_mode) for path in Path().glob("a.db*")} == {0o600}


def test_a_rejection_of_the_first_release_holds_for_the_longer_phrase(run, write):
    collection = Collection(shutil.copy(FIXTURES / "collection-v1-cut-term.db", "old.db"))
    write("notes/a.md", collection.document("a.md").text)
    for _ in range(2):
        assert not any("coli genome" in label for label in labels(collection, "a.md"))
        collection.index("notes")
    collection.undo(1)
    assert "E. coli genome" in labels(collection, "a.md")


def test_an_id_matches_in_either_unicode_form(write, collection):
    write(normalize("NFD", "notes/café.md"), OTHER)
    collection.index("notes")
    collection.reject("bucket", document="café.md")
    assert "bucket" not in labels(collection, "café.md")


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (r"\\server\share\a b.db", "file:////server/share/a%20b.db"),
        (r"C:\notes\100%?.db", "file:///C:/notes/100%25%3F.db"),
    ],
)
def test_windows_paths_become_uris_without_a_host(path, uri):
    assert store.uri_of(PureWindowsPath(path)) == uri


def test_a_folder_that_windows_marks_read_only_is_written_to(collection, monkeypatch):
    monkeypatch.setattr(store, "is_read_only", Path.is_dir)
    with pytest.raises(CollectionError, match="readonly"):
        collection.accept("osmosis")
    monkeypatch.setattr(store, "sys", type("sys", (), {"platform": "win32"}))
    assert collection.accept("osmosis").id == 1


def test_an_old_sqlite_is_named(collection, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(CollectionError, match="need SQLite 3"):
        collection.search("osmosis")
