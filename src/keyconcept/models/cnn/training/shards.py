"""Samples on disk, in parts that are loaded one at a time (section 4.1)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from keyconcept.models.cnn.training.samples import Samples, fold_of, is_test

SHARD_SAMPLES = 50_000


@dataclass(frozen=True)
class Shards:
    files: tuple[Path, ...]
    # With `folds`, only one fold of the samples, or all but that one.
    folds: int = 0
    fold: int = 0
    held_out: bool = False

    def split(self, fold: int, folds: int) -> tuple["Shards", "Shards"]:
        """The training and the validation part of one fold."""
        return replace(self, folds=folds, fold=fold), replace(self, folds=folds, fold=fold, held_out=True)

    def load(self, index: int) -> Samples:
        samples = np.load(self.files[index])
        return samples[(fold_of(samples, self.folds) == self.fold) == self.held_out] if self.folds else samples

    def __iter__(self) -> Iterator[Samples]:
        return map(self.load, range(len(self.files)))


def write_shards(samples: Samples, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for side, part in (("train", samples[~is_test(samples)]), ("test", samples[is_test(samples)])):
        for number, begin in enumerate(range(0, len(part), SHARD_SAMPLES)):
            np.save(folder / f"{side}-{number:05}.npy", part[begin : begin + SHARD_SAMPLES])


def open_shards(folder: Path) -> tuple[Shards, Shards]:
    """The training and the test samples."""
    return Shards(tuple(sorted(folder.glob("train-*.npy")))), Shards(tuple(sorted(folder.glob("test-*.npy"))))
