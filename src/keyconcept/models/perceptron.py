"""A network of one hidden layer, from rows of features to scores in [0, 1]."""

import numpy as np

from keyconcept.arrays import Arrays, Floats, sigmoid
from keyconcept.errors import ModelError
from keyconcept.models.exact import round_to_grid

_FURTHEST_DEVIATION = 8
# Few enough for the hidden layer to stay in the processor's cache.
_ROWS_PER_PASS = 512


def standardize(rows: Floats, mean: Floats, deviation: Floats) -> Floats:
    rows = rows - mean
    rows /= deviation
    return round_to_grid(np.clip(rows, -_FURTHEST_DEVIATION, _FURTHEST_DEVIATION, out=rows))


class Perceptron:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self._weights = {name: array.astype(np.float32) for name, array in arrays.items()}

    def __call__(self, rows: Floats) -> Floats:
        if rows.shape[1] != (columns := len(self._weights["mean"])):
            raise ModelError(f"the model's features have {rows.shape[1]} columns, but its weights are for {columns}")
        passes = range(0, max(len(rows), 1), _ROWS_PER_PASS)
        return np.concatenate([self._scores(rows[first : first + _ROWS_PER_PASS]) for first in passes])

    def _scores(self, rows: Floats) -> Floats:
        weights = self._weights
        hidden = standardize(rows, weights["mean"], weights["deviation"]) @ weights["hidden"]
        hidden += weights["hidden_bias"]
        zeros = np.zeros_like(weights["hidden_bias"])  # faster to compare with than a scalar
        return sigmoid(
            round_to_grid(np.maximum(hidden, zeros, out=hidden)) @ weights["output"] + weights["output_bias"]
        )
