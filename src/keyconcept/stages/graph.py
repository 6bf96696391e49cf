"""TextRank, Topical PageRank and PositionRank: one biased PageRank over a document's words, with a prior each."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from keyconcept.arrays import Floats, Hashes, Ints, expand, reduce_ranges
from keyconcept.stages.detect import Detection
from keyconcept.stages.group import Candidates
from keyconcept.text import roles

DAMPING = 0.85
WINDOW = 10
_ITERATIONS = 40
# From a document's distinct words, each occurrence's word and each occurrence's position, to each word's weight.
Prior = Callable[[Hashes, Ints, Ints], Floats]


def even_prior(hashes: Hashes, word: Ints, position: Ints) -> Floats:
    """Mihalcea and Tarau's TextRank."""
    return np.ones(len(hashes))


def position_prior(hashes: Hashes, word: Ints, position: Ints) -> Floats:
    """Florescu and Caragea's PositionRank."""
    return np.bincount(word, 1 / (position + 1)).astype(np.float64)


def pagerank(source: Ints, target: Ints, prior: Floats) -> Floats:
    """Repeated edges add up. A word without edges hands its score back to the prior."""
    prior = prior / prior.sum()
    degree, score = np.bincount(source, minlength=len(prior)), prior
    for _ in range(_ITERATIONS):
        passed = np.bincount(target, (score / np.maximum(degree, 1))[source], len(prior))
        score = DAMPING * passed + (1 - DAMPING * passed.sum()) * prior
    return score


@dataclass(frozen=True)
class GraphRanker:
    prior: Prior
    threshold: float

    def score(self, candidates: Candidates, detection: Detection) -> Floats:
        """The sum of a candidate's words' scores, as a share of the document's best."""
        batch, mentions, accepted = candidates.batch, candidates.mentions, candidates.accepted(self.threshold)
        counted = np.repeat(accepted, candidates.counts)
        tokens = np.unique(expand(mentions.start[counted], mentions.stop[counted]))
        tokens = tokens[batch.has_role(roles.STARTS)[tokens]]
        token_scores = np.zeros(len(batch))
        for part in np.split(tokens, np.flatnonzero(np.diff(batch.document[tokens])) + 1):
            if len(part):
                position = part - batch.title_start[batch.document[part[0]]]
                token_scores[part] = self._word_scores(batch.form_hashes[batch.form_id[part]], position)
        sums = reduce_ranges(np.add, token_scores, *candidates.spelled_out) * accepted
        best = np.full(len(batch.documents), 1e-30)
        np.maximum.at(best, candidates.document, sums)
        return sums / best[candidates.document]

    def _word_scores(self, occurrences: Hashes, position: Ints) -> Floats:
        """Two words are linked each time they occur within `WINDOW` tokens."""
        hashes, word = np.unique(occurrences, return_inverse=True)
        pairs = [
            np.stack([word[:-step], word[step:]])[:, position[step:] - position[:-step] < WINDOW]
            for step in range(1, WINDOW)
        ]
        left, right = np.hstack([pair[:, pair[0] != pair[1]] for pair in pairs])
        return pagerank(np.append(left, right), np.append(right, left), self.prior(hashes, word, position))[word]
