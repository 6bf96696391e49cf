"""Rank the candidates of a `fast` model by a blend of its scores and the network's."""

from dataclasses import dataclass

import numpy as np

from keyconcept.arrays import Floats, Ints, sigmoid
from keyconcept.batch_mode import batch_mode
from keyconcept.models.accurate.inputs import network_input, shortlists
from keyconcept.models.accurate.network import Network
from keyconcept.models.accurate.vectors import document_vector
from keyconcept.models.fast.ranker import LearnedRanker
from keyconcept.records import Document
from keyconcept.stages.detect import Detection
from keyconcept.stages.group import Candidates

_LEAST_PROBABILITY = 1e-6
# What a candidate keeps of its `fast` score if the network has not read it: only weak ones go unread.
_UNREAD_SHARE = 0.5


@dataclass(frozen=True)
class Blend:
    """The weight of each logit in the final one."""

    key: float
    accepted: float
    fast: float
    bias: float


@dataclass(frozen=True)
class AccurateRanker:
    fast: LearnedRanker
    network: Network
    blend: Blend
    # Of a longer text, the network reads the opening and the windows where the best candidates are.
    most_windows: int

    def score(self, candidates: Candidates, detection: Detection) -> Floats:
        prior, blend = self.fast.score(candidates, detection).astype(np.float64), self.blend
        read, logits = self.read(candidates, prior)
        probability = np.clip(prior[read], _LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)
        fast_logit = np.log(probability / (1 - probability))
        scores = _UNREAD_SHARE * prior
        scores[read] = sigmoid(
            blend.key * logits[:, 0] + blend.accepted * logits[:, 1] + blend.fast * fast_logit + blend.bias
        )
        return scores

    def read(self, candidates: Candidates, prior: Floats) -> tuple[Ints, Floats]:
        """The candidates that the network has read, and its two logits for each."""
        numbers: list[Ints] = [np.zeros(0, np.int64)]
        logits = [np.zeros((0, 2), np.float32)]
        with batch_mode():
            for shortlist in shortlists(candidates, prior):
                given = network_input(shortlist, self.network.encoder.tokenizer, self.most_windows)
                if len(given.read):
                    numbers.append(shortlist.numbers[given.read])
                    logits.append(self.network(given))
        return np.concatenate(numbers), np.concatenate(logits)

    def encode(self, document: Document) -> Floats:
        with batch_mode():
            return document_vector(self.network.encoder, document)
