"""Fit the weights of `keyconcept.collection.relevance`, and write its file. They rest on the bundled word vectors.

    python -m recipes.search DATA

They are fitted on the dev queries, so that each query's softmax over its candidates matches their grades.
"""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.collection.notes import records
from benchmarks.collection.searching import ENGLISH, OTHERS, indexed
from keyconcept.arrays import Floats
from keyconcept.collection import encodings, relevance, search, store
from keyconcept.collection.profiles import TextProfiles
from keyconcept.collection.query import understand
from keyconcept.collection.statistics import Statistics
from keyconcept.models.folder import BUNDLED, ModelFolder
from recipes.fitting import save_weights

PENALTY = 1e-3

Example = tuple[Floats, Floats]  # a row of features for each candidate, and each one's share of the grades


def examples_of(db: Path, queries: Path) -> Iterator[tuple[str, Example]]:
    """Each with the kind of weights that it is for."""
    with store.reading(db) as collection:
        statistics = Statistics.of(collection)
        ids = {content: Path(name).stem for content, name in collection.execute("SELECT content, id FROM documents")}
        for judged in records(queries):
            query = understand(collection, judged["text"], statistics)
            encoding = encodings.of_query(collection, query, statistics)
            found = search.candidates(collection, query, statistics, encoding)
            if any(ids[content] in judged["relevant"] for content in found):
                texts, kind = TextProfiles.of(collection, found), relevance.kind_of(statistics, encoding)
                grades = np.array([judged["relevant"].get(ids[content], 0) for content in texts.contents])
                features = relevance.features(query, texts, statistics, encoding)
                columns = np.column_stack([features[name] for name in relevance.WEIGHTS[kind]])
                # One weight holds for any query, and another is added as its words become unknown.
                yield kind, (np.hstack([columns, columns * (1 - query.known_share)]), grades / grades.sum())


def fitted_weights(corpora: Iterable[tuple[Path, Path]]) -> dict[str, dict[str, list[float]]]:
    """From collections, each with the file of its queries."""
    by_kind: defaultdict[str, defaultdict[Path, list[Example]]] = defaultdict(lambda: defaultdict(list))
    for db, queries in corpora:
        for kind, example in examples_of(db, queries):
            by_kind[kind][db].append(example)
    fitted = {}
    for kind, examples in by_kind.items():
        pairs = fit(list(examples.values())).reshape(2, -1).cumsum(axis=0).T.round(1).tolist()
        fitted[kind] = dict(zip(relevance.WEIGHTS[kind], pairs, strict=True))
    if {"english", "other"} <= fitted.keys():  # the texts in other languages have no titles to learn from
        fitted["other"]["name_meaning"] = fitted["english"]["name_meaning"]
    return relevance.WEIGHTS | fitted


def fit(corpora: Sequence[Sequence[Example]]) -> Floats:
    """By Newton's method. Each corpus weighs the same."""
    weights = np.zeros(corpora[0][0][0].shape[1])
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
    return weights


def fitted_on() -> dict[str, str]:
    """The checksums of the word vectors. The weights are stale once one changes."""
    folders = {name: ModelFolder.open(BUNDLED / name) for name in ("fast", "multilingual")}
    return {f"{name}/words": folder.setting("sha256", dict)["words"] for name, folder in folders.items()}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--output", type=Path, default=relevance.WEIGHTS_FILE, help="by default, the package's file")
    parser.add_argument("--work", type=Path, help="a folder that keeps the collections for another run")
    parser.add_argument("--models", nargs="+", default=["fast", "accurate"], help="others keep their weights")
    options = parser.parse_args(arguments)
    data = options.data
    with tempfile.TemporaryDirectory() as scratch:
        weights = fitted_weights(
            (indexed(data, corpus, options.work or Path(scratch), model), data / corpus / "dev.jsonl.gz")
            for model in options.models
            for corpus in (ENGLISH + OTHERS if model == "fast" else ENGLISH)
        )
    save_weights(options.output, {"weights": weights, "corpora": [*ENGLISH, *OTHERS], "fitted_on": fitted_on()})


if __name__ == "__main__":
    main()
