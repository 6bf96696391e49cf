"""The ranker for a detector whose scores already say what the user wants."""

import numpy as np

from keyconcept.arrays import Floats
from keyconcept.ranking.grouping import Candidates
from keyconcept.ranking.tfidf import prominence

_HALF_PROMINENT = 0.5


class SurenessRanker:
    def score(self, candidates: Candidates) -> Floats:
        """The surest mention's score, lowered for a concept that is rare or comes late."""
        weight = prominence(candidates)
        return candidates.reduce(np.maximum, candidates.mentions.score) * weight / (weight + _HALF_PROMINENT)
