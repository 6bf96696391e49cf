"""Fit the tagger to tokens labelled for some of its outputs."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from keyconcept.arrays import Ints
from keyconcept.models.fast.training.network import TaggerNetwork
from keyconcept.text.batch import PADDING, TokenBatch
from keyconcept.training.labels import IGNORED
from keyconcept.training.loop import fast_matrix_products, fit

_SLICE_TOKENS = 128


@dataclass
class TrainingExample:
    """Tokens, their targets by output name, and how many times training goes over them."""

    batch: TokenBatch
    targets: dict[str, Ints] = field(default_factory=dict)
    epochs: float = 1.0


def train_tagger(
    network: TaggerNetwork,
    training_set: Sequence[TrainingExample],
    *,
    rate: float,
    step_tokens: int,
    seed: int,
    anchor: TaggerNetwork | None = None,
) -> None:
    """With an `anchor`, outputs without a target are held to what it says, so that they are not forgotten."""
    outputs = list(network.shape.outputs)
    forms, form_id, targets = _joined(training_set, outputs)
    taught = {name for item in training_set for name in item.targets}

    def loss(slices: Ints) -> Tensor:
        # Each slice ends in a padding token, so that it does not read on into an unrelated one.
        tokens = np.minimum(slices[:, None] + np.arange(_SLICE_TOKENS + 1), len(form_id) - 1)
        tokens[:, -1] = 0
        ids, wanted = form_id[tokens.ravel()], torch.from_numpy(targets[:, tokens.ravel()]).long()
        with fast_matrix_products():
            logits = network(forms, ids)
            with torch.no_grad():
                former = anchor(forms, ids) if anchor else None
        total = torch.zeros(())
        for index, name in enumerate(outputs):
            if name in taught:
                total += functional.cross_entropy(logits[index], wanted[index], ignore_index=IGNORED, reduction="sum")
            elif former:
                total += functional.cross_entropy(logits[index], former[index].softmax(dim=1), reduction="sum") / 4
        return total / len(ids)

    slices = _shuffled_slices(training_set, np.random.default_rng(seed))
    steps = np.array_split(slices, max(1, len(slices) * _SLICE_TOKENS // step_tokens))
    fit(network, steps, loss, rate=rate, weight_decay=0.02, label="Training the tagger")


def _joined(training_set: Sequence[TrainingExample], outputs: list[str]) -> tuple[list[str], Ints, Ints]:
    forms: list[str] = []
    form_ids, targets = [], []
    for item in training_set:
        ids = item.batch.form_id
        form_ids.append(np.where(ids == PADDING, PADDING, ids + len(forms)))
        forms += item.batch.forms
        untaught = np.full(len(ids), IGNORED, np.int8)
        targets.append(np.stack([item.targets.get(name, untaught) for name in outputs]).astype(np.int8))
    return forms, np.concatenate(form_ids), np.concatenate(targets, axis=1)


def _shuffled_slices(training_set: Sequence[TrainingExample], random: np.random.Generator) -> Ints:
    """Where each slice starts. The cuts move from epoch to epoch, so that no span is always split."""
    starts, offset = [], 0
    for item in training_set:
        for epoch in range(int(np.ceil(item.epochs))):
            cuts = np.maximum(np.arange(-random.integers(_SLICE_TOKENS), len(item.batch), _SLICE_TOKENS), 0)
            share = min(item.epochs - epoch, 1.0)
            starts.append(offset + random.permutation(cuts)[: int(np.ceil(share * len(cuts)))])
        offset += len(item.batch)
    return random.permutation(np.concatenate(starts))
