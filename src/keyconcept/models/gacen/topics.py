"""A fitted LDA topic model as arrays, with inference that gives the same answer every time."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from keyconcept.arrays import Floats, Hashes, Ints, locate

_ITERATIONS = 20


@dataclass(frozen=True)
class Topics:
    words: Hashes  # sorted
    log_weights: Floats  # word × topic: the expected log-probability of the word in the topic

    @property
    def count(self) -> int:
        return self.log_weights.shape[1]

    @cached_property
    def _word_topics(self) -> Floats:
        logs = self.log_weights.astype(np.float32)
        odds = np.exp(logs - logs.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def of_words(self, hashes: Hashes) -> Floats:
        """Each word's distribution over the topics. An unknown word gets zeros."""
        rows, known = locate(self.words, hashes)
        found = np.zeros((len(hashes), self.count), np.float32)
        found[known] = self._word_topics[rows[known]]
        return found

    def of_document(self, hashes: Hashes) -> Floats:
        """Variational inference from an even start, where gensim's starts at random."""
        distinct, counts = np.unique(hashes, return_counts=True)
        weights, prior = self.of_words(distinct).astype(np.float64), 1 / self.count
        belief = np.ones(self.count)
        for _ in range(_ITERATIONS):
            odds = np.exp(_digamma(belief))
            belief = prior + odds * ((counts / (weights @ odds + 1e-100)) @ weights)
        return (belief / belief.sum()).astype(np.float32)


@dataclass(frozen=True)
class TopicPrior:
    """Liu et al.'s Topical PageRank. PageRank is linear in its prior, so one run can stand for one for each topic."""

    topics: Topics

    def __call__(self, hashes: Hashes, word: Ints, position: Ints) -> Floats:
        shares = self.topics.of_words(hashes).astype(np.float64)
        shares[~shares.any(axis=1)] = self.topics.of_document(hashes[word])  # an unknown word is on the document's
        return shares / (shares.sum(axis=0) + 1e-30) @ self.topics.of_document(hashes[word])


def _digamma(x: Floats) -> Floats:
    """Three steps of the recurrence, then the asymptotic series. SciPy is too large a dependency for this."""
    y = x + 3
    return np.log(y) - 1 / (2 * y) - 1 / (12 * y**2) + 1 / (120 * y**4) - 1 / x - 1 / (x + 1) - 1 / (x + 2)
