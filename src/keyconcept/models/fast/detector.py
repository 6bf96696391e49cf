"""Turn the tagger's tags into scored mentions."""

from dataclasses import dataclass

import numpy as np

from keyconcept.arrays import Floats, Ints
from keyconcept.models.fast.tagger import Tagger, TaggerOutput
from keyconcept.models.tags import tags_of_span
from keyconcept.stages.detect import Detection
from keyconcept.text.batch import TokenBatch

# A span that any head finds this likely is worth ranking.
_CANDIDATE_PROBABILITY = 0.1
_WHOLE_PHRASE_HEADS = ("term", "noun_phrase", "defined")


@dataclass(frozen=True)
class FastDetection(Detection):
    tagger: Tagger
    tagged: TaggerOutput

    def wholeness(self, start: int, stop: int) -> float:
        tags = self.tagged.tags[tags_of_span(stop - start), np.arange(start, stop)]
        by_head = zip(self.tagged.heads, tags.prod(axis=0).tolist(), strict=True)
        return max((probability for head, probability in by_head if head in _WHOLE_PHRASE_HEADS), default=1.0)


@dataclass(frozen=True)
class FastDetector:
    tagger: Tagger
    # A mention's score is this weighted sum of the heads' probabilities.
    head_weights: dict[str, float]
    threshold: float

    def detect(self, batch: TokenBatch) -> FastDetection:
        tagged, (start, stop, _) = self.tagger.read(batch), batch.phrases
        probabilities = tagged.span_probabilities(start, stop)
        likely = np.flatnonzero((probabilities >= _CANDIDATE_PROBABILITY).any(axis=1))
        return FastDetection(start[likely], stop[likely], self._weighted(probabilities[likely]), self.tagger, tagged)

    def score_spans(self, batch: TokenBatch, start: Ints, stop: Ints) -> Floats:
        return self._weighted(self.tagger.read(batch).span_probabilities(start, stop))

    def _weighted(self, probabilities: Floats) -> Floats:
        column = self.tagger.shape.heads.index
        return np.asarray(sum(weight * probabilities[:, column(head)] for head, weight in self.head_weights.items()))
