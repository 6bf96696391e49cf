"""Fit the weights of `keyconcept.corpus.links.scoring`, and write its file.

    python -m recipes.links DATA

Each folder of `linked/train` and `linked/dev` counts the same, once without its links and once with half of them.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.collection.links import LinkedFolder
from keyconcept.arrays import Bools, Floats
from keyconcept.corpus.links import scoring
from keyconcept.corpus.links.choosing import pairs_by_language
from keyconcept.corpus.links.folder import Addresses, own_links
from recipes.fitting import save_weights

_PENALTY = 3e-4

Examples = tuple[dict[str, Floats], Bools]


def examples_of(folder: LinkedFolder, kept_share: float) -> Iterator[Examples]:
    """The pairs of the notes that have lost their links."""
    notes, kept = folder.notes(kept_share), folder.keeping(kept_share)
    names = [note.document.id for note in notes]
    for members, pairs in pairs_by_language(notes, own_links(notes, Addresses(names))):
        named = [
            (names[members[note]], names[members[target]])
            for note, target in zip(pairs.note, pairs.target, strict=True)
        ]
        is_judged = np.array([pair[0] not in kept and pair not in folder.listed for pair in named])
        columns = {name: column[is_judged] for name, column in scoring.columns_of(pairs).items()}
        yield columns, np.array([pair in folder.linked for pair in named])[is_judged]


def fit(folders: Sequence[Examples]) -> dict[str, float]:
    names = list(folders[0][0])
    rows = np.concatenate([np.column_stack([columns[name] for name in names]) for columns, _ in folders])
    is_linked = np.concatenate([labels for _, labels in folders])
    worth = np.concatenate([np.full(len(labels), 1 / (labels.sum() + 100)) for _, labels in folders]) / len(folders)
    weights = scoring.fitted(rows, is_linked, np.zeros(len(names)), np.full(len(names), _PENALTY), worth)
    return dict(zip(names, weights.round(2).tolist(), strict=True))


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--output", type=Path, default=scoring.WEIGHTS_FILE, help="by default, the package's file")
    options = parser.parse_args(arguments)
    files = [
        file for split in ("train", "dev") for file in sorted((options.data / "linked" / split).glob("*.jsonl.gz"))
    ]
    folders = list(map(LinkedFolder, files))
    examples = [each for folder in folders for share in (0, 0.5) for each in examples_of(folder, share)]
    save_weights(options.output, {"weights": fit(examples), "corpora": [folder.name for folder in folders]})


if __name__ == "__main__":
    main()
