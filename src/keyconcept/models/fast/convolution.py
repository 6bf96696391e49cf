"""One residual layer of the tagger, at two thirds of the arithmetic.

Winograd's F(2,3) gives two outputs of a three-tap filter for four matrix products, not six. Its halves are exact
in binary, so the outputs are those of the plain convolution, bit for bit.
"""

import numpy as np

from keyconcept.arrays import Floats


def winograd_weights(taps: Floats) -> Floats:
    left, centre, right = taps
    return np.stack([left, (left + centre + right) / 2, (left - centre + right) / 2, right])


def residual_layer(states: Floats, weights: Floats, bias: Floats, dilation: int) -> Floats:
    """Gives `dilation` fewer states at each end. Their number must be a multiple of twice the dilation."""
    width = states.shape[1]
    blocks = states.reshape(-1, 2, dilation, width)
    first, second, third, fourth = blocks[:-1, 0], blocks[:-1, 1], blocks[1:, 0], blocks[1:, 1]
    mixed = np.empty((4, *first.shape), np.float32)
    np.subtract(first, third, out=mixed[0])
    np.add(second, third, out=mixed[1])
    np.subtract(third, second, out=mixed[2])
    np.subtract(fourth, second, out=mixed[3])
    early, shared, opposed, late = (mixed.reshape(4, -1, width) @ weights).reshape(mixed.shape)
    shared += bias
    early += opposed
    late -= opposed
    update = np.empty((len(first), 2, dilation, width), np.float32)
    np.add(early, shared, out=update[:, 0])
    np.add(late, shared, out=update[:, 1])
    return add_residual(update.reshape(-1, width), states[dilation:-dilation])


def add_residual(update: Floats, before: Floats) -> Floats:
    np.maximum(update, np.zeros(update.shape[1], np.float32), out=update)  # faster than against a scalar
    update += before
    return update
