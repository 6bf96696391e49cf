"""The learned ranker: one hidden layer over the features."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from keyconcept.arrays import Arrays, Floats, Hashes
from keyconcept.models.fast.detector import FastDetection
from keyconcept.models.fast.features import VERSION_1_FEATURES, Evidence, feature_matrix
from keyconcept.models.fast.lexicon import Lexicon
from keyconcept.models.fast.stock_headings import is_stock_heading
from keyconcept.models.fast.tagger import Tagger
from keyconcept.models.perceptron import Perceptron
from keyconcept.stages.detect import Detection
from keyconcept.stages.group import Candidates
from keyconcept.text.language import Language

_STOCK_HEADING_KEEPS = 0.2


@dataclass(frozen=True, eq=False)
class LearnedRanker:
    tagger: Tagger
    lexicon: Lexicon
    arrays: Arrays
    features: tuple[str, ...] = VERSION_1_FEATURES
    stock_headings: tuple[str, ...] = ()

    def score(self, candidates: Candidates, detection: Detection) -> Floats:
        scores = self._network(self.feature_rows(candidates, detection))
        if self.stock_headings:
            stock = _hashes(self.stock_headings, candidates.batch.language)
            scores[is_stock_heading(candidates, stock)] *= _STOCK_HEADING_KEEPS
        return scores

    @cached_property
    def _network(self) -> Perceptron:
        return Perceptron(self.arrays)

    def feature_rows(self, candidates: Candidates, detection: Detection) -> Floats:
        """If another model detected the candidates, this one's tagger reads the batch now."""
        if isinstance(detection, FastDetection) and detection.tagger is self.tagger:
            evidence = Evidence(candidates, detection.tagged, self.lexicon, detection.in_references)
        else:
            evidence = Evidence(candidates, self.tagger.read(candidates.batch), self.lexicon)
        return feature_matrix(evidence, self.features)


@lru_cache(maxsize=8)
def _hashes(phrases: tuple[str, ...], language: Language) -> Hashes:
    return language.term_hashes(phrases)
