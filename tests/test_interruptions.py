"""Runs that die at each of their writes, meet a full disk, or meet each other."""

import resource
import shutil
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from benchmarks.common import command
from keyconcept.output import SCRATCH_PREFIX, replaced_file
from tests.collection import state, write_notes
from tests.test_tag import snapshot

# Dies as under SIGKILL, just before its nth commit or rename.
DYING = """
import contextlib, os, signal, sys
from keyconcept.cli import main
from keyconcept.collection import indexing
left = int(sys.argv[1])
def step():
    global left
    if (left := left - 1) < 0:
        os.kill(os.getpid(), signal.SIGKILL)
replace, transaction = os.replace, indexing.transaction
@contextlib.contextmanager
def dying(store):
    with transaction(store):
        yield
        step()
os.replace = lambda *paths: step() or replace(*paths)
if sys.argv[2] == "index":
    indexing.transaction, indexing._STEPS_A_TRANSACTION = dying, 3
main(sys.argv[2:])
"""


def died(step, *arguments):
    return (
        subprocess.run([sys.executable, "-c", DYING, str(step), *arguments], check=False).returncode == -signal.SIGKILL
    )


def on_a_full_disk(size, *arguments):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return subprocess.run(command(*arguments), preexec_fn=limit, capture_output=True, text=True, check=False)


@pytest.fixture
def expected(run, write):
    """`start.db` has decisions and is out of date. This is its state once it is indexed again."""
    notes = write_notes(write)
    run("index", "notes", "--db", "start.db")
    run("review", "reject", "hash function", "--document", "maps.md", "--db", "start.db")
    run("review", "add", "finds a node", "--db", "start.db")
    notes["maps.md"].rename("notes/moved.md")
    notes["cells.md"].write_text("Diffusion finds a node in the cell.")
    write("notes/many.jsonl", [{"text": f"The tidal power station {n}"} for n in range(3)])
    run("index", "notes", "--db", shutil.copy("start.db", "whole.db"))
    return state(Path("whole.db"))


def test_index_killed_at_each_commit(run, expected):
    for step in count():
        db = shutil.copy("start.db", f"{step}.db")
        if not died(step, "index", "notes", "--db", db):
            break
        assert run("search", "hash", "--db", db).status == run("index", "notes", "--db", db).status == 0
        assert state(Path(db)) == expected
    assert step > 2


def test_index_on_a_full_disk(run, expected):
    ran = on_a_full_disk(40_000, "index", "notes", "--db", "start.db")
    assert ran.returncode == 1 and "Free some space" in ran.stderr
    run("index", "notes", "--db", "start.db")
    assert state(Path("start.db")) == expected


@pytest.mark.parametrize("db", ["start.db", "new.db"])
def test_two_indexers_at_once(run, expected, db):
    runs = [subprocess.Popen(command("index", "notes", "--db", db)) for _ in range(2)]
    assert [each.wait() for each in runs] == [0, 0]
    run("index", "notes", "--db", "fresh.db")
    assert state(Path(db)) == (expected if db == "start.db" else state(Path("fresh.db")))


@pytest.fixture
def notes_before_and_after(run, write):
    write("notes/a.md", "Tidal power")
    write("notes/b/c.md", "Osmosis moves the water. " * 500)
    before = snapshot()
    run("tag", "notes", "--write")
    after = snapshot()
    run("tag", "notes", "--undo")
    return before, after


def test_tag_killed_as_it_saves_the_ledger(run, notes_before_and_after):
    before, after = notes_before_and_after
    for step in range(2):
        assert died(step, "tag", "notes", "--write")
        assert all(path.read_bytes() in (before[path], after[path]) for path in before)
        assert run("tag", "notes", "--write").status == 0 and snapshot() == after
        assert run("tag", "notes", "--undo").status == 0 and snapshot() == before


def test_tag_on_a_full_disk_and_twice_at_once(notes_before_and_after):
    before, after = notes_before_and_after
    ran = on_a_full_disk(5000, "tag", "notes", "--write")
    assert ran.returncode == 1 and "Traceback" not in ran.stderr
    assert Path("notes/b/c.md").read_bytes() == before[Path("notes/b/c.md")]
    runs = [subprocess.Popen(command("tag", "notes", "--write")) for _ in range(2)]
    assert [each.wait() for each in runs] == [0, 0] and snapshot() == after


def test_the_next_run_clears_a_killed_runs_scratch_file_but_not_a_live_one(run, write):
    write("a.txt", "Tidal power")
    assert died(0, "extract", "a.txt", "-o", "a.csv") and list(Path().glob(f"{SCRATCH_PREFIX}*"))
    with replaced_file(Path("live.txt")) as stream:
        stream.write("whole")
        run("extract", "a.txt", "-o", "a.csv")
    assert sorted(path.name for path in Path().iterdir()) == ["a.csv", "a.txt", "live.txt"]


def test_an_output_file_keeps_its_hard_links_and_is_not_replaced_if_read_only(run, write):
    write("a.txt", "Tidal power")
    Path("link.csv").hardlink_to(write("a.csv", "old"))
    run("extract", "a.txt", "-o", "a.csv")
    assert "Tidal power" in Path("link.csv").read_text()
    Path("a.csv").chmod(0o444)
    assert "read-only" in run("extract", "a.txt", "-o", "a.csv").err
