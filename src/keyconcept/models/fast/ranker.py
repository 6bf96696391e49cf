"""The learned ranker: one hidden layer over the features."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from keyconcept.arrays import Arrays, Bools, Floats, Hashes, locate
from keyconcept.models.fast.detector import FastDetection
from keyconcept.models.fast.features import VERSION_1_FEATURES, FeatureInputs, feature_matrix
from keyconcept.models.fast.lexicon import Lexicon
from keyconcept.models.fast.tagger import Tagger
from keyconcept.models.perceptron import Perceptron
from keyconcept.stages.detect import Detection
from keyconcept.stages.group import Candidates
from keyconcept.text.language import Language
from keyconcept.text.tokens import BREAK

# A stock heading, such as `Prerequisites`, parts a text and does not say what it is about. The ranker learned from
# excerpts, where a heading mostly names the subject, so such a phrase keeps only this share of its score.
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
            scores[_is_stock_heading(candidates, stock)] *= _STOCK_HEADING_KEEPS
        return scores

    @cached_property
    def _network(self) -> Perceptron:
        return Perceptron(self.arrays)

    def feature_rows(self, candidates: Candidates, detection: Detection) -> Floats:
        """If another model detected the candidates, this one's tagger reads the batch now."""
        if isinstance(detection, FastDetection) and detection.tagger is self.tagger:
            inputs = FeatureInputs(candidates, detection.tagged, self.lexicon, detection.in_references)
        else:
            inputs = FeatureInputs(candidates, self.tagger.read(candidates.batch), self.lexicon)
        return feature_matrix(inputs, self.features)


@lru_cache(maxsize=8)
def _hashes(phrases: tuple[str, ...], language: Language) -> Hashes:
    return language.term_hashes(phrases)


def _is_stock_heading(candidates: Candidates, stock: Hashes) -> Bools:
    """Whether each is among the sorted `stock`, stands somewhere as a block of its own, and is not in the title."""
    is_stock = locate(stock, candidates.hashes)[1]
    if not is_stock.any():
        return is_stock
    batch, start, stop = candidates.batch, candidates.mentions.start, candidates.mentions.stop
    opens_block = batch.is_any_of([BREAK, "", "#"])[start - 1]
    stands_alone = candidates.reduce(np.logical_or, opens_block & batch.is_any_of([BREAK, "", ":"])[stop])
    return is_stock & stands_alone & ~batch.in_title[start[candidates.bounds[:-1]]]
