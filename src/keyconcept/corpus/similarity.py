"""How alike documents are: by the words that they share."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from keyconcept.arrays import Floats, Ints, expand, offsets_of

# A term in more than this share of the rows is multiplied as a dense column, and a rarer one pair by pair.
_DENSE_SHARE = 0.02
_COLUMNS_A_PASS, _PAIRS_A_PASS = 2000, 2_000_000


@dataclass(frozen=True)
class TermRows:
    """A sparse matrix with a row for each document. The entries are in order of term."""

    rows: Ints
    terms: Ints
    weights: Floats
    size: int

    @classmethod
    def of(cls, rows: Ints, terms: Ints, weights: Floats, size: int) -> "TermRows":
        """From entries in any order. The rows are scaled to length 1."""
        order = np.argsort(terms, kind="stable")
        weights = weights / np.sqrt(np.bincount(rows, weights**2, size))[rows]
        return cls(rows[order], terms[order].astype(np.int64), weights[order].astype(np.float32), size)

    @classmethod
    def tfidf(cls, documents: Sequence[Ints]) -> "TermRows":
        """From each document's terms, with repeats. The rows have length 1."""
        size = len(documents)
        owners = np.repeat(np.arange(size), list(map(len, documents)))
        pairs, counts = np.unique(np.concatenate(documents).astype(np.int64) * size + owners, return_counts=True)
        terms, rows = np.divmod(pairs, size)
        frequencies = _run_lengths(terms)
        weights = term_weights(counts, np.repeat(frequencies, frequencies), size)
        return cls.of(rows, terms, weights, size)

    @classmethod
    def joined(cls, views: Sequence[tuple[float, "TermRows"]]) -> "TermRows":
        """Side by side, so that the products are the weighted sum of the views' own."""
        firsts = np.cumsum([0, *(view.terms.max(initial=0) + 1 for _, view in views)])
        return cls(
            np.concatenate([view.rows for _, view in views]),
            np.concatenate([view.terms + first for (_, view), first in zip(views, firsts, strict=False)]),
            np.concatenate([view.weights * weight**0.5 for weight, view in views]),
            views[0][1].size,
        )

    def products(self) -> Floats:
        """The dot product of each two rows."""
        frequencies = _run_lengths(self.terms)
        bounds = offsets_of(frequencies)
        is_dense = frequencies > max(_DENSE_SHARE * self.size, 1)
        products = np.zeros((self.size, self.size), np.float32)
        dense = np.flatnonzero(is_dense)
        for first in range(0, len(dense), _COLUMNS_A_PASS):
            part = dense[first : first + _COLUMNS_A_PASS]
            entries, columns = expand(bounds[part], bounds[part + 1]), np.zeros((self.size, len(part)), np.float32)
            columns[self.rows[entries], np.repeat(np.arange(len(part)), frequencies[part])] = self.weights[entries]
            products += columns @ columns.T
        rare = np.flatnonzero(~is_dense & (frequencies > 1))
        passes = np.cumsum(frequencies[rare] ** 2) // _PAIRS_A_PASS
        for part in np.split(rare, np.flatnonzero(np.diff(passes)) + 1):
            entries = expand(bounds[part], bounds[part + 1])
            ends = np.repeat(bounds[part + 1], frequencies[part])
            one, other = np.repeat(entries, ends - entries - 1), expand(entries + 1, ends)
            shares = self.weights[one] * self.weights[other]
            np.add.at(products.ravel(), self.rows[one] * self.size + self.rows[other], shares)
            np.add.at(products.ravel(), self.rows[other] * self.size + self.rows[one], shares)
        np.fill_diagonal(products, np.bincount(self.rows, self.weights**2, self.size))
        return products


def term_weights(counts: Ints, frequencies: Ints, documents: int) -> Floats:
    """TF-IDF with a logarithmic count. `frequencies` are the documents that hold each term."""
    return ((1 + np.log(counts)) * (1 + np.log((1 + documents) / (1 + frequencies)))).astype(np.float32)


def highest(scores: Floats, count: int) -> Ints:
    """The columns of each row's highest scores, in no order."""
    count = min(count, scores.shape[1])
    return np.argpartition(-scores, count - 1, axis=1)[:, :count] if count else np.zeros((len(scores), 0), np.int64)


def nearest(similarity: Floats, count: int) -> tuple[Ints, Floats]:
    """For each row, its most similar columns and their similarities, best first."""
    columns = highest(similarity, count)
    columns = np.take_along_axis(columns, np.argsort(-np.take_along_axis(similarity, columns, axis=1)), axis=1)
    return columns, np.take_along_axis(similarity, columns, axis=1)


def _run_lengths(values: Ints) -> Ints:
    return np.diff(np.flatnonzero(np.diff(values, prepend=-1, append=-1)))
