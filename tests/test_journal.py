"""Notes are written in place, and survive a kill or a power cut at any moment of it."""

import os
import shutil
import subprocess
import sys
import threading
from itertools import count
from pathlib import Path

import pytest

from keyconcept.errors import KeyconceptError
from keyconcept.notes import journal
from tests.test_editing import edit, notes, undo
from tests.test_tag import snapshot

pytestmark = pytest.mark.usefixtures("run")  # for its empty folder

TEXT = "".join(f"Line {n} of a note that fills several sectors.\n" for n in range(60)).encode()
TAGGED = b"---\ntags:\n  - one\n---\n" + TEXT
# What a crash may leave: a write that stopped, one that was not cut to length, and sectors that missed the disk.
TORN = [
    (TEXT, TAGGED, TAGGED[:1024] + TEXT[1024:]),
    (TEXT, TAGGED, TAGGED[: len(TEXT)]),
    (TEXT, TAGGED, TEXT[:512] + TAGGED[512:]),
    (TEXT, TAGGED, TEXT.ljust(len(TAGGED), b"\0")),
    (TAGGED, TEXT, TEXT + TAGGED[len(TEXT) :]),
    (TAGGED, TEXT, TAGGED[: len(TEXT)]),
]


def crash(write, before, after, left, name="a.md"):
    write(f"notes/{journal.PREFIX}0", journal.Rewrite("a.md", before, after).to_bytes())
    return write(f"notes/{name}", left)


def test_a_note_stays_the_same_file_and_so_keeps_its_creation_time(write):
    note = write("notes/a.md", TEXT)

    def identity():
        if sys.platform != "linux":
            return note.stat().st_ino, getattr(note.stat(), "st_birthtime", None)
        return subprocess.run(["stat", "--format=%i %w", note], capture_output=True, check=True).stdout

    first = identity()
    assert edit(["one"]) and identity() == first
    assert undo() and identity() == first


@pytest.mark.parametrize("name", ["a.md", "moved/b.md"])
@pytest.mark.parametrize(("before", "after", "left"), TORN, ids=range(len(TORN)))
def test_the_next_run_mends_a_half_written_note(write, before, after, left, name):
    crash(write, before, after, left, name)
    notes()
    assert snapshot() == {Path("notes", name): before}


@pytest.mark.parametrize("left", [TEXT + b"More.", TAGGED.replace(b"one", b"two"), b"A start. " + TEXT])
def test_an_edit_after_a_crash_stays(write, left):
    crash(write, TEXT, TAGGED, left)
    notes()
    assert snapshot() == {Path("notes/a.md"): left}


@pytest.mark.parametrize("left", [TORN[0][2] + b"More.", TAGGED[:-3], TEXT.replace(b"Line 7", b"Line 8")])
def test_if_that_note_may_have_lost_text_a_private_copy_is_kept_too(write, left):
    note = crash(write, TEXT, TAGGED, left)
    with pytest.warns(UserWarning, match="earlier text is in"):
        notes()
    (copy,) = Path("notes").glob(".*")
    assert (note.read_bytes(), copy.read_bytes(), copy.stat().st_mode & 0o777) == (left, TEXT, 0o600)


def test_a_half_written_journal_is_dropped(write):
    write("notes/a.md", TEXT)
    write(f"notes/{journal.PREFIX}0", journal.Rewrite("a.md", TEXT, TAGGED).to_bytes()[:-9])
    notes()
    assert snapshot() == {Path("notes/a.md"): TEXT}


def test_a_write_that_fails_midway_is_taken_back_at_once(write, monkeypatch):
    note, overwrite, modes = write("notes/a.md", TEXT), journal._overwrite, []

    def failing(file, data):
        if data == TAGGED:
            modes.append(next(Path("notes").glob(".*")).stat().st_mode & 0o777)
            file.seek(0), file.write(data[:-5])
            raise OSError(28, "No space left on device")
        overwrite(file, data)

    monkeypatch.setattr(journal, "_overwrite", failing)
    with pytest.raises(KeyconceptError, match="No space"):
        journal.rewrite(note, TEXT, TAGGED)
    assert snapshot() == {Path("notes/a.md"): TEXT} and modes == [0o600]


def test_a_note_that_was_edited_meanwhile_is_left(write):
    note = write("notes/a.md", b"Newer.")
    with pytest.raises(KeyconceptError, match="edited meanwhile"):
        journal.rewrite(note, TEXT, TAGGED)
    assert snapshot() == {Path("notes/a.md"): b"Newer."}


def killed(step, action):
    """Runs the action in a child that dies, with no cleaning up, after its nth call that changes a file."""
    if not (child := os.fork()):
        steps = count()

        def watch(frame, event, function):
            changes_file = event == "c_return" and function.__name__ in ("write", "truncate", "replace", "unlink")
            if changes_file and not isinstance(function.__self__, str | bytes) and next(steps) == step:
                os._exit(9)

        try:
            sys.setprofile(watch), threading.setprofile(watch)
            action()
            os._exit(0)
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, 9)
    return status == 9


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize(
    "action",
    [lambda: edit(["three"]), lambda: edit(["six"], ["one"]), lambda: edit([], ["one", "two"]), undo],
    ids=["add", "add and remove", "remove", "undo"],
)
def test_a_run_that_is_killed_at_any_step_can_be_finished_or_undone(write, action):
    write("notes/a.md", b"---\ntags: mine, too\n---\n" + TEXT), write("notes/b/c.md", "Tidal power")
    untagged = snapshot()
    edit(["one", "two"])
    shutil.copytree("notes", "start")
    action()
    finished = snapshot()
    for step in count():
        shutil.rmtree("notes"), shutil.copytree("start", "notes")
        if not killed(step, action):
            break
        shutil.copytree("notes", f"copy{step}")
        action()
        assert snapshot() == finished
        shutil.rmtree("notes"), Path(f"copy{step}").rename("notes")
        undo()
        assert snapshot() == untagged
    assert step > 10
