"""TF-IDF over the n-grams that a detector accepts."""

from dataclasses import dataclass

import numpy as np

from keyconcept.arrays import Floats, Hashes
from keyconcept.models.phrase_tables import PhraseCounts
from keyconcept.ranking.grouping import Candidates


@dataclass(frozen=True)
class Frequencies:
    """How many of a collection's documents hold each phrase."""

    documents: int
    holders: PhraseCounts

    def idf(self, hashes: Hashes) -> Floats:
        """Smoothed, so that a phrase in every document or in none still has a weight."""
        return np.log((1 + self.documents) / (1 + self.holders.lookup(hashes)[:, 0])) + 1


@dataclass(frozen=True)
class TfidfRanker:
    frequencies: Frequencies
    threshold: float

    def score(self, candidates: Candidates) -> Floats:
        """Scaled to unit length in each document."""
        weight = candidates.counts * self.frequencies.idf(candidates.hashes) * candidates.accepted(self.threshold)
        length = np.sqrt(np.bincount(candidates.document, weights=weight**2))
        return weight / np.maximum(length, 1e-9)[candidates.document]
