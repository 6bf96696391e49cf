"""TF-IDF over the n-grams that a detector accepts."""

from dataclasses import dataclass

import numpy as np

from keyconcept.arrays import Floats, Hashes
from keyconcept.stages.detect import CERTAIN, Detection
from keyconcept.stages.group import Candidates
from keyconcept.stages.rank import prominence
from keyconcept.text.phrase_tables import PhraseCounts, PhraseSet
from keyconcept.text.spellings import spelling_hashes

# Chosen on dev files, for title precision and F1@10 together.
_GUESS_WEIGHT = 0.35
# And for a model that knows how its titles are spelled.
_UNSPELLED_WEIGHT, _PHRASE_BONUS = 0.3, 1.25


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
    # Of the titles that the detector is certain of. Older models lack them.
    spellings: PhraseSet | None = None

    def score(self, candidates: Candidates, detection: Detection) -> Floats:
        """Scaled to unit length in each document."""
        frequency = self._weighted_frequency(candidates) if self.weighted else candidates.counts
        weight = frequency * self.frequencies.idf(candidates.hashes) * candidates.accepted(self.threshold)
        length = np.sqrt(np.bincount(candidates.document, weights=weight**2))
        return weight / np.maximum(length, 1e-9)[candidates.document]

    def _weighted_frequency(self, candidates: Candidates) -> Floats:
        confidence, (start, stop) = candidates.confidence, candidates.spelled_out
        is_title = confidence == CERTAIN
        if self.spellings is None:
            return prominence(candidates) * np.where(is_title, 1, _GUESS_WEIGHT * confidence)
        if len(known := np.flatnonzero(is_title & ~candidates.is_listed)):
            written = candidates.batch.written_spans(start[known], stop[known])
            is_title[known] = self.spellings.contains(spelling_hashes(written))
        weight = np.where(is_title, 1, _UNSPELLED_WEIGHT * confidence) * np.where(stop - start > 1, _PHRASE_BONUS, 1)
        return prominence(candidates) * weight
