"""A sparse matrix with a row for each note and a column for each tag."""

from dataclasses import dataclass

import numpy as np

from keyconcept.arrays import Bools, Floats, Ints, expand, locate


@dataclass(frozen=True)
class Pairs:
    """A value for some pairs of a note and a tag, and 0 for the others."""

    keys: Ints  # note * tags + tag, sorted
    values: Floats
    tag_count: int

    @classmethod
    def of(cls, notes: Ints, tags: Ints, values: Floats, tag_count: int) -> "Pairs":
        """A pair that is given twice keeps its first value."""
        keys, first = np.unique(notes.astype(np.int64) * tag_count + tags, return_index=True)
        return cls(keys, values[first].astype(np.float32), tag_count)

    @property
    def notes(self) -> Ints:
        return self.keys // self.tag_count

    @property
    def tags(self) -> Ints:
        return self.keys % self.tag_count

    def where(self, is_kept: Bools) -> "Pairs":
        return Pairs(self.keys[is_kept], self.values[is_kept], self.tag_count)

    def at(self, notes: Ints, tags: Ints) -> Floats:
        rows, is_there = locate(self.keys, notes * self.tag_count + tags)
        return np.where(is_there, self.values[rows], 0) if len(self.keys) else np.zeros(len(rows), np.float32)

    def get(self, note: int, tag: int) -> float:
        row = self.keys.searchsorted(key := note * self.tag_count + tag)
        return float(self.values[row]) if row < len(self.keys) and self.keys[row] == key else 0

    def dense(self, notes: Ints) -> Floats:
        """A row for each of the notes, and a column for each tag."""
        start, stop = (np.searchsorted(self.keys, first * self.tag_count) for first in (notes, notes + 1))
        entries, matrix = expand(start, stop), np.zeros((len(notes), self.tag_count), np.float32)
        rows = np.repeat(np.arange(len(notes)), stop - start)
        matrix[rows, self.keys[entries] % self.tag_count] = self.values[entries]
        return matrix

    def per_tag(self, weights: Floats | None = None) -> Floats:
        """The number of each tag's pairs, or the sum of a weight for each pair."""
        return np.bincount(self.tags, weights, self.tag_count).astype(np.float32)
