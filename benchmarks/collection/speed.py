"""Indexing beside plain extraction, indexing again, and the time of a search."""

import random
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import quantiles

from benchmarks import common
from benchmarks.collection.notes import records, save_notes
from keyconcept.collection import concepts, search, store

ARTICLES, QUERIES = 25_000, 200


def measure(data: Path, work: Path) -> Iterator[tuple[str, str]]:
    folder, db = work / "notes", work / "notes.db"
    titles = save_notes(data, folder, ARTICLES)
    plain, _ = common.cost_of(common.command("extract", folder, "--format", "jsonl"))
    first, megabytes = common.cost_of(indexing := common.command("index", folder, "--db", db))
    again, _ = common.cost_of(indexing)
    (folder / "new.md").write_text("Tidal power comes from the tides.")
    one_new, _ = common.cost_of(indexing)
    yield "Indexing speed, as a share of extraction's", f"{plain / first:.2f} ({first:.0f} s and {plain:.0f} s)"
    yield "Peak memory; size of the file", f"{megabytes:.0f} MB; {db.stat().st_size / 1e6:.0f} MB"
    yield "Indexing again with nothing changed", f"{again / first:.1%} ({again:.1f} s)"
    yield "Indexing again with one new note", f"{one_new / first:.1%} ({one_new:.1f} s)"

    choose = random.Random(0)
    with store.reading(db) as collection:
        common_concepts = [concept.text for concept in concepts.listed(collection, 1000)]
    words = (folder / "0" / "0.md").read_text("utf-8").split()
    queries = choose.sample(titles, QUERIES) + choose.sample(common_concepts, QUERIES)
    queries += [" ".join(choose.sample(words, choose.randint(1, 3))) for _ in range(QUERIES)]
    questions = records(data / "search" / "cranfield" / "dev.jsonl.gz")[: QUERIES // 2]
    queries += [question["text"] for question in questions]
    queries += [
        f"What is known about the history of {title} and its people?" for title in choose.sample(titles, QUERIES // 2)
    ]
    queries += [title[:3] + title[4:] for title in choose.sample(titles, QUERIES // 2)]  # with a typo
    seconds = []
    for query in queries:
        began = time.perf_counter()
        with store.reading(db) as collection:
            search.search(collection, query)
        seconds.append(time.perf_counter() - began)
    cuts = quantiles(seconds, n=20)
    yield "A search, with opening the file: median; p95", f"{1000 * cuts[9]:.0f} ms; {1000 * cuts[18]:.0f} ms"
