"""Adding, removing and following tags, whichever were chosen."""

import shutil
from pathlib import Path

import pytest

from keyconcept.notes import ledger, tagging
from keyconcept.notes.vault import Vault, additions_in
from tests.test_tag import HEADS, snapshot

CELLS = "Osmosis moves water across a cell membrane, from the weaker solution to the stronger one.\n"
TIDES = "A barrage holds the sea back at high tide, and lets it out through turbines later in the day.\n"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def added_tags(folder):
    return {name: record.tags for name, record in additions_in(folder).items()}


def fail(error):
    raise error


def edit(add=(), remove=(), folder="notes", on_error=fail):
    """Asks the same of every note."""
    vault = Vault(Path(folder), on_error)
    planned = tagging.plan(vault, [(note, list(add), list(remove)) for note in vault.notes], on_error)
    return [(change.added, change.removed) for change in tagging.add_tags(vault, planned, on_error)]


def undo(folder="notes"):
    return [change.removed for change in tagging.take_back(Vault(Path(folder), fail), fail)]


def notes(folder="notes"):
    return {note.name: note for note in Vault(Path(folder), fail).notes}


def replace_in(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize("head", [before for before, _ in HEADS])
def test_one_change_adds_and_removes_and_undo_restores_the_bytes(write, head):
    write("notes/a.md", head + CELLS)
    before, own = snapshot(), notes()["a.md"].tags
    edit(["one", "two", "three"])
    assert edit(["four", "one"], ["two", "absent", *own]) == [(["four"], ["two"])]
    assert notes()["a.md"].tags == [*own, "one", "three", "four"]
    assert undo() == [["one", "three", "four"]] and snapshot() == before
    edit(["one"])
    assert edit([], ["one"]) == [([], ["one"])] and snapshot() == before


def test_a_tag_that_we_removed_may_come_back_unlike_one_that_the_user_deleted(write):
    note = write("notes/a.md", CELLS)
    edit(["one", "two", "three"])
    replace_in(note, "  - one\n", "  - mine\n")
    assert edit([], ["one", "two", "mine"]) == [([], ["two"])]
    assert (notes()["a.md"].added_tags, notes()["a.md"].deleted_tags) == (["three"], ["one"])
    undo()
    assert snapshot() == {Path("notes/a.md"): f"---\ntags:\n  - mine\n---\n{CELLS}".encode()}


def test_a_deleted_tag_that_the_user_types_again_is_their_own(write):
    note = write("notes/a.md", CELLS)
    edit(["one", "two"])
    replace_in(note, "  - two\n", "")
    edit()
    replace_in(note, "  - one\n", "  - one\n  - two\n")
    assert edit([], ["two"]) == [] and undo() == [["one"]] and notes()["a.md"].tags == ["two"]


@pytest.mark.filterwarnings("ignore:1 tagged notes were not found")
@pytest.mark.parametrize("head", ["---\ntags: [two, mine]\n---\n", "---\ntags:\n  - one\n  - two\n---\n"])
@pytest.mark.parametrize("body", [TIDES, TIDES + " ".join(f"word{n}" for n in range(9000))], ids=["short", "long"])
def test_another_note_under_the_same_name_keeps_its_tags_and_the_first_may_return(write, head, body):
    note = write("notes/a.md", CELLS)
    edit(["one", "two"])
    away = note.rename("away.md")
    note.write_text(head + body)
    edit(["three"])
    assert undo() == [["three"]] and note.read_text() == head + body
    back = away.rename("notes/b.md")
    assert undo() == [["one", "two"]] and back.read_text() == CELLS and len(snapshot()) == 2


def test_a_deleted_tag_is_remembered_after_its_note_is_renamed_and_edited(write):
    note = write("notes/a.md", CELLS)
    edit(["one", "two"])
    replace_in(note, "  - one\n", "")
    write("notes/cells/b.md", note.read_text().replace("weaker", "thinner") + "It needs no energy.\n")
    note.unlink()
    assert notes()["cells/b.md"].deleted_tags == ["one"] and added_tags(Path("notes")) == {"cells/b.md": ["one", "two"]}


def test_a_rewritten_note_is_known_by_its_front_matter(write):
    note = write("notes/a.md", "---\ndate: 2024-03-02\n---\n" + CELLS)
    edit(["one"])
    replace_in(note, CELLS, TIDES)
    assert undo() == [["one"]]


def test_a_copy_does_not_take_the_record_of_an_edited_note(write):
    note = write("notes/b.md", CELLS)
    edit(["one"])
    shutil.copy(note, "notes/a.md")
    replace_in(note, "stronger one.", "stronger one. It needs no energy.")
    assert added_tags(Path("notes")) == {"b.md": ["one"]}


@pytest.mark.parametrize("is_outer_tagged", [False, True])
def test_a_tagged_folder_is_taken_in_when_moved_into_another(write, is_outer_tagged):
    write("notes/a.md", CELLS), write("sea/b.md", TIDES)
    edit(["one"] * is_outer_tagged), edit(["two"], folder="sea")
    Path("notes/old").mkdir()
    Path("sea").rename("notes/old/sea")
    assert added_tags(Path("notes"))["old/sea/b.md"] == ["two"]
    assert added_tags(Path("notes/old")) == {"sea/b.md": ["two"]}
    edit(["three"])
    assert added_tags(Path(shutil.copytree("notes/old/sea", "out"))) == {"b.md": ["two", "three"]}
    undo()
    assert snapshot() == {Path("notes/a.md"): CELLS.encode(), Path("notes/old/sea/b.md"): TIDES.encode()}


def test_a_subfolder_knows_its_added_tags_from_the_ledger_above(write):
    write("notes/a.md", CELLS), write("notes/sea/b.md", TIDES)
    edit(["one"])
    assert added_tags(Path("notes/sea")) == {"b.md": ["one"]} and not Path("notes/sea", ledger.NAME).exists()
