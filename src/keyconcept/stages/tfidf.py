"""TF-IDF over the n-grams that a detector accepts."""

from dataclasses import dataclass

import numpy as np

from keyconcept.arrays import Floats, Hashes
from keyconcept.stages.detect import CERTAIN, Detection
from keyconcept.stages.group import Candidates
from keyconcept.stages.rank import prominence
from keyconcept.text.phrase_tables import PhraseCounts

# Chosen on dev files, for title precision and F1@10 together.
_GUESS_WEIGHT = 0.35


@dataclass(frozen=True)
class Frequencies:
    """How many of a collection's documents hold each phrase."""

    documents: int
    counts: PhraseCounts

    def idf(self, hashes: Hashes) -> Floats:
        """Smoothed, so that a phrase in every document or in none still has a weight."""
        return np.log((1 + self.documents) / (1 + self.counts.lookup(hashes)[:, 0])) + 1


@dataclass(frozen=True)
class TfidfRanker:
    frequencies: Frequencies
    threshold: float
    # Without weights this is the textbook formula, which the paper uses.
    weighted: bool = True

    def score(self, candidates: Candidates, detection: Detection) -> Floats:
        """Scaled to unit length in each document."""
        frequency = _weighted_frequency(candidates) if self.weighted else candidates.counts
        weight = frequency * self.frequencies.idf(candidates.hashes) * candidates.accepted(self.threshold)
        length = np.sqrt(np.bincount(candidates.document, weights=weight**2))
        return weight / np.maximum(length, 1e-9)[candidates.document]


def _weighted_frequency(candidates: Candidates) -> Floats:
    confidence = candidates.confidence
    return prominence(candidates) * np.where(confidence == CERTAIN, 1, _GUESS_WEIGHT * confidence)
