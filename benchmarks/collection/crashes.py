"""Kill `index` and `tag --write` at random moments, run them again, and compare with an undisturbed run."""

import random
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from benchmarks import common
from benchmarks.collection.notes import save_notes
from keyconcept import Collection
from keyconcept.notes import ledger
from tests.collection import state

KILLS = 20


def run(*arguments: object, seconds: float | None = None) -> float:
    """Gives the time taken. Past `seconds`, the run gets SIGKILL."""
    began = time.monotonic()
    with suppress(subprocess.TimeoutExpired):
        subprocess.run(common.command(*arguments), capture_output=True, check=True, timeout=seconds)
    return time.monotonic() - began


def contents(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def killed_while_writing(folder: Path, has_begun: Callable[[], bool], delay: float) -> None:
    with subprocess.Popen(common.command("tag", folder, "--write"), stdout=subprocess.DEVNULL) as process:
        while not has_begun() and process.poll() is None:
            time.sleep(0.001)
        time.sleep(delay)
        process.kill()


def measure(data: Path, work: Path) -> Iterator[tuple[str, str]]:
    choose, folder, start = random.Random(0), work / "notes", work / "start.db"
    save_notes(data, folder, 20)
    run("index", folder, "--db", start)
    for document in state(start)["documents"][:10]:
        Collection(start).reject(document["concepts"][0]["text"], document=document["id"])
    save_notes(data, folder, 600)
    whole = run("index", folder, "--db", shutil.copy(start, work / "whole.db"))
    expected, same = state(work / "whole.db"), 0
    for turn in range(KILLS):
        db = Path(shutil.copy(start, work / f"{turn}.db"))
        run("index", folder, "--db", db, seconds=choose.uniform(0.2, 1) * whole)
        run("index", folder, "--db", db)
        same += state(db) == expected
    yield "`index` killed: re-runs that end as an undisturbed run, decisions included", f"{same} of {KILLS}"

    save_notes(data, plain := work / "plain", 100)
    run("tag", shutil.copytree(plain, work / "tagged"), "--write")
    before, after, same, half_written, midway = contents(plain), contents(work / "tagged"), 0, 0, 0
    written = [(work / "tagged" / name).stat().st_ctime for name in after if after[name] != before.get(name)]
    for turn in range(KILLS):
        copy = shutil.copytree(plain, work / f"copy-{turn}")
        # Nearly all of a run only reads, so the moments are drawn from the time that writing takes.
        killed_while_writing(copy, (copy / ledger.NAME).exists, choose.uniform(0, max(written) - min(written)))
        found = contents(copy)
        half_written += sum(found[name] not in (before[name], after[name]) for name in before)
        midway += found != after
        run("tag", copy, "--write")
        same += contents(copy) == after
    yield (
        "`tag --write` killed: runs cut short; notes left for the next run to mend",
        f"{midway} of {KILLS}; {half_written}",
    )
    yield "`tag --write` killed: re-runs that end as an undisturbed run", f"{same} of {KILLS}"
