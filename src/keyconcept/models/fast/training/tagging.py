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
    forms, form_id = joined_tokens([item.batch for item in training_set])
    targets = np.concatenate([_stacked_targets(item, outputs) for item in training_set], axis=1)
    taught = {name for item in training_set for name in item.targets}

    def loss(slices: Ints) -> Tensor:
        tokens = slice_tokens(slices, len(form_id))
        ids, wanted = form_id[tokens], torch.from_numpy(targets[:, tokens]).long()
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

    steps = shuffled_slices([(len(item.batch), item.epochs) for item in training_set], step_tokens, seed)
    fit(network, steps, loss, rate=rate, weight_decay=0.02, label="Training the tagger")


def _stacked_targets(item: TrainingExample, outputs: list[str]) -> Ints:
    untaught = np.full(len(item.batch), IGNORED, np.int8)
    return np.stack([item.targets.get(name, untaught) for name in outputs]).astype(np.int8)


def joined_tokens(batches: Sequence[TokenBatch]) -> tuple[list[str], Ints]:
    """The forms and the tokens of several batches, as if they were one."""
    forms: list[str] = []
    form_ids = []
    for batch in batches:
        form_ids.append(np.where(batch.form_id == PADDING, PADDING, batch.form_id + len(forms)))
        forms += batch.forms
    return forms, np.concatenate(form_ids)


def shuffled_slices(sizes_and_epochs: Sequence[tuple[int, float]], step_tokens: int, seed: int) -> list[Ints]:
    """For each step, where its slices start. The cuts move from epoch to epoch, so that no span is always split."""
    random = np.random.default_rng(seed)
    starts, offset = [], 0
    for size, epochs in sizes_and_epochs:
        for epoch in range(int(np.ceil(epochs))):
            cuts = np.maximum(np.arange(-random.integers(_SLICE_TOKENS), size, _SLICE_TOKENS), 0)
            share = min(epochs - epoch, 1.0)
            starts.append(offset + random.permutation(cuts)[: int(np.ceil(share * len(cuts)))])
        offset += size
    slices = random.permutation(np.concatenate(starts))
    return np.array_split(slices, max(1, len(slices) * _SLICE_TOKENS // step_tokens))


def slice_tokens(slices: Ints, token_count: int) -> Ints:
    """Each slice ends in a padding token, so that it does not read on into an unrelated one."""
    tokens = np.minimum(slices[:, None] + np.arange(_SLICE_TOKENS + 1), token_count - 1)
    tokens[:, -1] = 0
    return tokens.ravel()
