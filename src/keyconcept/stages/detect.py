"""The detect stage: which of a batch's phrases may name a concept."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from keyconcept.arrays import Floats, Ints, locate
from keyconcept.errors import ModelError
from keyconcept.records import Explanation
from keyconcept.text.batch import TokenBatch

# The score of a phrase that a model knows to be a concept. Its guesses stay below this.
CERTAIN = 1.0


@dataclass(frozen=True)
class Spans:
    """Scored mentions, as ranges of a batch's tokens. They may overlap."""

    start: Ints
    stop: Ints
    score: Floats


@dataclass(frozen=True)
class Detection(Spans):
    """What a detector found. A model's own subclass also carries what it learned on the way, for the later stages."""

    def wholeness(self, start: int, stop: int) -> float:
        """How likely a span is to be a whole phrase, and not a part of a longer one."""
        return 1.0

    def explain(self, start: int, stop: int) -> Explanation | None:
        """Why a span of a body got its score, if the model can say."""
        return None


class Detector(Protocol):
    @property
    def threshold(self) -> float:
        """The score from which a mention is accepted. Weaker ones may still be ranked as tags."""

    def detect(self, batch: TokenBatch) -> Detection:
        """Some of `batch.phrases`, each with a finite score of 0 or more."""

    def score_spans(self, batch: TokenBatch, start: Ints, stop: Ints) -> Floats:
        """A score in [0, 1] for any spans of at most `LONGEST_PHRASE` tokens."""


def phrase_rows(batch: TokenBatch, detected: Spans) -> Ints:
    """The row of `batch.phrases` for each detected span. Raises an error if the detector broke its contract."""
    start, stop, score = detected.start, detected.stop, detected.score
    if not len(start) == len(stop) == len(score) or not (np.isfinite(score) & (score >= 0)).all():
        raise ModelError("the detector must give each span one finite score of 0 or more")
    phrases = batch.phrases
    rows, is_phrase = locate(batch.span_identity(phrases.start, phrases.stop), batch.span_identity(start, stop))
    if not (is_phrase := is_phrase & (start >= 0) & (stop <= len(batch))).all():
        first, last = int(start[~is_phrase][0]), int(stop[~is_phrase][0])
        raise ModelError(
            f"the detector gave the tokens {first} to {last} ({' '.join(batch.span_forms(first, last))!r}), "
            "which are not among the batch's phrases"
        )
    return rows
