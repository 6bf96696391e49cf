"""nDCG@10 of search beside plain BM25's, on collections with judged queries."""

import subprocess
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import mean

import numpy as np

from benchmarks import common
from benchmarks.collection.notes import records, save_note
from keyconcept.collection import profiles, search, store
from keyconcept.collection.database import value
from keyconcept.collection.query import understand
from keyconcept.collection.statistics import Statistics

ENGLISH = ("search/cranfield", "search/scifact")
# The last two have their questions in the first language, and their texts in the second.
OTHERS = tuple(f"languages/search/{name}" for name in ("de", "ru", "zh", "en-de", "zh-en"))
DEPTH = 10


def indexed(data: Path, corpus: str, work: Path, model: str = "fast") -> Path:
    """A collection with each document as a note, whose name is its id."""
    folder = work / Path(corpus).name
    for document in records(data / corpus / "documents.jsonl.gz") if not folder.exists() else ():
        save_note(folder / f"{document['id']}.md", document.get("title", ""), document["text"])
    db = work / f"{folder.name}-{model}.db"
    subprocess.run(common.command("index", folder, "--db", db, "--model", model), check=True)
    return db


def ndcg(found: Sequence[str], grades: Mapping[str, int]) -> float:
    def gain(ranked: Sequence[int]) -> float:
        return sum(grade / np.log2(place + 2) for place, grade in enumerate(ranked[:DEPTH]))

    return 100 * gain([grades.get(Path(name).stem, 0) for name in found]) / gain(sorted(grades.values())[::-1])


def by_bm25(collection: store.Store, text: str) -> list[str]:
    """The full-text index's own order, for the same words."""
    found = profiles.candidates(collection, understand(collection, text, Statistics.of(collection)).match, DEPTH)
    return [value(collection, "SELECT id FROM documents WHERE content = ?", content) for content in found]


def scores(db: Path, queries: Path) -> str:
    judged = records(queries)
    with store.reading(db) as collection:
        runs = [[hit.id for hit in search.search(collection, query["text"])] for query in judged]
        plain = [by_bm25(collection, query["text"]) for query in judged]
    ours, bm25 = (mean(map(ndcg, each, (query["relevant"] for query in judged))) for each in (runs, plain))
    return f"{ours:.1f}; {bm25:.1f}"


def measure(data: Path, work: Path, split: str = "test") -> Iterator[tuple[str, str]]:
    for model, corpora in (("fast", ENGLISH + OTHERS), ("accurate", ENGLISH)):
        for corpus in corpora:
            found = scores(indexed(data, corpus, work, model), data / corpus / f"{split}.jsonl.gz")
            yield f"nDCG@10 on {Path(corpus).name} with `{model}`: search; BM25 alone", found
