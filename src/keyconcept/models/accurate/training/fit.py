"""Fit the network to graded documents."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from keyconcept.models.accurate.inputs import NetworkInput, network_input, shortlists
from keyconcept.models.accurate.training.network import TrainableNetwork
from keyconcept.models.fast.model import FastModel
from keyconcept.progress import track
from keyconcept.stages.group import group
from keyconcept.training.grades import ACCEPTED, KEY, WEIGHT, Graded, candidate_grades, graded_batches
from keyconcept.training.loop import rate_share

_STEP_DOCUMENTS = 4
# The listwise loss orders a document's candidates. The other two make the logits read as probabilities.
_KEY_WEIGHT, _ACCEPTED_WEIGHT = 0.5, 0.3
_HEAD_RATE_SHARE = 0.4
# The frozen layers' output is kept for a later pass over the same document, up to this many windows (about 2 GB).
_MOST_KEPT_WINDOWS = 10_000


@dataclass(frozen=True, eq=False)
class TrainingExample:
    given: NetworkInput
    grades: Tensor  # a row for each candidate that is read
    lists_acceptable: bool


def training_examples(
    documents: Sequence[Graded], fast: FastModel, network: TrainableNetwork, most_windows: int
) -> list[TrainingExample]:
    """One for each document that has candidates to choose between."""
    examples = []
    for batch, graded in graded_batches(documents, fast.language):
        detection = fast.detector.detect(batch)
        if not len(candidates := group(batch, detection)):
            continue
        grades = candidate_grades(candidates, graded)
        for shortlist in shortlists(candidates, fast.ranker.score(candidates, detection)):
            given = network_input(shortlist, network.encoder.tokenizer, most_windows)
            if len(read := shortlist.numbers[given.read]) > 1:
                lists_acceptable = graded[candidates.document[read[0]]].lists_acceptable
                examples.append(TrainingExample(given, torch.from_numpy(grades[read]), lists_acceptable))
    return examples


def shuffled_passes(corpora: Sequence[tuple[Sequence[TrainingExample], int]], seed: int) -> list[TrainingExample]:
    """Each corpus with its number of passes, all spread evenly over the run."""
    random = np.random.default_rng(seed)
    placed = [
        ((done + random.random()) / passes, example)
        for examples, passes in corpora
        for done in range(passes)
        for example in examples
    ]
    return [example for _, example in sorted(placed, key=lambda pair: pair[0])]


def fit(network: TrainableNetwork, examples: Sequence[TrainingExample], *, rate: float, seed: int) -> None:
    """Goes over the examples once, in their order. Each is read on its own, so no time goes on padding."""
    torch.manual_seed(seed)
    groups = [{"params": list(part.parameters())} for part in (network.reader, network.head)]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.02, fused=True)
    steps = [examples[first : first + _STEP_DOCUMENTS] for first in range(0, len(examples), _STEP_DOCUMENTS)]
    kept: dict[TrainingExample, list[Tensor]] = {}
    kept_windows = 0
    network.train()
    for number, step in enumerate(track(steps, "Training the transformer", len(steps))):
        for parameters, share in zip(optimizer.param_groups, (1, _HEAD_RATE_SHARE), strict=True):
            parameters["lr"] = rate * share * rate_share((number + 0.5) / len(steps))
        optimizer.zero_grad()
        for example in step:
            if not (frozen := kept.get(example)):
                frozen = [s.half() for s in network.reader.frozen_states(example.given.title, example.given.windows)]
                if (kept_windows := kept_windows + len(frozen)) <= _MOST_KEPT_WINDOWS:
                    kept[example] = frozen
            (_loss(network(example.given, frozen), example) / _STEP_DOCUMENTS).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
    network.eval()


def _loss(logits: Tensor, example: TrainingExample) -> Tensor:
    weight = example.grades[:, WEIGHT]
    loss = -(logits[:, KEY].log_softmax(dim=0) * weight).sum()
    pointwise = functional.binary_cross_entropy_with_logits(logits, example.grades[:, :WEIGHT], reduction="none")
    loss += _KEY_WEIGHT * pointwise[:, KEY].sum()
    if example.lists_acceptable:
        loss += _ACCEPTED_WEIGHT * pointwise[:, ACCEPTED].sum()
    return loss / (weight.sum() + 3)
