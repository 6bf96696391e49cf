"""Turn the tagger's tags into scored mentions."""

from dataclasses import dataclass

import numpy as np

from keyconcept.models.detector import Spans
from keyconcept.models.fast.tagger import HEADS, Tagger
from keyconcept.text.batch import TokenBatch

# A span that any head finds this likely is worth ranking.
_CANDIDATE_PROBABILITY = 0.05


@dataclass(frozen=True)
class FastDetector:
    tagger: Tagger
    # A mention's score is this weighted sum of the heads' probabilities.
    head_weights: dict[str, float]
    threshold: float

    def detect(self, batch: TokenBatch) -> Spans:
        start, stop, _ = batch.phrases
        chance = self.tagger.read(batch).span_probabilities(start, stop)
        likely = np.flatnonzero((chance >= _CANDIDATE_PROBABILITY).any(axis=1))
        score = sum(weight * chance[likely, HEADS.index(head)] for head, weight in self.head_weights.items())
        return Spans(start[likely], stop[likely], np.asarray(score))
