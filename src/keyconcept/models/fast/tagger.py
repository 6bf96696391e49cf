"""The network in NumPy: residual dilated convolutions, then one softmax for each thing that it was taught."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from keyconcept.arrays import Arrays, Floats, Ints, reduce_ranges
from keyconcept.models.exact import ROUNDER, round_to_grid
from keyconcept.models.fast.convolution import FirstLayer, Layer, last_states, winograd_weights
from keyconcept.models.shapes import shapes
from keyconcept.models.tags import BEGIN, END, INSIDE, SINGLE, TAG_COUNT
from keyconcept.models.word_table import WordTable, WordVectors
from keyconcept.text.batch import GAP, PADDING, TokenBatch

WORD_CLASSES = ("other", "noun", "name", "adjective", "participle", "verb")
ENTITY_KINDS = ("none", "person", "place", "amount")
# The most tokens whose states are held at once.
_WINDOW = 3000


@dataclass(frozen=True)
class TaggerShape:
    """What a folder says of its tagger. The width is read off the weights. The defaults are those of version 1."""

    # Each head marks one kind of span.
    heads: tuple[str, ...] = ("term", "index_term", "keyword", "link", "noun_phrase", "title", "defined")
    # One for each layer: how far apart its three taps are.
    dilations: tuple[int, ...] = (1, 2, 4, 1, 1)

    @property
    def outputs(self) -> dict[str, int]:
        """The size of each softmax, in the order of the weights."""
        others = {"word_class": len(WORD_CLASSES), "entity_kind": len(ENTITY_KINDS)}
        return dict.fromkeys(self.heads, TAG_COUNT) | others


@dataclass(frozen=True)
class TaggerOutput:
    """What the tagger makes of a batch."""

    heads: tuple[str, ...]
    tags: Floats  # tag × token × head, as probabilities
    word_class: Floats  # token × class
    entity_kind: Floats  # token × kind
    meaning: Floats  # form × width
    shapes: Floats  # form × flag

    def span_probabilities(self, start: Ints, stop: Ints) -> Floats:
        """For each span and head, the probability that every token has the tag that the span would give it."""
        length = stop - start
        single, long = np.flatnonzero(length == 1), np.flatnonzero(length > 2)
        probabilities = self.tags[BEGIN].take(start, axis=0) * self.tags[END].take(stop - 1, axis=0)
        probabilities[single] = self.tags[SINGLE].take(start[single], axis=0)
        probabilities[long] *= reduce_ranges(np.multiply, self.tags[INSIDE], start[long] + 1, stop[long] - 1)
        return probabilities


class Tagger:
    def __init__(self, table: WordTable, arrays: Arrays, shape: TaggerShape | None = None) -> None:
        self.table, self.arrays, self.shape = table, arrays, shape or TaggerShape()
        dilations, outputs = self.shape.dilations, sum(self.shape.outputs.values())
        if len(dilations) != len(arrays["layers"]) or outputs != len(arrays["output_bias"]):
            raise ValueError(f"the weights are not those of {self.shape}")
        if not all(isinstance(dilation, int) and 0 < dilation <= GAP for dilation in dilations):
            raise ValueError(f"a dilation over {GAP} would read from one text into the next")
        self._weights = {name: array.astype(np.float32) for name, array in arrays.items()}
        weights, biases = self._weights["layers"], self._weights["layer_biases"]
        self._layers = list(map(Layer, map(winograd_weights, weights[1:]), biases[1:], dilations[1:]))
        # One row for each output, with the heads' rows in the order of their tags, so that a softmax adds whole rows.
        tag_rows = np.arange(len(self.shape.heads) * TAG_COUNT).reshape(-1, TAG_COUNT).T.ravel()
        rows = np.append(tag_rows, np.arange(len(tag_rows), outputs))
        self._output, self._output_bias = self._weights["output"].T[rows], self._weights["output_bias"][rows, None]

    def read(self, batch: TokenBatch) -> TaggerOutput:
        vectors, form_shapes, heads = self.table.vectors(batch.forms), shapes(batch.forms), self.shape.heads
        first = self._first_layer(vectors, form_shapes)
        tags = np.empty((TAG_COUNT, len(batch), len(heads)), np.float32)
        word_class = np.empty((len(batch), len(WORD_CLASSES)), np.float32)
        entity_kind = np.empty((len(batch), len(ENTITY_KINDS)), np.float32)
        class_row = TAG_COUNT * len(heads)
        kind_row = class_row + len(WORD_CLASSES)
        for start, stop in pairwise(np.linspace(0, len(batch), len(batch) // _WINDOW + 2).astype(int).tolist()):
            logits = self._output @ last_states(batch.form_id, start, stop, first, self._layers).T
            logits += self._output_bias
            tags[:, start:stop] = _softmax(logits[:class_row].reshape(TAG_COUNT, len(heads), -1)).swapaxes(1, 2)
            word_class[start:stop] = _softmax(logits[class_row:kind_row]).T
            entity_kind[start:stop] = _softmax(logits[kind_row:]).T
        return TaggerOutput(heads, tags, word_class, entity_kind, vectors.meaning, form_shapes)

    def _first_layer(self, vectors: WordVectors, form_shapes: Floats) -> FirstLayer:
        mean_meaning = vectors.meaning / vectors.piece_count.astype(np.float32)[:, None]
        inputs = np.hstack([vectors.mean_syntax, vectors.last_syntax, mean_meaning, form_shapes])
        embedded = round_to_grid(round_to_grid(inputs) @ self._weights["input"] + self._weights["input_bias"])
        embedded[PADDING] = 0
        taps = embedded @ self._weights["layers"][0]
        taps[1] += self._weights["layer_biases"][0]
        embedded += ROUNDER
        return FirstLayer(embedded, taps, self.shape.dilations[0])


def _softmax(logits: Floats) -> Floats:
    """Over the first axis, in place."""
    logits -= logits.max(axis=0)
    np.exp(logits, out=logits)
    logits /= sum(logits[1:], logits[0])
    return logits
