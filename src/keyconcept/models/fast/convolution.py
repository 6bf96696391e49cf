"""The tagger's residual layers. The outputs are those of the plain convolution, bit for bit, for less work:

- Winograd's F(2,3) gives two outputs of a three-tap filter for four matrix products, not six. Its halves are exact.
- States carry `ROUNDER` on top of their value, so that adding an update to one also rounds it to the grid.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from keyconcept.arrays import Arrays, Floats, Ints
from keyconcept.models.exact import ROUNDER, round_to_grid
from keyconcept.text.batch import PADDING

# Few enough for a pass to stay in the processor's cache.
_TOKENS_PER_PASS = 1024
_WINDOW = 8000  # the most tokens whose states are held at once
ENCODER_WEIGHTS = ("input", "input_bias", "layers", "layer_biases")


class Layer(NamedTuple):
    weights: Floats  # the four matrices of `winograd_weights`
    bias: Floats
    dilation: int


class FirstLayer(NamedTuple):
    """It sees single words, so its products are made once for each form and then looked up."""

    embedded: Floats  # form × width, with `ROUNDER`
    taps: Floats  # tap × form × width, with the bias in one of them
    dilation: int


class Encoder:
    """From a row of inputs for each form to a state for each token."""

    def __init__(self, arrays: Arrays, dilations: Sequence[int]) -> None:
        self._weights = {name: arrays[name].astype(np.float32) for name in ENCODER_WEIGHTS}
        self._first_dilation, taps, biases = dilations[0], self._weights["layers"], self._weights["layer_biases"]
        self._layers = list(map(Layer, map(winograd_weights, taps[1:]), biases[1:], dilations[1:]))

    def windows(self, inputs: Floats, form_id: Ints) -> Iterator[tuple[slice, Floats]]:
        """Some tokens at a time, with their states."""
        embedded = round_to_grid(round_to_grid(inputs) @ self._weights["input"] + self._weights["input_bias"])
        embedded[PADDING] = 0
        taps = embedded @ self._weights["layers"][0]
        taps[1] += self._weights["layer_biases"][0]
        embedded += ROUNDER
        first = FirstLayer(embedded, taps, self._first_dilation)
        for start, stop in pairwise(np.linspace(0, len(form_id), len(form_id) // _WINDOW + 2).astype(int).tolist()):
            yield slice(start, stop), last_states(form_id, start, stop, first, self._layers)


def winograd_weights(taps: Floats) -> Floats:
    left, centre, right = taps
    return np.stack([left, (left + centre + right) / 2, (left - centre + right) / 2, right])


def last_states(form_id: Ints, start: int, stop: int, first: FirstLayer, layers: list[Layer]) -> Floats:
    """Token × width, for the tokens from `start` to `stop`."""
    reach = first.dilation + sum(layer.dilation for layer in layers)
    # Each layer uses up context at both ends, and may drop some more tokens at the end to pair the others up.
    forms = form_id.take(np.arange(start - reach, stop + 3 * reach), mode="clip")  # a batch has padding at its ends
    states, is_padding = _first_layer(forms, first), forms[first.dilation :] == PADDING
    states[is_padding[: len(states)]] = ROUNDER
    for layer in layers:
        states, is_padding = _residual_layer(states, layer), is_padding[layer.dilation :]
        states[is_padding[: len(states)]] = ROUNDER
    states -= ROUNDER
    return states[: stop - start]


def _first_layer(forms: Ints, layer: FirstLayer) -> Floats:
    step = layer.dilation
    left, centre, right = forms[: -2 * step], forms[step:-step], forms[2 * step :]
    states = np.empty((len(centre), layer.embedded.shape[1]), np.float32)
    for begin in range(0, len(states), _TOKENS_PER_PASS):
        part = slice(begin, begin + _TOKENS_PER_PASS)
        update = layer.taps[0].take(left[part], axis=0)
        update += layer.taps[1].take(centre[part], axis=0)
        update += layer.taps[2].take(right[part], axis=0)
        states[part] = _add_rectified(update, layer.embedded.take(centre[part], axis=0))
    return states


def _residual_layer(states: Floats, layer: Layer) -> Floats:
    """Overwrites `states`, which is faster than filling new memory."""
    width, dilation = states.shape[1], layer.dilation
    pairs = states[: len(states) - len(states) % (2 * dilation)].reshape(-1, 2, dilation, width)
    size = min(_TOKENS_PER_PASS // (2 * dilation), len(pairs) - 1)
    # NumPy is much faster on unbroken arrays of one shape than on strided or broadcast ones.
    bias = np.tile(layer.bias, (size, dilation, 1))
    mixed_space, product_space = np.empty((2, 4, *bias.shape), np.float32)
    for begin in range(0, len(pairs) - 1, size):
        block = pairs[begin : begin + size + 1]
        even, odd = block.swapaxes(0, 1).copy()
        first, second, third, fourth = even[:-1], odd[:-1], even[1:], odd[1:]
        mixed, products = mixed_space[:, : len(first)], product_space[:, : len(first)]
        np.subtract(first, third, out=mixed[0])
        np.subtract(second, 2 * ROUNDER, out=mixed[1])
        mixed[1] += third
        np.subtract(third, second, out=mixed[2])
        np.subtract(fourth, second, out=mixed[3])
        np.matmul(mixed.reshape(4, -1, width), layer.weights, out=products.reshape(4, -1, width))
        early, shared, opposed, late = products
        shared += bias[: len(first)]
        early += opposed
        early += shared
        late -= opposed
        late += shared
        block[:-1, 0], block[:-1, 1] = _add_rectified(early, second), _add_rectified(late, third)
    return pairs[:-1].reshape(-1, width)


def _add_rectified(update: Floats, states: Floats) -> Floats:
    """`states + max(update, 0)`, in the place of `update`."""
    update += states
    return np.maximum(update, states, out=update)
