"""A word's static vector, from the bundled table or from a list of whole words."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from keyconcept.arrays import Arrays, Floats, unit_rows
from keyconcept.models.exact import round_to_grid
from keyconcept.models.folder import BUNDLED, ModelFolder
from keyconcept.models.shapes import shapes
from keyconcept.models.word_table import WordTable, quantize_rows


class Embedding(Protocol):
    @property
    def arrays(self) -> Arrays: ...

    def embed(self, forms: Sequence[str]) -> Floats:
        """Rows whose entries are about 1 in size, or zero for an unknown word."""


class PieceEmbedding:
    def __init__(self, table: WordTable) -> None:
        self._table = table
        self.arrays = table.arrays

    def embed(self, forms: Sequence[str]) -> Floats:
        vectors = self._table.vectors(forms)
        meaning = unit_rows(vectors.meaning) * vectors.meaning.shape[1] ** 0.5
        return np.hstack([meaning, vectors.mean_syntax, vectors.last_syntax, np.log(vectors.piece_count)[:, None]])


class ListEmbedding:
    """A word is looked up as written, and then in lower case."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self.words = arrays["words"].tobytes().decode(errors="surrogatepass").split("\n")
        self._rows = {word: row for row, word in enumerate(self.words)}

    @classmethod
    def of(cls, words: Sequence[str], vectors: Floats) -> "ListEmbedding":
        return cls._stored(words, *quantize_rows(vectors / (np.sqrt(np.square(vectors).mean()) + 1e-9)))

    def extended(self, words: Sequence[str], vectors: Floats) -> "ListEmbedding":
        """With more words, whose vectors are on the scale that `embed` gives."""
        values, scale = quantize_rows(vectors)
        values, scale = np.vstack([self.arrays["vectors"], values]), np.vstack([self.arrays["vectors_scale"], scale])
        return self._stored([*self.words, *words], values, scale)

    @classmethod
    def _stored(cls, words: Sequence[str], values: np.ndarray, scale: Floats) -> "ListEmbedding":
        names = np.frombuffer("\n".join(words).encode(errors="surrogatepass"), np.uint8)
        return cls({"words": names, "vectors": values, "vectors_scale": scale})

    def rows(self, forms: Sequence[str]) -> np.ndarray:
        """-1 for an unknown word."""
        known = self._rows
        return np.array([known[form] if form in known else known.get(form.lower(), -1) for form in forms], np.int64)

    def embed(self, forms: Sequence[str]) -> Floats:
        rows = self.rows(forms)
        return self.arrays["vectors"][rows] * (self.arrays["vectors_scale"][rows] * (rows >= 0)[:, None])


def from_arrays(arrays: Arrays) -> Embedding:
    return PieceEmbedding(WordTable(arrays)) if "pieces" in arrays else ListEmbedding(arrays)


def bundled() -> Embedding:
    return from_arrays(ModelFolder.open(BUNDLED / "fast").arrays("words"))


def input_rows(embedding: Embedding, forms: Sequence[str], *, spelling: bool) -> Floats:
    """The empty form, which is padding, gets zeros."""
    parts = [embedding.embed(forms), *([2 * shapes(forms)] if spelling else [])]
    rows = np.hstack(parts, dtype=np.float32)
    rows[[not form for form in forms]] = 0
    return round_to_grid(rows)
