"""From the features of a note and a tag to the probability that the note's owner would give it that tag."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from keyconcept.arrays import Floats, Ints, sigmoid

# Written by recipes/tags.py.
WEIGHTS_FILE = Path(__file__).with_name("weights.json")
BIAS = "bias"

Columns = dict[str, Floats]
Weights = Mapping[str, Mapping[str, float]]  # for "existing" and for "new" tags, by feature


@dataclass(frozen=True)
class Shortlist:
    """Pairs of a note and a tag, with their features. `examples` are two similar notes that have the tag, or -1."""

    notes: Ints
    tags: Ints
    features: Columns
    examples: Ints


@dataclass(frozen=True)
class Scored:
    """The pairs of all shortlists, likeliest first."""

    notes: Ints
    tags: Ints
    probabilities: Floats
    examples: Ints


@cache
def bundled_weights() -> Weights:
    return json.loads(WEIGHTS_FILE.read_bytes())


def scored(shortlists: Iterable[Shortlist], weights: Mapping[str, float]) -> Scored:
    """Logistic regression. Probabilities are rounded, so that the last bits of a sum decide nothing."""
    nothing = np.zeros(0, np.int64)
    parts: list[tuple[Ints, Ints, Floats, Ints]] = [(nothing, nothing, np.zeros(0), nothing.reshape(0, 2))]
    for each in shortlists:
        odds = weights[BIAS] + sum(weights[name] * column.astype(float) for name, column in each.features.items())
        parts.append((each.notes, each.tags, sigmoid(np.asarray(odds)).round(4), each.examples))
    notes, tags, probabilities, examples = map(np.concatenate, zip(*parts, strict=True))
    order = np.lexsort((tags, notes, -probabilities))
    return Scored(notes[order], tags[order], probabilities[order], examples[order])


def first_examples(neighbours: Ints, has_tag: Floats) -> Ints:
    """For each pair, the first two of its note's neighbours that have its tag."""
    padded = np.pad(np.where(has_tag > 0, neighbours, -1), ((0, 0), (0, 2)), constant_values=-1)
    return np.take_along_axis(padded, np.argsort(padded < 0, axis=1, kind="stable")[:, :2], axis=1)
