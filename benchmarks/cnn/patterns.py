"""The paper's baseline, part-of-speech patterns, and no filter at all: both as detectors."""

import re
from collections.abc import Callable

import numpy as np

from keyconcept.arrays import Floats, Ints
from keyconcept.stages.detect import Detection
from keyconcept.text.batch import TokenBatch

# The paper does not list its patterns. A: adjective, N: noun, P: preposition.
PATTERNS = {"adjectives and nouns": "[AN]*N", "with a preposition": "[AN]*(?:NP)?[AN]*N"}
_LETTERS = {"JJ": "A", "NN": "N", "IN": "P"}


class NoFilter:
    threshold = 0.5

    def score_spans(self, batch: TokenBatch, start: Ints, stop: Ints) -> Floats:
        return np.ones(len(start), np.float32)

    def detect(self, batch: TokenBatch) -> Detection:
        start, stop, _ = batch.phrases
        accepted = self.score_spans(batch, start, stop) > 0
        return Detection(start[accepted], stop[accepted], np.ones(accepted.sum(), np.float32))


class PatternFilter(NoFilter):
    def __init__(self, pattern: str, word_classes: Callable[[str], tuple[Ints, np.ndarray]]) -> None:
        self._matches = re.compile(pattern).fullmatch
        self._word_classes = word_classes

    def score_spans(self, batch: TokenBatch, start: Ints, stop: Ints) -> Floats:
        letters = np.full(len(batch), ".")
        for index, document in enumerate(batch.documents):
            title = document.title, slice(batch.title_start[index], batch.title_stop[index])
            for text, tokens in (title, (document.text, slice(batch.body_start[index], batch.body_stop[index]))):
                offsets, classes = self._word_classes(text)
                letters[tokens] = classes[np.searchsorted(offsets, batch.end[tokens]) - 1]
        line = "".join(letters)
        spans = zip(start.tolist(), stop.tolist(), strict=True)
        return np.array([self._matches(line, *span) is not None for span in spans], np.float32)


def word_classes(nlp: Callable, text: str) -> tuple[Ints, np.ndarray]:
    """Where each of spaCy's tokens starts, and its letter."""
    doc = nlp(text)
    return np.array([token.idx for token in doc]), np.array([_LETTERS.get(token.tag_[:2], ".") for token in doc])
