"""From a pair's features to the probability that the author would link it."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from keyconcept.arrays import Bools, Floats, sigmoid
from keyconcept.corpus.links.pairs import Pairs

WEIGHTS_FILE = Path(__file__).with_name("weights.json")  # written by `python -m recipes.links`
# How firmly the bundled weights hold against a folder's own links. The bias, which is how freely it links, gives more.
_FIRMNESS, _FIRMNESS_OF_BIAS = 10.0, 1.0
_STEPS = 8
_THRESHOLD, _ENOUGH_LINKING_NOTES = 0.27, 15
# Until a folder shows how freely its author links, it gets so many links for each plain mention of a note's name.
_LINKED_NAMES, _GUESSED_THRESHOLDS = 0.45, (0.15, 0.3)


@cache
def bundled_weights() -> Mapping[str, float]:
    return json.loads(WEIGHTS_FILE.read_bytes())["weights"]


def columns_of(pairs: Pairs) -> dict[str, Floats]:
    return {"bias": np.ones(len(pairs))} | pairs.features()


def probabilities(pairs: Pairs, weights: Mapping[str, float]) -> tuple[Floats, float]:
    """For each pair, and the least that makes a link. The weights are first fitted to the notes that have links."""
    columns = columns_of(pairs)
    rows, prior = np.column_stack([columns[name] for name in weights]), np.array(list(weights.values()))
    is_example = pairs.is_linking[pairs.note] & (pairs.is_linked_in_prose | ~pairs.is_linked)
    firmness = np.array([_FIRMNESS_OF_BIAS if name == "bias" else _FIRMNESS for name in weights])
    own = fitted(rows[is_example], pairs.is_linked[is_example], prior, firmness)
    scores = sigmoid(rows @ own).round(4)  # so that the last bits of a sum decide nothing
    plain_names = int((columns["name"] * columns["same_form"] * (1 - columns["always_covered"])).sum())
    guessed = np.clip(np.sort(scores)[::-1][int(_LINKED_NAMES * plain_names)], *_GUESSED_THRESHOLDS)
    return scores, float(np.interp(pairs.is_linking.sum(), (0, _ENOUGH_LINKING_NOTES), (guessed, _THRESHOLD)))


def fitted(rows: Floats, is_linked: Bools, prior: Floats, firmness: Floats, worth: Floats | float = 1) -> Floats:
    """Logistic regression with a normal prior, by Newton's method. `worth` is how much each row counts."""

    def loss(weights: Floats) -> float:
        odds = rows @ weights
        return float((worth * (np.logaddexp(0, odds) - odds * is_linked)).sum() + firmness @ (weights - prior) ** 2 / 2)

    weights = prior
    for _ in range(_STEPS):
        likely = sigmoid(rows @ weights)
        gradient = rows.T @ (worth * (likely - is_linked)) + firmness * (weights - prior)
        step = np.linalg.solve(rows.T @ (rows * (worth * likely * (1 - likely))[:, None]) + np.diag(firmness), gradient)
        weights = min((weights - step / 2**halvings for halvings in range(4)), key=loss)
    return weights
