"""What a `fast` model makes of each token, as hints for a `gacen` model."""

from dataclasses import dataclass

import numpy as np

from keyconcept.arrays import Floats
from keyconcept.models.fast.detector import FastDetector
from keyconcept.models.fast.tagger import HEADS
from keyconcept.models.gacen.hints import by_place
from keyconcept.ranking.grouping import group
from keyconcept.ranking.learned import LearnedRanker
from keyconcept.text.batch import TokenBatch

_NOUN_PHRASE = HEADS.index("noun_phrase")
_SPAN_VALUES = 5


@dataclass(frozen=True)
class FastOpinion:
    detector: FastDetector
    ranker: LearnedRanker

    def __call__(self, batch: TokenBatch) -> Floats:
        reading, lexicon = self.detector.tagger.read(batch), self.ranker.lexicon
        articles, in_lower_case = lexicon.words.lookup(batch.form_hashes[0])[batch.form_id].T
        words = np.stack([2 - np.log1p(articles) / 4, (in_lower_case + 0.5) / (articles + 1)], axis=1)
        candidates = group(batch, self.detector.detect(batch))
        start, stop = candidates.mentions.start, candidates.mentions.stop
        values = np.zeros((0, _SPAN_VALUES))
        if len(candidates):
            owner = np.repeat(np.arange(len(candidates)), candidates.counts)
            score = 2 * np.sqrt(self.ranker.score(candidates))[owner]
            is_whole = reading.span_probabilities(start, stop)[:, _NOUN_PHRASE]
            is_first = np.diff(owner * 2 + ~batch.in_title[start], prepend=-1) != 0
            facts = [
                score,
                is_first,
                np.log(candidates.counts)[owner],
                lexicon.titles.contains(candidates.hashes)[owner],
            ]
            values = np.stack([score, *(is_whole * fact for fact in facts)], axis=1)
        spans = by_place(len(batch), start, stop, values)
        batch.memo.clear()
        return np.hstack([*reading.tags[1:], reading.word_class, reading.entity_kind, words, spans])
