"""Compact facts about phrases, looked up by the hash of their key."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from keyconcept.arrays import Bools, Floats, Hashes, Ints, locate

_BITS_FOR_EACH_PHRASE = 10
_HASH_FUNCTIONS = 5


def short_hashes(hashes: Hashes) -> NDArray[np.uint32]:
    return (hashes >> np.uint64(32)).astype(np.uint32)


@dataclass(frozen=True)
class PhraseCounts:
    """A few counts for each phrase. Unknown phrases count zero."""

    keys: NDArray[np.uint32]
    counts: Ints

    @classmethod
    def of(cls, hashes: Hashes, counts: Ints) -> "PhraseCounts":
        """Rows with the same hash add up."""
        return cls(np.zeros(0, np.uint32), counts[:0]).plus(hashes, counts)

    @classmethod
    def of_set(cls, hashes: Hashes) -> "PhraseCounts":
        """No counts, only the phrases: larger than a `PhraseSet`, but it is hardly ever wrong."""
        return cls.of(hashes, np.zeros((len(hashes), 0), np.int64))

    def plus(self, hashes: Hashes, counts: Ints) -> "PhraseCounts":
        keys, row = np.unique(np.concatenate([self.keys, short_hashes(hashes)]), return_inverse=True)
        totals = np.zeros((len(keys), counts.shape[1]), np.int64)
        np.add.at(totals, row, np.concatenate([self.counts, counts]))
        return PhraseCounts(keys, totals.astype(np.min_scalar_type(totals.max(initial=0))))

    def contains(self, hashes: Hashes) -> Bools:
        return locate(self.keys, short_hashes(hashes))[1]

    def lookup(self, hashes: Hashes) -> Floats:
        rows, known = locate(self.keys, short_hashes(hashes))
        found = np.zeros((len(hashes), self.counts.shape[1]), np.float32)
        found[known] = self.counts[rows[known]]
        return found


@dataclass(frozen=True)
class PhraseSet:
    """A Bloom filter: it holds every phrase put in, and seems to hold about 1% of the others."""

    bits: NDArray[np.uint8]

    @classmethod
    def of(cls, hashes: Hashes) -> "PhraseSet":
        distinct = np.unique(hashes)
        marks = np.zeros((len(distinct) * _BITS_FOR_EACH_PHRASE // 8 + 8) * 8, bool)
        marks[_bit_places(distinct, len(marks))] = True
        return cls(np.packbits(marks, bitorder="little"))

    def contains(self, hashes: Hashes) -> Bools:
        places = _bit_places(hashes, len(self.bits) * 8)
        return (self.bits[places >> 3] >> (places & 7) & 1).all(axis=0)


def _bit_places(hashes: Hashes, size: int) -> Ints:
    stride = (hashes & np.uint64(0xFFFFFFFF)).astype(np.int64) | 1
    return (short_hashes(hashes) + np.arange(_HASH_FUNCTIONS)[:, None] * stride) % size
