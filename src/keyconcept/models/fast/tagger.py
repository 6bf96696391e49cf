"""The network in NumPy: residual dilated convolutions, then one softmax for each thing that it was taught."""

from dataclasses import dataclass

import numpy as np

from keyconcept.arrays import Arrays, Floats, Ints, reduce_ranges
from keyconcept.models.exact import snap
from keyconcept.models.shapes import shapes
from keyconcept.models.tags import BEGIN, END, INSIDE, SINGLE, TAG_COUNT
from keyconcept.models.word_table import WordTable
from keyconcept.text.batch import PADDING, TokenBatch

# Each head marks one kind of span.
HEADS = ("term", "index_term", "keyword", "link", "noun_phrase", "title", "defined")
WORD_CLASSES = ("other", "noun", "name", "adjective", "participle", "verb")
ENTITY_KINDS = ("none", "person", "place", "amount")
OUTPUT_SIZES = (TAG_COUNT,) * len(HEADS) + (len(WORD_CLASSES), len(ENTITY_KINDS))
DILATIONS = (1, 2, 4, 1, 1)
REACH = sum(DILATIONS)

# Tokens in one pass: few enough to stay in the processor's cache.
_WINDOW = 1024


@dataclass(frozen=True)
class Reading:
    """The tagger's view of a batch."""

    tags: Floats  # tag × token × head, as probabilities
    word_class: Floats  # token × class
    entity_kind: Floats  # token × kind
    meaning: Floats  # form × width
    shapes: Floats  # form × flag

    def span_probabilities(self, start: Ints, stop: Ints) -> Floats:
        """For each span and head, the probability that every token has the tag that the span would give it."""
        length = stop - start
        chance = self.tags[BEGIN][start] * self.tags[END][stop - 1]
        single, long = np.flatnonzero(length == 1), np.flatnonzero(length > 2)
        chance[single] = self.tags[SINGLE][start[single]]
        chance[long] *= reduce_ranges(np.multiply, self.tags[INSIDE], start[long] + 1, stop[long] - 1)
        return chance


class Tagger:
    def __init__(self, table: WordTable, arrays: Arrays) -> None:
        self.table = table
        self.arrays = arrays
        self._weights = {name: array.astype(np.float32) for name, array in arrays.items()}

    def read(self, batch: TokenBatch) -> Reading:
        if self not in batch.memo:
            batch.memo[self] = self._read(batch)
        return batch.memo[self]

    def _read(self, batch: TokenBatch) -> Reading:
        vectors, form_shapes = self.table.vectors(batch.forms), shapes(batch.forms)
        mean_meaning = vectors.meaning / vectors.piece_count.astype(np.float32)[:, None]
        inputs = np.hstack([vectors.mean_syntax, vectors.last_syntax, mean_meaning, form_shapes])
        embedded = snap(snap(inputs) @ self._weights["input"] + self._weights["input_bias"])
        embedded[PADDING] = 0

        tags = np.empty((TAG_COUNT, len(batch), len(HEADS)), np.float32)
        word_class, entity_kind = (np.empty((len(batch), size), np.float32) for size in OUTPUT_SIZES[-2:])
        form_id = np.pad(batch.form_id, REACH, constant_values=PADDING)
        for begin in range(0, len(batch), _WINDOW):
            window = form_id[begin : begin + _WINDOW + 2 * REACH]
            # Outputs by row, so that each softmax adds whole rows.
            logits = np.ascontiguousarray(self._convolve(embedded[window], window == PADDING).T)
            heads, classes, kinds = np.split(logits, np.cumsum(OUTPUT_SIZES)[-3:-1])
            tokens = slice(begin, begin + _WINDOW)
            tags[:, tokens] = _softmax(heads.reshape(len(HEADS), TAG_COUNT, -1).swapaxes(0, 1)).swapaxes(1, 2)
            word_class[tokens], entity_kind[tokens] = _softmax(classes).T, _softmax(kinds).T
        return Reading(tags, word_class, entity_kind, vectors.meaning, form_shapes)

    def _convolve(self, states: Floats, is_padding: np.ndarray) -> Floats:
        """Logits for all but the first and last `REACH` tokens, which are only context."""
        weights = self._weights
        for (left, centre, right), bias, step in zip(
            weights["layers"], weights["layer_biases"], DILATIONS, strict=True
        ):
            update = states[: -2 * step] @ left
            update += states[step:-step] @ centre
            update += states[2 * step :] @ right
            update += bias
            np.maximum(update, 0, out=update)
            update += states[step:-step]
            states, is_padding = snap(update), is_padding[step:-step]
            states[is_padding] = 0
        return states @ weights["output"] + weights["output_bias"]


def _softmax(logits: Floats) -> Floats:
    """Over the first axis."""
    odds = np.exp(logits - logits.max(axis=0))
    return odds / sum(odds)
