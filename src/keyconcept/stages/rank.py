"""The rank stage: how good a tag each candidate is. `tfidf.py` and `graph.py` hold the classic rankers."""

from typing import Protocol, runtime_checkable

import numpy as np

from keyconcept.arrays import Floats
from keyconcept.errors import ModelError
from keyconcept.records import Document
from keyconcept.stages.detect import Detection
from keyconcept.stages.group import Candidates

# Chosen on dev files, for title precision and F1@10 together.
_TITLE_BONUS, _COUNT_DAMPING = 2, 0.6
_HALF_PROMINENT = 0.5
_ROUNDING_ERROR = 1e-5


class Ranker(Protocol):
    def score(self, candidates: Candidates, detection: Detection) -> Floats:
        """A score in [0, 1] for each candidate, higher for a better tag. `detection` may be any detector's."""


@runtime_checkable
class EncodingRanker(Ranker, Protocol):
    def encode(self, document: Document) -> Floats:
        """A vector of length 1 for what the document means."""


def checked_scores(ranker: Ranker, candidates: Candidates, detection: Detection) -> Floats:
    if not len(candidates):
        return np.zeros(0, np.float32)
    scores = ranker.score(candidates, detection)
    if scores.shape != (len(candidates),) or not ((scores >= 0) & (scores <= 1 + _ROUNDING_ERROR)).all():
        raise ModelError(f"{type(ranker).__name__} must give each of {len(candidates)} candidates a score from 0 to 1")
    return scores


def prominence(candidates: Candidates) -> Floats:
    """Favours what is frequent, in the title or early, and phrases over single words."""
    batch, (start, stop) = candidates.batch, candidates.spelled_out
    first = candidates.mentions.start[candidates.bounds[:-1]]
    place = np.maximum(first - batch.body_start[candidates.document], 0)
    count = (candidates.counts + _TITLE_BONUS * batch.in_title[first]) ** _COUNT_DAMPING
    return count * np.minimum(stop - start, 2) / np.log(place + 10)


class ConfidenceRanker:
    """For a detector whose scores already say what the user wants."""

    def score(self, candidates: Candidates, detection: Detection) -> Floats:
        """The best mention's score, lowered for a concept that is rare or comes late."""
        weight = prominence(candidates)
        return candidates.confidence * weight / (weight + _HALF_PROMINENT)
