"""Array types, and the few operations on ragged data that NumPy lacks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Hashes = NDArray[np.uint64]
Arrays = dict[str, NDArray[Any]]

_WORTH_SORTING = 500


def offsets_of(sizes: Ints | Bools) -> Ints:
    """Where each of consecutive runs of these sizes begins, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def expand(start: Ints, stop: Ints) -> Ints:
    """All the ranges [start, stop), one after another."""
    bounds = offsets_of(stop - start)
    return np.arange(bounds[-1]) + np.repeat(start - bounds[:-1], stop - start)


def reduce_ranges(
    operation: np.ufunc, values: NDArray[Any], start: Ints, stop: Ints, rows: Ints | None = None
) -> NDArray[Any]:
    """`operation` over `values[start:stop]`, or `values[rows[start:stop]]`, for each short, non-empty range."""

    def values_at(places: Ints) -> NDArray[Any]:
        return values.take(places if rows is None else rows[places], axis=0)

    # With the longest ranges first, those that go on are always a leading block, which is cheap to update.
    lengths = stop - start
    order = np.argsort(-lengths.astype(np.int16), kind="stable")
    start, longer_than = start[order], len(start) - np.cumsum(np.bincount(lengths))
    result = values_at(start)
    for step, count in enumerate(longer_than[1:-1].tolist(), 1):
        operation(result[:count], values_at(start[:count] + step), out=result[:count])
    place = np.empty_like(order)
    place[order] = np.arange(len(order))
    return result.take(place, axis=0)


def mean_ranges(values: NDArray[Any], start: Ints, stop: Ints) -> Floats:
    """The mean row of `values[start:stop]` for each range."""
    return reduce_ranges(np.add, values, start, stop) / (stop - start).astype(np.float32)[:, None]


def locate(table: NDArray[Any], wanted: NDArray[Any]) -> tuple[Ints, Bools]:
    """Each wanted value's row in a sorted table, and whether it is really there."""
    if not len(table):
        return np.zeros(len(wanted), np.int64), np.zeros(len(wanted), bool)
    if min(len(table), len(wanted)) < _WORTH_SORTING:
        rows = np.searchsorted(table, wanted)
    else:  # searching in order is several times faster, since it spares the cache and the branch predictor
        order, rows = np.argsort(wanted), np.empty(len(wanted), np.int64)
        rows[order] = np.searchsorted(table, wanted[order])
    np.minimum(rows, len(table) - 1, out=rows)
    return rows, table[rows] == wanted


def sorted_set(values: NDArray[Any]) -> NDArray[Any]:
    """`np.unique` gives the same, but its hash table is slower, and it imports `numpy.ma`."""
    in_order = np.sort(values)
    return np.concatenate([in_order[:1], in_order[1:][in_order[1:] != in_order[:-1]]])


def distinct(values: NDArray[Any]) -> tuple[Ints, Ints, Ints]:
    """Each distinct value's first place, each place's value by number, and each value's count.

    `np.unique` gives the same, but with a stable sort that is several times slower.
    """
    order = np.argsort(values)
    in_order = values[order]
    is_new = np.append(True, in_order[1:] != in_order[:-1])
    bounds, number = np.flatnonzero(is_new), np.empty(len(values), np.int64)
    number[order] = np.cumsum(is_new) - 1
    return np.minimum.reduceat(order, bounds), number, np.diff(bounds, append=len(values))


def sigmoid(x: Floats) -> Floats:
    return 1 / (1 + np.exp(-np.clip(x, -30, 30)))


def unit_rows(vectors: Floats) -> Floats:
    return vectors / (np.sqrt(np.square(vectors).sum(axis=1, keepdims=True)) + 1e-6)
