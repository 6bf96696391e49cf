"""A small network that reads the words around a mention, and nothing of its type or of the rest of the document."""

from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np

from keyconcept.arrays import Arrays, Floats, Ints
from keyconcept.models.books.prose import Prose
from keyconcept.models.fast.tagger import WORD_CLASSES, TaggerOutput
from keyconcept.models.perceptron import Perceptron
from keyconcept.text import roles

# What it predicts: that an author would mark the term here, that the sentence defines it, and that a pattern fits.
OUTPUTS = ("marked", "defines", "patterned")
HEADS = ("term", "noun_phrase", "defined", "link", "index_term", "keyword")
# The words that it reads one by one, to each side of the mention. Those further off, up to `FAR`, are summed.
BEFORE, AFTER, FAR = 4, 6, 24
# The numbers of tokens that are not among its words. After these come one for each word class, and then the words.
OUTSIDE, INLINE, SIGN, FIRST_CLASS = range(4)
FIRST_WORD = FIRST_CLASS + len(WORD_CLASSES)
# Word vectors are whole multiples of one over this, so that sums of them are exact wherever a batch begins.
VECTOR_STEPS = 32
_ROWS_PER_PASS = 4096


class Surroundings(NamedTuple):
    """For each mention, ranges of tokens: its sentence, and itself with any quotation marks."""

    first: Ints
    start: Ints
    stop: Ints
    last: Ints

    def near_tokens(self) -> tuple[Ints, np.ndarray]:
        """The neighbours and the ends of the sentence, and whether each is in the sentence."""
        before, after = self.start[:, None] - np.arange(BEFORE, 0, -1), self.stop[:, None] + np.arange(AFTER)
        tokens = np.column_stack([before, after, self.first, self.last - 1])
        is_inside = (tokens >= self.first[:, None]) & (tokens < self.last[:, None])
        is_inside &= (tokens < self.start[:, None]) | (tokens >= self.stop[:, None])
        return tokens * is_inside, is_inside

    def sides(self) -> list[tuple[Ints, Ints]]:
        return [
            (np.maximum(self.first, self.start - FAR), self.start),
            (self.stop, np.minimum(self.last, self.stop + FAR)),
        ]


def surroundings(prose: Prose, start: Ints, stop: Ints) -> Surroundings:
    is_quoted = prose.is_quoted(start, stop)
    start, stop = start - is_quoted, stop + (is_quoted & ~prose.batch.is_any_of(",.")[stop])
    first, last = prose.sentences(start, stop)
    return Surroundings(first, start, stop, last)


def word_numbers(prose: Prose, tagged: TaggerOutput, words: dict[str, int]) -> Ints:
    """For each token. A rare word is known only by its class."""
    batch = prose.batch
    numbers = np.fromiter(map(words.get, batch.lower_forms, repeat(OUTSIDE)), np.int64, len(batch.forms))[batch.form_id]
    by_class = np.where(batch.has_role(roles.WORD), FIRST_CLASS + tagged.word_class.argmax(axis=1), SIGN)
    return np.where(prose.is_inline, INLINE, np.where(numbers == OUTSIDE, by_class, numbers))


def phrase_columns(tagged: TaggerOutput, start: Ints, stop: Ints) -> Floats:
    """What the tagger makes of each span: by `HEADS`, then the class of its last word, then the kind of name it is."""
    probabilities = tagged.span_probabilities(start, stop)[:, [tagged.heads.index(head) for head in HEADS]]
    return np.hstack([np.sqrt(probabilities), tagged.word_class[stop - 1], tagged.entity_kind[stop - 1, 1:]])


def length_columns(around: Surroundings) -> Floats:
    lengths = np.column_stack([around.start - around.first, around.stop - around.start, around.last - around.stop])
    return np.log1p(np.minimum(lengths, 2 * FAR), dtype=np.float32)


def numbered(words: Sequence[str]) -> dict[str, int]:
    return {word: number for number, word in enumerate(words, FIRST_WORD)}


class ContextNetwork:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self._words = numbered(arrays["words"].tobytes().decode().split("\n"))
        self._vectors = arrays["vectors"].astype(np.int32)
        self._network = Perceptron({name: array for name, array in arrays.items() if name not in ("words", "vectors")})

    def __call__(self, prose: Prose, tagged: TaggerOutput, around: Surroundings, phrases: Floats) -> Floats:
        """Mention × `OUTPUTS`. `phrases` are the mentions' `phrase_columns`."""
        numbers = word_numbers(prose, tagged, self._words)
        # Differences of these sums are right even where the sums overflow.
        running = np.cumsum(self._vectors.take(np.append(OUTSIDE, numbers), axis=0), axis=0, dtype=np.int32)
        vectors, outputs = self._vectors.astype(np.float32) / VECTOR_STEPS, []
        for begin in range(0, max(len(phrases), 1), _ROWS_PER_PASS):
            rows = slice(begin, begin + _ROWS_PER_PASS)
            part = Surroundings(*(column[rows] for column in around))
            tokens, is_inside = part.near_tokens()
            near = vectors.take(numbers[tokens] * is_inside, axis=0).reshape(-1, tokens.shape[1] * vectors.shape[1])
            far = [
                (running[stop] - running[start]) / (VECTOR_STEPS * np.sqrt(stop - start + 1))[:, None]
                for start, stop in part.sides()
            ]
            columns = np.hstack([near, *far, length_columns(part), phrases[rows]], dtype=np.float32)
            outputs.append(self._network(columns))
        return np.concatenate(outputs)
