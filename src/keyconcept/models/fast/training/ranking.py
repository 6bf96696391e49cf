"""Fit the learned ranker to documents with graded phrases."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from keyconcept.arrays import Arrays, Bools, Floats, Ints, expand, offsets_of
from keyconcept.models.exact import stored_weights
from keyconcept.models.fast.model import FastModel
from keyconcept.models.perceptron import standardize
from keyconcept.stages.group import group
from keyconcept.training.grades import KEY, WEIGHT, Grade, Graded, candidate_grades, graded_batches
from keyconcept.training.loop import fit

_STEP_DOCUMENTS = 48
# The listwise loss orders a document's candidates; this much of a pointwise one makes scores read as probabilities.
_POINTWISE_WEIGHT = 0.03


@dataclass(frozen=True)
class RankingSet:
    """The candidates of some documents, one after another."""

    rows: Floats
    grades: Floats
    sizes: Ints

    @classmethod
    def of(cls, documents: Sequence[Graded], model: FastModel) -> list["RankingSet"]:
        """As the model's ranker would see them. Its weights are not used."""
        parts = []
        for batch, graded in graded_batches(documents, model.language):
            detection = model.detector.detect(batch)
            if len(candidates := group(batch, detection)):
                rows, sizes = model.ranker.feature_rows(candidates, detection), np.bincount(candidates.document)
                parts.append(cls(rows, candidate_grades(candidates, graded), sizes[sizes > 0]))
        return parts

    @classmethod
    def labelled(cls, rows: Floats, is_gold: Bools, sizes: Ints) -> "RankingSet":
        """From labels that are all or nothing."""
        return cls(rows, np.outer(is_gold, Grade(1, 1, 1)).astype(np.float32), sizes)

    @classmethod
    def join(cls, parts: Sequence["RankingSet"]) -> "RankingSet":
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in ("rows", "grades", "sizes")))

    @property
    def keys_per_document(self) -> float:
        return max(float(self.grades[:, KEY].sum()), 1) / len(self.sizes)


class Corpus(NamedTuple):
    candidates: RankingSet
    # Of the documents drawn.
    share: float = 1.0
    # Added to its logits in training only. Corpora differ in how many phrases they label, and scores should not.
    offset: float = 0.0


def train_ranker(
    mix: Sequence[Corpus],
    *,
    steps: int,
    rate: float,
    seed: int,
    start: Arrays | None = None,
    width: int = 64,
    feature_dropout: float = 0.12,
) -> Arrays:
    """With `start`, those weights are tuned further. Otherwise the hidden layer is new, and `width` wide."""
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    start = start or _initial_weights([corpus.candidates for corpus in mix], width, random)
    scaling = {name: start[name] for name in ("mean", "deviation")}
    weights = nn.ParameterDict({name: torch.tensor(start[name]).float() for name in start if name not in scaling})

    parts = [corpus.candidates for corpus in mix]
    data = RankingSet.join([replace(part, rows=standardize(part.rows, **scaling)) for part in parts])
    rows, grades = torch.from_numpy(data.rows), torch.from_numpy(data.grades)
    bounds, documents = offsets_of(data.sizes), [len(part.sizes) for part in parts]
    offsets = torch.tensor(np.repeat([corpus.offset for corpus in mix], documents)).float()
    share_of_draws = np.repeat(np.array([corpus.share for corpus in mix]) / documents, documents)

    def loss(drawn: Ints) -> Tensor:
        chosen = torch.from_numpy(expand(bounds[drawn], bounds[drawn + 1]))
        document = torch.from_numpy(np.repeat(np.arange(len(drawn)), data.sizes[drawn]))
        kept = functional.dropout(torch.ones(len(drawn), rows.shape[1]), feature_dropout)
        given = rows.index_select(0, chosen).mul_(kept.index_select(0, document))
        hidden = torch.addmm(weights["hidden_bias"], given, weights["hidden"]).relu()
        logits = hidden @ weights["output"] + weights["output_bias"]
        is_key, weight = grades[chosen, KEY], grades[chosen, WEIGHT]

        def document_sum(values: Tensor) -> Tensor:
            return torch.zeros(len(drawn)).index_add(0, document, values)[document]

        listwise = (document_sum(logits.exp()).log() - logits) * weight
        shifted = logits + offsets[drawn][document]
        pointwise = functional.binary_cross_entropy_with_logits(shifted, is_key, reduction="none")
        return (listwise / (document_sum(weight) + 3) + _POINTWISE_WEIGHT * pointwise).sum() / len(drawn)

    draws = random.choice(len(share_of_draws), (steps, _STEP_DOCUMENTS), p=share_of_draws / share_of_draws.sum())
    fit(weights, list(draws), loss, rate=rate, weight_decay=0.1, label="Training the ranker")
    return scaling | {name: stored_weights(weights[name].detach().numpy()) for name in start if name not in scaling}


def averaged(rankers: Sequence[Arrays]) -> Arrays:
    """One wider ranker whose logit is the mean of theirs. They must have been trained on the same mix."""
    joined = {
        name: np.concatenate([each[name] for each in rankers], axis=-1) for name in ("hidden", "hidden_bias", "output")
    }
    joined["output"] = stored_weights(joined["output"].astype(np.float32) / len(rankers))
    return rankers[0] | joined | {"output_bias": np.mean([each["output_bias"] for each in rankers], axis=0)}


def _initial_weights(corpora: Sequence[RankingSet], width: int, random: np.random.Generator) -> Arrays:
    sample = np.concatenate(
        [corpus.rows[np.linspace(0, len(corpus.rows) - 1, 20_000, dtype=int)] for corpus in corpora]
    )
    columns = sample.shape[1]
    return {
        "mean": sample.mean(axis=0),
        "deviation": sample.std(axis=0) + 0.02,
        "hidden": random.uniform(-1, 1, (columns, width)) / columns**0.5,
        "hidden_bias": np.zeros(width),
        "output": random.uniform(-1, 1, width) / width**0.5,
        "output_bias": np.array([-3.0]),
    }
