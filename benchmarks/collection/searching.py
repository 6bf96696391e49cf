"""nDCG@10 of search beside plain BM25's, on two collections with judged queries."""

import subprocess
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import mean

import numpy as np

from benchmarks import common
from benchmarks.collection.notes import records, save_note
from keyconcept.collection import profiles, search, store
from keyconcept.collection.database import value
from keyconcept.collection.profiles import Statistics
from keyconcept.collection.query import understand

CORPORA = ("cranfield", "scifact")
DEPTH = 10


def indexed(data: Path, corpus: str, work: Path) -> Path:
    """A collection with each document as a note, whose name is its id."""
    folder, db = work / corpus, work / f"{corpus}.db"
    for document in records(data / "search" / corpus / "documents.jsonl.gz") if not folder.exists() else ():
        save_note(folder / f"{document['id']}.md", document["title"], document["text"])
    subprocess.run(common.command("index", folder, "--db", db), check=True)
    return db


def ndcg(found: Sequence[str], grades: Mapping[str, int]) -> float:
    def gain(ranked: Sequence[int]) -> float:
        return sum(grade / np.log2(place + 2) for place, grade in enumerate(ranked[:DEPTH]))

    return 100 * gain([grades.get(Path(name).stem, 0) for name in found]) / gain(sorted(grades.values())[::-1])


def by_bm25(collection: store.Store, text: str) -> list[str]:
    """The full-text index's own order, for the same words."""
    found = profiles.candidates(collection, understand(collection, text, Statistics.of(collection)).match, DEPTH)
    return [value(collection, "SELECT id FROM documents WHERE content = ?", content) for content in found]


def measure(data: Path, work: Path, split: str = "test") -> Iterator[tuple[str, str]]:
    for corpus in CORPORA:
        queries = records(data / "search" / corpus / f"{split}.jsonl.gz")
        with store.reading(indexed(data, corpus, work)) as collection:
            runs = [[hit.id for hit in search.search(collection, query["text"])] for query in queries]
            plain = [by_bm25(collection, query["text"]) for query in queries]
        ours, bm25 = (mean(map(ndcg, each, (query["relevant"] for query in queries))) for each in (runs, plain))
        yield f"nDCG@10 on {corpus}: search; BM25 alone", f"{ours:.1f}; {bm25:.1f}"
