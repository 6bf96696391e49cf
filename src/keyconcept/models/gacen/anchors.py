"""The soft matcher's inputs: each word's vector, and how near it lies to the words of each group of paraphrases.

So `dubbed` is read much as `termed` is, even if no paraphrase held it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from keyconcept.arrays import Bools, Floats, offsets_of, unit_rows
from keyconcept.models.embedding import Embedding, input_rows

# Nearness counts from the mean over the groups, and is scaled to weigh about as much as the vector.
_SCALE, _HIGHEST_COSINE = 25, 0.7


@dataclass(frozen=True)
class Anchors:
    embedding: Embedding
    groups: Sequence[Sequence[str]]

    @cached_property
    def words(self) -> list[str]:
        return [word for group in self.groups for word in group]

    @cached_property
    def _directions(self) -> Floats:
        return unit_rows(input_rows(self.embedding, self.words, spelling=False))

    def nearness(self, vectors: Floats, is_hidden: Bools | bool = False) -> Floats:
        """Vector × group. Training hides a word's own anchors, to teach what an unlisted word looks like."""
        if not self.groups:
            return np.zeros((len(vectors), 0), np.float32)
        cosines = np.where(is_hidden, 0, unit_rows(vectors) @ self._directions.T).clip(max=_HIGHEST_COSINE)
        nearest = np.maximum.reduceat(cosines, offsets_of(np.array(list(map(len, self.groups))))[:-1], axis=1)
        return _SCALE * (nearest - nearest.mean(axis=1, keepdims=True))

    def input_rows(self, forms: Sequence[str]) -> Floats:
        vectors = input_rows(self.embedding, forms, spelling=False)
        return np.hstack([vectors, self.nearness(vectors)], dtype=np.float32)
