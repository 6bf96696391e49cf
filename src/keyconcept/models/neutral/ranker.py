"""The learned ranker for languages other than English. None of its features depends on what a word means."""

from dataclasses import dataclass

import numpy as np

from keyconcept.arrays import Floats, reduce_ranges
from keyconcept.models.neutral.detector import NeutralDetection
from keyconcept.models.neutral.usage import FREQUENCY, IS_CONTENT, LETTERS, RARITY, Usage
from keyconcept.models.perceptron import Perceptron
from keyconcept.models.places import place_columns
from keyconcept.stages.detect import Detection
from keyconcept.stages.group import Candidates


@dataclass(frozen=True)
class NeutralRanker:
    network: Perceptron

    def score(self, candidates: Candidates, detection: Detection) -> Floats:
        assert isinstance(detection, NeutralDetection)  # no other model borrows this ranker
        return self.network(neutral_features(candidates, detection.usage))


def neutral_features(candidates: Candidates, usage: Usage) -> Floats:
    batch, (start, stop), confidence = candidates.batch, candidates.spelled_out, candidates.mentions.score
    tokens, first = usage.tokens, usage.first[usage.word]
    is_content = tokens[:, IS_CONTENT]
    size = np.maximum(reduce_ranges(np.add, is_content, start, stop), 1)
    weights = np.column_stack([tokens[:, FREQUENCY], tokens[:, RARITY], tokens[:, FREQUENCY] * tokens[:, RARITY]])
    place = np.log(np.maximum(first - batch.body_start[batch.document], 0) + 5)
    of_words = np.column_stack([tokens[:, 1:], weights[:, 2], batch.in_title[first], place]) * is_content[:, None]
    total = candidates.reduce(np.add, confidence)
    columns = [
        *place_columns(candidates),
        np.minimum(size, 4)[:, None] == np.arange(1, 5),
        np.log1p(reduce_ranges(np.add, np.exp(tokens[:, LETTERS]) * is_content, start, stop)),
        np.sqrt(candidates.reduce(np.maximum, confidence)),
        np.sqrt(total / candidates.counts),
        np.log1p(total),
        # Function words are left out: English puts few inside its terms, and French many.
        reduce_ranges(np.add, of_words, start, stop) / size[:, None],
        reduce_ranges(np.maximum, weights, start, stop),
        reduce_ranges(np.minimum, np.where(is_content[:, None], weights, 50), start, stop).clip(max=20),
    ]
    return np.column_stack(columns).astype(np.float32)
