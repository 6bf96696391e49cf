"""Fit the tagger to tokens labelled for some of its outputs."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from keyconcept.arrays import Ints
from keyconcept.models.fast.tagger import HEADS
from keyconcept.text.batch import PADDING, TokenBatch
from keyconcept.training.fast.network import TaggerNetwork
from keyconcept.training.labels import IGNORED
from keyconcept.training.loop import fast_matrix_products, fit

OUTPUTS = (*HEADS, "word_class", "entity_kind")
_SLICE_TOKENS = 128


@dataclass
class Lesson:
    """Tokens, their targets by output name, and how many times training goes over them."""

    batch: TokenBatch
    targets: dict[str, Ints] = field(default_factory=dict)
    epochs: float = 1.0


def train_tagger(
    network: TaggerNetwork,
    lessons: Sequence[Lesson],
    *,
    rate: float,
    step_tokens: int,
    seed: int,
    anchor: TaggerNetwork | None = None,
) -> None:
    """With an `anchor`, outputs without a target are held to what it says, so that they are not forgotten."""
    forms, form_id, targets = _joined(lessons)
    taught = {name for lesson in lessons for name in lesson.targets}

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
        for index, name in enumerate(OUTPUTS):
            if name in taught:
                total += functional.cross_entropy(logits[index], wanted[index], ignore_index=IGNORED, reduction="sum")
            elif former:
                total += functional.cross_entropy(logits[index], former[index].softmax(dim=1), reduction="sum") / 4
        return total / len(ids)

    slices = _shuffled_slices(lessons, np.random.default_rng(seed))
    steps = np.array_split(slices, max(1, len(slices) * _SLICE_TOKENS // step_tokens))
    fit(network, steps, loss, rate=rate, weight_decay=0.02, label="Training the tagger")


def _joined(lessons: Sequence[Lesson]) -> tuple[list[str], Ints, Ints]:
    forms: list[str] = []
    form_ids, targets = [], []
    for lesson in lessons:
        ids = lesson.batch.form_id
        form_ids.append(np.where(ids == PADDING, PADDING, ids + len(forms)))
        forms += lesson.batch.forms
        untaught = np.full(len(ids), IGNORED, np.int8)
        targets.append(np.stack([lesson.targets.get(name, untaught) for name in OUTPUTS]).astype(np.int8))
    return forms, np.concatenate(form_ids), np.concatenate(targets, axis=1)


def _shuffled_slices(lessons: Sequence[Lesson], random: np.random.Generator) -> Ints:
    """Where each slice starts. The cuts move from epoch to epoch, so that no span is always split."""
    starts, offset = [], 0
    for lesson in lessons:
        for epoch in range(int(np.ceil(lesson.epochs))):
            cuts = np.maximum(np.arange(-random.integers(_SLICE_TOKENS), len(lesson.batch), _SLICE_TOKENS), 0)
            share = min(lesson.epochs - epoch, 1.0)
            starts.append(offset + random.permutation(cuts)[: int(np.ceil(share * len(cuts)))])
        offset += len(lesson.batch)
    return random.permutation(np.concatenate(starts))
