"""Fit the weights of `keyconcept.collection.relevance`, and write its file. They rest on `fast`'s word vectors.

    python -m recipes.search DATA

They are fitted on the dev queries, so that each query's softmax over its candidates matches their grades.
"""

import argparse
import json
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.collection.notes import records
from benchmarks.collection.searching import CORPORA, indexed
from keyconcept.arrays import Floats
from keyconcept.collection import profiles, relevance, store
from keyconcept.collection.profiles import Statistics, TextProfiles
from keyconcept.collection.query import understand
from keyconcept.collection.search import RERANK_DEPTH
from keyconcept.models.folder import BUNDLED, ModelFolder

PENALTY = 1e-3

Example = tuple[Floats, Floats]  # a row of features for each candidate, and each one's share of the grades


def examples_of(db: Path, queries: Path) -> Iterator[Example]:
    with store.reading(db) as collection:
        statistics = Statistics.of(collection)
        ids = {content: Path(name).stem for content, name in collection.execute("SELECT content, id FROM documents")}
        for judged in records(queries):
            query = understand(collection, judged["text"], statistics)
            found = profiles.candidates(collection, query.match, RERANK_DEPTH)
            if any(ids[content] in judged["relevant"] for content in found):
                texts = TextProfiles.of(collection, found)
                grades = np.array([judged["relevant"].get(ids[content], 0) for content in texts.contents])
                features = relevance.features(query, texts, statistics)
                yield np.column_stack([features[name] for name in relevance.WEIGHTS]), grades / grades.sum()


def fit(corpora: Sequence[Sequence[Example]]) -> dict[str, float]:
    """By Newton's method. Each corpus weighs the same."""
    weights = np.zeros(len(relevance.WEIGHTS))
    for _ in range(30):
        gradient, curvature = PENALTY * weights, PENALTY * np.eye(len(weights))
        for examples in corpora:
            for rows, wanted in examples:
                shares = np.exp(rows @ weights - (rows @ weights).max())
                shares /= shares.sum()
                centred = rows - shares @ rows
                gradient += (shares - wanted) @ rows / len(examples)
                curvature += centred.T @ (centred * shares[:, None]) / len(examples)
        weights -= np.linalg.solve(curvature, gradient) / 3  # a full step overshoots at first
    return dict(zip(relevance.WEIGHTS, weights.round(1).tolist(), strict=True))


def fitted_on() -> dict[str, str]:
    """The checksum of the word vectors. The weights are stale once it changes."""
    return {"fast/words": ModelFolder.open(BUNDLED / "fast").setting("sha256", dict)["words"]}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--output", type=Path, default=relevance.WEIGHTS_FILE, help="by default, the package's file")
    options = parser.parse_args(arguments)
    data = options.data
    with tempfile.TemporaryDirectory() as work:
        dbs = {corpus: indexed(data, corpus, Path(work)) for corpus in CORPORA}
        examples = [list(examples_of(db, data / "search" / corpus / "dev.jsonl.gz")) for corpus, db in dbs.items()]
    fitted = {"weights": fit(examples), "corpora": list(CORPORA), "fitted_on": fitted_on()}
    options.output.write_text(json.dumps(fitted, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()
