"""The network in NumPy: residual dilated convolutions, then one softmax for each thing that it was taught."""

from dataclasses import dataclass

import numpy as np

from keyconcept.arrays import Arrays, Floats, Ints, reduce_ranges
from keyconcept.models.exact import round_to_grid
from keyconcept.models.fast.convolution import add_residual, residual_layer, winograd_weights
from keyconcept.models.shapes import shapes
from keyconcept.models.tags import BEGIN, END, INSIDE, SINGLE, TAG_COUNT
from keyconcept.models.word_table import WordTable
from keyconcept.text.batch import GAP, PADDING, TokenBatch

WORD_CLASSES = ("other", "noun", "name", "adjective", "participle", "verb")
ENTITY_KINDS = ("none", "person", "place", "amount")
# Tokens in one pass: few enough to stay in the processor's cache.
_WINDOW = 600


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
        self._later_layers = list(map(winograd_weights, self._weights["layers"][1:]))

    def read(self, batch: TokenBatch) -> TaggerOutput:
        vectors, form_shapes = self.table.vectors(batch.forms), shapes(batch.forms)
        mean_meaning = vectors.meaning / vectors.piece_count.astype(np.float32)[:, None]
        inputs = np.hstack([vectors.mean_syntax, vectors.last_syntax, mean_meaning, form_shapes])
        embedded = round_to_grid(round_to_grid(inputs) @ self._weights["input"] + self._weights["input_bias"])
        embedded[PADDING] = 0

        # The first layer sees single words, so its products are made once for each form and then looked up.
        taps = embedded @ self._weights["layers"][0]
        taps[1] += self._weights["layer_biases"][0]

        heads, reach = self.shape.heads, sum(self.shape.dilations)
        tags = np.empty((TAG_COUNT, len(batch), len(heads)), np.float32)
        word_class = np.empty((len(batch), len(WORD_CLASSES)), np.float32)
        entity_kind = np.empty((len(batch), len(ENTITY_KINDS)), np.float32)
        form_id = np.pad(batch.form_id, (reach, 3 * reach), constant_values=PADDING)
        for begin in range(0, len(batch), _WINDOW):
            size = min(_WINDOW, len(batch) - begin)
            # A layer pairs its states up and drops the odd ones, so the window has tokens to spare at its end.
            states = self._convolve(embedded, taps, form_id[begin : begin + size + 4 * reach])
            # Outputs by row, so that each softmax adds whole rows.
            logits = self._weights["output"].T @ states[:size].T + self._weights["output_bias"][:, None]
            class_row = len(heads) * TAG_COUNT
            kind_row, tokens = class_row + len(WORD_CLASSES), slice(begin, begin + size)
            tag_logits = logits[:class_row].reshape(len(heads), TAG_COUNT, -1).swapaxes(0, 1)
            tags[:, tokens] = _softmax(tag_logits).swapaxes(1, 2)
            word_class[tokens] = _softmax(logits[class_row:kind_row]).T
            entity_kind[tokens] = _softmax(logits[kind_row:]).T
        return TaggerOutput(heads, tags, word_class, entity_kind, vectors.meaning, form_shapes)

    def _convolve(self, embedded: Floats, taps: Floats, window: Ints) -> Floats:
        """The last layer's states for a window of form numbers. Each layer uses up tokens at both ends as context."""
        step, *later_steps = self.shape.dilations
        left, centre, right = window[: -2 * step], window[step:-step], window[2 * step :]
        update = taps[0].take(left, axis=0)
        update += taps[1].take(centre, axis=0)
        update += taps[2].take(right, axis=0)
        states, is_padding = add_residual(update, embedded.take(centre, axis=0)), centre == PADDING
        round_to_grid(states)[is_padding] = 0
        for weights, bias, step in zip(self._later_layers, self._weights["layer_biases"][1:], later_steps, strict=True):
            paired = len(states) - len(states) % (2 * step)
            states, is_padding = residual_layer(states[:paired], weights, bias, step), is_padding[step : paired - step]
            round_to_grid(states)[is_padding] = 0
        return states


def _softmax(logits: Floats) -> Floats:
    """Over the first axis."""
    odds = np.exp(logits - logits.max(axis=0))
    return odds / sum(odds)
