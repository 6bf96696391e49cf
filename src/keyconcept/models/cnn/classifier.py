"""The network of section 3.1 in NumPy.

A filter is linear in each word, so each distinct word's products with it are computed once, and an n-gram only adds
up those of its words.
"""

from collections.abc import Sequence

import numpy as np

from keyconcept.arrays import Arrays, Floats, Ints, sigmoid
from keyconcept.models.cnn.architecture import NGRAM_WORDS, POOL, Architecture
from keyconcept.models.embedding import Embedding, input_rows
from keyconcept.models.exact import round_to_grid
from keyconcept.text.batch import PADDING, TokenBatch

# These bound memory: the spans whose words share one table of products, and the n-grams in one pass.
_TABLE_SPANS, _PASS = 30_000, 512


class NgramClassifier:
    def __init__(self, architecture: Architecture, embedding: Embedding, arrays: Arrays) -> None:
        self.architecture = architecture
        self.embedding = embedding
        self.arrays = arrays
        self._weights = {name: array.astype(np.float32) for name, array in arrays.items()}
        width = input_rows(embedding, [""], spelling=architecture.spelling).shape[1]
        for size in architecture.paths.get("h", ()):
            self._weights[f"h{size}_filter"] = _slid(self._weights[f"h{size}_filter"], width)

    def score_spans(self, batch: TokenBatch, start: Ints, stop: Ints) -> Floats:
        probability = np.zeros(len(start), np.float32)
        in_text_order = np.argsort(start, kind="stable")
        for begin in range(0, len(start), _TABLE_SPANS):
            rows = in_text_order[begin : begin + _TABLE_SPANS]
            probability[rows] = self.score_ngrams(batch.forms, padded_ngrams(batch, start[rows], stop[rows]))
        return probability

    def score_ngrams(self, forms: Sequence[str], ngrams: Ints) -> Floats:
        """The probability that each row of form numbers is a concept."""
        used, words = np.unique(ngrams, return_inverse=True)
        vectors = input_rows(self.embedding, [forms[form] for form in used], spelling=self.architecture.spelling)
        # For each filter: its row × word × output.
        products: Arrays = {
            f"{path}{size}": vectors @ self._weights[f"{path}{size}_filter"]
            for path, sizes in self.architecture.paths.items()
            for size in sizes
        }
        words, lengths = words.reshape(ngrams.shape), (ngrams != PADDING).sum(axis=1)
        probability = np.zeros(len(ngrams), np.float32)
        for length in np.unique(lengths):
            alike = np.flatnonzero(lengths == length)
            for begin in range(0, len(alike), _PASS):
                rows = alike[begin : begin + _PASS]
                probability[rows] = self._classify(products, words[rows, :length])
        return probability

    def _classify(self, products: Arrays, words: Ints) -> Floats:
        joined = []
        for path, sizes in self.architecture.paths.items():
            convolve = _vertical if path == "v" else _horizontal
            reduced = []
            for name in (f"{path}{size}" for size in sizes):
                bias = self._weights[f"{name}_filter_bias"]
                pooled = _relu(_max_pool(convolve(products[name], words, len(bias))) + bias)
                reduced.append(_relu(self._dense(name, pooled.swapaxes(0, 1).reshape(len(words), -1))))
            joined.append(_relu(self._dense(path, np.hstack(reduced))))
        logits = self._dense("output", np.hstack(joined))
        return sigmoid(logits[:, 1] - logits[:, 0])  # equation 4, for two classes

    def _dense(self, name: str, inputs: Floats) -> Floats:
        return inputs @ self._weights[f"{name}_dense"] + self._weights[f"{name}_dense_bias"]


def padded_ngrams(batch: TokenBatch, start: Ints, stop: Ints) -> Ints:
    """Each span as a row of form numbers, filled up with padding."""
    tokens = start[:, None] + np.arange(NGRAM_WORDS)
    return np.where(tokens < stop[:, None], batch.form_id[np.minimum(tokens, len(batch) - 1)], PADDING)


def _vertical(products: Floats, words: Ints, filters: int) -> Floats:
    """Position × n-gram × filter, for filters that cover a few whole words (Figure 3)."""
    height = len(products)
    sums = np.zeros((NGRAM_WORDS - height + 1, len(words), filters), np.float32)
    for position in range(min(len(sums), words.shape[1])):
        for row in range(min(height, words.shape[1] - position)):
            sums[position] += products[row][words[:, position + row]]
    return sums


def _horizontal(products: Floats, words: Ints, filters: int) -> Floats:
    """Position × n-gram × filter, for filters that cover a few dimensions of all the words (Figure 4)."""
    sums = np.sum([products[row][words[:, row]] for row in range(words.shape[1])], axis=0)
    return sums.reshape(len(words), -1, filters).swapaxes(0, 1)


def _slid(filters: Floats, width: int) -> Floats:
    """Horizontal filters (word × dimension × filter) laid out at each of their positions, as one matrix a word."""
    size, count = filters.shape[1:]
    matrix = np.zeros((NGRAM_WORDS, width, width - size + 1, count), np.float32)
    for position in range(width - size + 1):
        matrix[:, position : position + size, position] = filters
    return matrix.reshape(NGRAM_WORDS, width, -1)


def _max_pool(values: Floats) -> Floats:
    pooled = values[::POOL].copy()
    for offset in range(1, POOL):
        rest = values[offset::POOL]
        np.maximum(pooled[: len(rest)], rest, out=pooled[: len(rest)])
    return pooled


def _relu(values: Floats) -> Floats:
    return round_to_grid(np.maximum(values, 0, out=values))
