"""Turn the tagger's tags into scored mentions."""

from dataclasses import dataclass

import numpy as np

from keyconcept.arrays import Bools, Floats, Ints
from keyconcept.models.fast.references import in_reference_list
from keyconcept.models.fast.surroundings import verb_probabilities
from keyconcept.models.fast.tagger import Tagger, TaggerOutput
from keyconcept.models.shapes import CAPITAL
from keyconcept.models.tags import tags_of_span
from keyconcept.stages.detect import Detection
from keyconcept.text.batch import TokenBatch

_WHOLE_PHRASE_HEADS = ("term", "noun_phrase", "defined")


@dataclass(frozen=True)
class CandidateRules:
    """Which spans are worth ranking. The defaults are those of version 1."""

    # Some head must find the span this likely.
    probability: float = 0.1
    # From that, a span of several words loses this many times the probability that it holds a verb.
    verb_penalty: float = 0.0
    skips_cited_names: bool = False


@dataclass(frozen=True)
class FastDetection(Detection):
    tagger: Tagger
    tagged: TaggerOutput
    # For each token, if the detector has looked for reference lists.
    in_references: Bools | None = None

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
    rules: CandidateRules = CandidateRules()

    def detect(self, batch: TokenBatch) -> FastDetection:
        tagged, (start, stop, _) = self.tagger.read(batch), batch.phrases
        probabilities = tagged.span_probabilities(start, stop)
        likely = np.flatnonzero((probabilities >= self.rules.probability).any(axis=1))
        start, stop, probabilities = start[likely], stop[likely], probabilities[likely]
        kept, in_references = np.ones(len(start), bool), None
        if self.rules.verb_penalty:
            penalty = self.rules.verb_penalty * verb_probabilities(tagged, start, stop) * (stop - start > 1)
            kept &= probabilities.max(axis=1) - penalty >= self.rules.probability
        if self.rules.skips_cited_names:
            in_references = in_reference_list(batch)
            cited = np.flatnonzero(in_references[start])
            ends_in_name = tagged.shapes[batch.form_id[stop[cited] - 1], CAPITAL] > 0
            # `Okafor T.` is one token, which would run on into the title after it.
            has_initial = np.array([batch.forms[form][-1] == "." for form in batch.form_id[start[cited]]], bool)
            kept[cited[ends_in_name | has_initial]] = False
        scores = self._weighted(probabilities[kept])
        return FastDetection(start[kept], stop[kept], scores, self.tagger, tagged, in_references)

    def score_spans(self, batch: TokenBatch, start: Ints, stop: Ints) -> Floats:
        return self._weighted(self.tagger.read(batch).span_probabilities(start, stop))

    def _weighted(self, probabilities: Floats) -> Floats:
        column = self.tagger.shape.heads.index
        return np.asarray(sum(weight * probabilities[:, column(head)] for head, weight in self.head_weights.items()))
