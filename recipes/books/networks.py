"""Fit the small networks. Each comes back as the arrays that `Perceptron` or `ContextNetwork` reads."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from keyconcept.arrays import Arrays, Floats, Ints
from keyconcept.models.books.context import FIRST_WORD, OUTPUTS, OUTSIDE, VECTOR_STEPS
from keyconcept.models.exact import stored_weights
from keyconcept.models.perceptron import standardize
from keyconcept.training.loop import dropout, fit

UNKNOWN = -1  # a target that an example does not have
_VECTOR_WIDTH, _CONTEXT_UNITS = 16, 64
_ROWS_PER_STEP = 256
_MEMBERS = 3


@dataclass(frozen=True)
class Rows:
    """Examples for a perceptron."""

    columns: Floats
    target: Floats
    weight: Floats

    @classmethod
    def join(cls, parts: Sequence["Rows"]) -> "Rows":
        return cls(*(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(cls)))


def fit_perceptron(rows: Rows, *, units: int, steps: int, seed: int, decay: float = 0.3, noise: float = 0.1) -> Arrays:
    """Positive and negative rows are drawn equally often, and the bias is corrected for that afterwards."""
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    scaling = {"mean": rows.columns.mean(axis=0), "deviation": rows.columns.std(axis=0) + 0.05}
    inputs, target = torch.from_numpy(standardize(rows.columns, **scaling)), torch.from_numpy(rows.target).float()
    hidden, output = nn.Linear(inputs.shape[1], units), nn.Linear(units, 1)
    positive, negative = (float(rows.weight[rows.target == label].sum()) for label in (1, 0))
    boost = max((negative / positive) ** 0.5, 1)
    share = rows.weight.astype(np.float64) * np.where(rows.target == 1, boost, 1)

    def loss(drawn: Ints) -> Tensor:
        logits = output(dropout(hidden(dropout(inputs[drawn], noise)).relu(), 0.2))[:, 0]
        return functional.binary_cross_entropy_with_logits(logits, target[drawn])

    draws = list(random.choice(len(share), (steps, _ROWS_PER_STEP), p=share / share.sum()))
    fit(nn.ModuleList([hidden, output]), draws, loss, rate=0.01, weight_decay=decay, label="Fitting")
    layers = _layers(hidden, output)
    bias = stored_weights(layers["output_bias"].astype(np.float32) - np.log(boost))
    return scaling | layers | {"output": layers["output"][:, 0], "output_bias": bias}


def fit_ensemble(rows: Rows, *, units: int, steps: int, seed: int) -> Arrays:
    """Books are few, and one network's choices depend much on its seed."""
    members = [fit_perceptron(rows, units=units, steps=steps, seed=seed + member) for member in range(_MEMBERS)]
    # Side by side they are one wider network, whose logit is the mean of theirs.
    wide = {name: np.hstack([member[name] for member in members]) for name in ("hidden", "hidden_bias", "output")}
    bias = np.stack([member["output_bias"] for member in members]).astype(np.float32).mean(axis=0)
    output = wide["output"].astype(np.float32) / _MEMBERS
    return members[0] | wide | {"output": stored_weights(output), "output_bias": stored_weights(bias)}


@dataclass(frozen=True)
class Contexts:
    """Examples for the context network, with words as their numbers."""

    near: Ints  # mention × place
    far: Ints  # mention × side × place, padded with `OUTSIDE`
    columns: Floats
    targets: Floats  # mention × output
    weight: Floats

    @classmethod
    def join(cls, parts: Sequence["Contexts"]) -> "Contexts":
        return cls(*(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(cls)))


def fit_context(examples: Contexts, words: Sequence[str], *, steps: int, seed: int) -> Arrays:
    """Rows with a positive target are drawn more often than their weight says, and count for less when they are."""
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    vectors = nn.Embedding(FIRST_WORD + len(words), _VECTOR_WIDTH)
    nn.init.normal_(vectors.weight, std=0.1)
    word_columns = (examples.near.shape[1] + examples.far.shape[1]) * _VECTOR_WIDTH
    hidden = nn.Linear(word_columns + examples.columns.shape[1], _CONTEXT_UNITS)
    output = nn.Linear(_CONTEXT_UNITS, len(OUTPUTS))
    mean, deviation = examples.columns.mean(axis=0), examples.columns.std(axis=0) + 0.05
    columns = torch.from_numpy(standardize(examples.columns, mean, deviation))
    near, far, targets = map(torch.from_numpy, (examples.near, examples.far, examples.targets))
    boost = np.where((examples.targets == 1).any(axis=1), 6.0, 1.0)
    share, counts_for = examples.weight * boost, torch.from_numpy(1 / np.sqrt(boost)).float()

    def loss(drawn: Ints) -> Tensor:
        sides = far[drawn].long().flatten(0, 1)
        sums = functional.embedding_bag(sides, vectors.weight, mode="sum", padding_idx=OUTSIDE)
        bags = (sums / ((sides != OUTSIDE).sum(dim=1, keepdim=True) + 1).sqrt()).view(len(drawn), -1)
        read = torch.cat([dropout(vectors(near[drawn].long()).flatten(1), 0.25), dropout(bags, 0.4)], dim=1)
        logits = output(dropout(hidden(torch.cat([read, dropout(columns[drawn], 0.1)], dim=1)).relu(), 0.25))
        losses = functional.binary_cross_entropy_with_logits(logits, targets[drawn].clamp(0), reduction="none")
        return ((losses * (targets[drawn] != UNKNOWN)).sum(dim=1) * counts_for[drawn]).mean()

    draws = list(random.choice(len(share), (steps, _ROWS_PER_STEP), p=share / share.sum()))
    fit(nn.ModuleList([vectors, hidden, output]), draws, loss, rate=0.006, weight_decay=0.2, label="Fitting")
    return _layers(hidden, output) | {
        "words": np.frombuffer("\n".join(words).encode(), np.uint8),
        "vectors": np.rint(vectors.weight.detach().numpy() * VECTOR_STEPS).clip(-127, 127).astype(np.int8),
        "mean": np.concatenate([np.zeros(word_columns, np.float32), mean]),
        "deviation": np.concatenate([np.ones(word_columns, np.float32), deviation]),
    }


def _layers(hidden: nn.Linear, output: nn.Linear) -> Arrays:
    layers = {
        "hidden": hidden.weight.T,
        "hidden_bias": hidden.bias,
        "output": output.weight.T,
        "output_bias": output.bias,
    }
    return {name: stored_weights(weights.detach().numpy()) for name, weights in layers.items()}
