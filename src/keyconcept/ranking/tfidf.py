"""TF-IDF over the n-grams that a detector accepts."""

from dataclasses import dataclass

import numpy as np

from keyconcept.arrays import Floats, Hashes
from keyconcept.models.detector import CERTAIN
from keyconcept.models.phrase_tables import PhraseCounts
from keyconcept.ranking.grouping import Candidates

# Chosen on dev files, for title precision and F1@10 together.
_TITLE_BONUS, _DAMPING, _GUESS = 2, 0.6, 0.35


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
    # Without weights this is the textbook formula, which the paper uses.
    weighted: bool = True

    def score(self, candidates: Candidates) -> Floats:
        """Scaled to unit length in each document."""
        frequency = _weighted_frequency(candidates) if self.weighted else candidates.counts
        weight = frequency * self.frequencies.idf(candidates.hashes) * candidates.accepted(self.threshold)
        length = np.sqrt(np.bincount(candidates.document, weights=weight**2))
        return weight / np.maximum(length, 1e-9)[candidates.document]


def prominence(candidates: Candidates) -> Floats:
    """Favours what is frequent, in the title or early, and phrases over single words."""
    batch, (start, stop) = candidates.batch, candidates.spelled_out
    first = candidates.mentions.start[candidates.bounds[:-1]]
    place = np.maximum(first - batch.body_start[candidates.document], 0)
    count = (candidates.counts + _TITLE_BONUS * batch.in_title[first]) ** _DAMPING
    return count * np.minimum(stop - start, 2) / np.log(place + 10)


def _weighted_frequency(candidates: Candidates) -> Floats:
    sureness = candidates.reduce(np.maximum, candidates.mentions.score)
    return prominence(candidates) * np.where(sureness == CERTAIN, 1, _GUESS * sureness)
