"""The learned ranker: one hidden layer over the features."""

import numpy as np

from keyconcept.arrays import Arrays, Floats, sigmoid
from keyconcept.models.exact import snap
from keyconcept.models.fast.lexicon import Lexicon
from keyconcept.models.fast.tagger import Tagger
from keyconcept.ranking.features import features
from keyconcept.ranking.grouping import Candidates

_FURTHEST_DEVIATION = 8


def standardize(rows: Floats, mean: Floats, deviation: Floats) -> Floats:
    rows = (rows - mean) / deviation
    return snap(np.clip(rows, -_FURTHEST_DEVIATION, _FURTHEST_DEVIATION, out=rows))


class LearnedRanker:
    def __init__(self, tagger: Tagger, lexicon: Lexicon, arrays: Arrays) -> None:
        self.tagger = tagger
        self.lexicon = lexicon
        self.arrays = arrays
        self._weights = {name: array.astype(np.float32) for name, array in arrays.items()}

    def score(self, candidates: Candidates) -> Floats:
        return self.score_features(features(candidates, self.tagger.read(candidates.batch), self.lexicon))

    def score_features(self, rows: Floats) -> Floats:
        weights = self._weights
        hidden = standardize(rows, weights["mean"], weights["deviation"]) @ weights["hidden"] + weights["hidden_bias"]
        return sigmoid(snap(np.maximum(hidden, 0, out=hidden)) @ weights["output"] + weights["output_bias"])
