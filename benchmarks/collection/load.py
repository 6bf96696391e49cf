"""Sixteen clients against a real server, and against the first release's. Our answers must be the library's."""

import json
import os
import random
import shutil
import subprocess
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import httpx

from benchmarks import common
from benchmarks.collection.notes import save_notes
from keyconcept import Collection, extract, read
from keyconcept.writers.jsonl import as_record, plain_data
from tests.collection import served

CLIENTS, ROUNDS, SECONDS = 16, 5, 10
FIRST_RELEASE = "ab3f504"


class Case(NamedTuple):
    method: str
    path: str
    arguments: dict[str, Any]
    expected: Any


def cases_for(texts: Sequence[str], queries: Sequence[str], collection: Collection) -> list[Case]:
    cases = [Case("POST", "/api/extract", {"json": {"text": text}}, as_record(extract(text))) for text in texts]
    cases += [Case("GET", "/api/search", {"params": {"q": q}}, plain_data(collection.search(q))) for q in queries]
    return [case._replace(expected=json.loads(json.dumps(case.expected))) for case in cases]


def outcomes_at(address: str, cases: Sequence[Case]) -> Counter[str]:
    def client(seed: int) -> Counter[str]:
        outcomes, choose = Counter[str](), random.Random(seed)
        with httpx.Client(base_url=address, timeout=30, trust_env=False) as session:
            while time.monotonic() < end:
                case = choose.choice(cases)
                try:
                    answer = session.request(case.method, case.path, **case.arguments).raise_for_status().json()
                    outcomes["same" if answer == case.expected else "different"] += 1
                except httpx.HTTPError:
                    outcomes["error"] += 1
        return outcomes

    end = time.monotonic() + SECONDS
    with ThreadPoolExecutor(CLIENTS) as clients:
        return sum(clients.map(client, range(CLIENTS)), Counter())


def first_release(work: Path) -> dict[str, str]:
    """The environment in which the command is that release's."""
    subprocess.run(["git", "archive", "-o", work / "release.zip", FIRST_RELEASE, "src"], check=True)
    shutil.unpack_archive(work / "release.zip", work)
    return os.environ | {"PYTHONPATH": str(work / "src")}


def measure(data: Path, work: Path) -> Iterator[tuple[str, str]]:
    titles, db, old_db = save_notes(data, work / "notes", 1000)[:100], work / "notes.db", work / "old.db"
    as_before = first_release(work)
    for its_db, environment in ((db, None), (old_db, as_before)):
        subprocess.run(common.command("index", work / "notes", "--db", its_db), check=True, env=environment)
    texts = [document.text for document in islice(read(data / "keyphrases/kp20k/test.jsonl.gz"), 100)]
    cases = cases_for(texts, titles, Collection(db))
    with served("--db", db) as now, served("--db", old_db, environment=as_before) as before:
        rounds = [(outcomes_at(now, cases), outcomes_at(before, cases)) for _ in range(ROUNDS)]
    total = sum((ours for ours, _ in rounds), Counter())
    yield f"Extractions and searches a second, by {CLIENTS} clients", f"{total.total() / ROUNDS / SECONDS:.0f}"
    yield f"Times those of {FIRST_RELEASE}", f"{median(ours.total() / theirs.total() for ours, theirs in rounds):.2f}"
    yield "Errors; answers unlike the library's", f"{total['error']}; {total['different']}"
