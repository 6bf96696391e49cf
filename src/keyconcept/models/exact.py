"""Matrix products without rounding error.

BLAS adds in an order that depends on a matrix's shape and on the threads, so a document's scores would depend on
its neighbours in the batch. With inputs and weights on coarse grids, every product and partial sum below 128 fits
a float32 exactly, and the order no longer matters.
"""

import numpy as np

from keyconcept.arrays import Floats

# Adding this leaves a float32 no bits finer than 1/64.
ROUNDER = np.float32(1.5 * 2**17)
_WEIGHT_STEPS = 1024


def round_to_grid(values: Floats) -> Floats:
    """Round a float32 array to the input grid, in place."""
    values += ROUNDER
    values -= ROUNDER
    return values


def stored_weights(weights: Floats) -> Floats:
    """Weights on their grid, which float16 holds without loss."""
    return (np.rint(weights * _WEIGHT_STEPS) / _WEIGHT_STEPS).astype(np.float16)
