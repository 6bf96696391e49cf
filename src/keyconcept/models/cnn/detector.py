"""The classifier as a filter on a text's phrases (section 5.5)."""

from dataclasses import dataclass, field

import numpy as np

from keyconcept.arrays import Floats, Ints
from keyconcept.models.cnn.classifier import NgramClassifier
from keyconcept.stages.detect import CERTAIN, Detection
from keyconcept.text.batch import TokenBatch
from keyconcept.text.phrase_tables import PhraseCounts

_HIGHEST_GUESS = 0.999


@dataclass(frozen=True)
class CnnDetector:
    classifier: NgramClassifier
    threshold: float
    # The titles among the samples. The network is only asked about what is not known already.
    titles: PhraseCounts = field(default_factory=lambda: PhraseCounts.of_set(np.zeros(0, np.uint64)))

    def detect(self, batch: TokenBatch) -> Detection:
        start, stop, _ = batch.phrases
        score = self.score_spans(batch, start, stop)
        accepted = score >= self.threshold
        return Detection(start[accepted], stop[accepted], score[accepted])

    def score_spans(self, batch: TokenBatch, start: Ints, stop: Ints) -> Floats:
        score = np.full(len(start), CERTAIN, np.float32)
        unknown = ~self.titles.contains(batch.span_hashes(start, stop))
        score[unknown] = np.minimum(self.classifier.score_spans(batch, start[unknown], stop[unknown]), _HIGHEST_GUESS)
        return score
