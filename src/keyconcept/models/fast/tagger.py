"""The network in NumPy: residual dilated convolutions, then one softmax for each thing that it was taught."""

from dataclasses import dataclass

import numpy as np

from keyconcept.arrays import Arrays, Floats, Ints, reduce_ranges
from keyconcept.models.fast.convolution import Encoder
from keyconcept.models.shapes import shapes
from keyconcept.models.tags import BEGIN, END, INSIDE, SINGLE, TAG_COUNT
from keyconcept.models.word_table import WordTable
from keyconcept.text.batch import GAP, TokenBatch

WORD_CLASSES = ("other", "noun", "name", "adjective", "participle", "verb")
ENTITY_KINDS = ("none", "person", "place", "amount")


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
        self._encoder = Encoder(arrays, dilations)
        # One row for each output, with the heads' rows in the order of their tags, so that a softmax adds whole rows.
        tag_rows = np.arange(len(self.shape.heads) * TAG_COUNT).reshape(-1, TAG_COUNT).T.ravel()
        rows = np.append(tag_rows, np.arange(len(tag_rows), outputs))
        output, bias = (arrays[name].astype(np.float32) for name in ("output", "output_bias"))
        self._output, self._output_bias = output.T[rows], bias[rows, None]

    def read(self, batch: TokenBatch) -> TaggerOutput:
        vectors, form_shapes, heads = self.table.vectors(batch.forms), shapes(batch.forms), self.shape.heads
        mean_meaning = vectors.meaning / vectors.piece_count.astype(np.float32)[:, None]
        inputs = np.hstack([vectors.mean_syntax, vectors.last_syntax, mean_meaning, form_shapes])
        tags = np.empty((TAG_COUNT, len(batch), len(heads)), np.float32)
        word_class = np.empty((len(batch), len(WORD_CLASSES)), np.float32)
        entity_kind = np.empty((len(batch), len(ENTITY_KINDS)), np.float32)
        class_row = TAG_COUNT * len(heads)
        kind_row = class_row + len(WORD_CLASSES)
        for tokens, states in self._encoder.windows(inputs, batch.form_id):
            logits = self._output @ states.T
            logits += self._output_bias
            tags[:, tokens] = _softmax(logits[:class_row].reshape(TAG_COUNT, len(heads), -1)).swapaxes(1, 2)
            word_class[tokens] = _softmax(logits[class_row:kind_row]).T
            entity_kind[tokens] = _softmax(logits[kind_row:]).T
        return TaggerOutput(heads, tags, word_class, entity_kind, vectors.meaning, form_shapes)


def _softmax(logits: Floats) -> Floats:
    """Over the first axis, in place."""
    logits -= logits.max(axis=0)
    np.exp(logits, out=logits)
    logits /= sum(logits[1:], logits[0])
    return logits
