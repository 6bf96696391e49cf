"""Fit the learned ranker to documents with gold phrases."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from keyconcept.arrays import Arrays, Bools, Floats, Ints, expand, locate, offsets_of
from keyconcept.models.exact import stored_weights
from keyconcept.models.fast.features import Evidence, feature_matrix
from keyconcept.models.fast.model import FastModel
from keyconcept.models.perceptron import standardize
from keyconcept.readers.examples import Example
from keyconcept.stages.group import group
from keyconcept.training.labels import gold_hashes, in_batches
from keyconcept.training.loop import fit

_HIDDEN_UNITS = 64
_STEP_DOCUMENTS = 48
_FEATURE_DROPOUT = 0.12
# The listwise loss orders a document's candidates; this much of a pointwise one makes scores read as probabilities.
_POINTWISE_WEIGHT = 0.2


@dataclass(frozen=True)
class RankingSet:
    """The candidates of some documents, one after another."""

    rows: Floats
    is_gold: Bools
    sizes: Ints

    @classmethod
    def of(cls, examples: Sequence[Example], model: FastModel) -> list["RankingSet"]:
        """As the model's ranker would see them. Its weights are not used."""
        parts, ranker = [], model.ranker
        for batch, gold in in_batches(examples, model.language):
            detection = model.detector.detect(batch)
            candidates = group(batch, detection)
            if len(candidates):
                is_gold = locate(gold_hashes(batch, gold), batch.localize(candidates.hashes, candidates.document))[1]
                sizes = np.bincount(candidates.document)
                rows = feature_matrix(Evidence(candidates, detection.tagged, ranker.lexicon), ranker.features)
                parts.append(cls(rows, is_gold, sizes[sizes > 0]))
        return parts

    @classmethod
    def join(cls, parts: Sequence["RankingSet"]) -> "RankingSet":
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in ("rows", "is_gold", "sizes")))


def train_ranker(
    mix: Sequence[tuple[RankingSet, float]], *, steps: int, rate: float, seed: int, start: Arrays | None = None
) -> Arrays:
    """`mix` gives each corpus its share of the documents drawn. With `start`, those weights are tuned further."""
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    start = start or _initial_weights([corpus for corpus, _ in mix], random)
    scaling = {name: start[name] for name in ("mean", "deviation")}
    weights = nn.ParameterDict({name: torch.tensor(start[name]).float() for name in start if name not in scaling})
    # Corpora differ in how many phrases they label, which should not bend the shared weights.
    weights["corpus_bias"] = torch.zeros(len(mix))

    data = RankingSet.join([corpus for corpus, _ in mix])
    rows, is_gold = torch.from_numpy(standardize(data.rows, **scaling)), torch.from_numpy(data.is_gold).float()
    bounds, documents = offsets_of(data.sizes), [len(corpus.sizes) for corpus, _ in mix]
    corpus_of = np.repeat(np.arange(len(mix)), documents)
    share_of_draws = (np.array([share for _, share in mix]) / documents)[corpus_of]

    def loss(drawn: Ints) -> Tensor:
        chosen = expand(bounds[drawn], bounds[drawn + 1])
        document = torch.from_numpy(np.repeat(np.arange(len(drawn)), data.sizes[drawn]))
        kept = functional.dropout(torch.ones(len(drawn), rows.shape[1]), _FEATURE_DROPOUT)
        hidden = torch.addmm(weights["hidden_bias"], rows[chosen] * kept[document], weights["hidden"]).relu()
        logits, gold = hidden @ weights["output"] + weights["output_bias"], is_gold[chosen]

        def document_sum(values: Tensor) -> Tensor:
            return torch.zeros(len(drawn)).index_add(0, document, values)[document]

        listwise = (document_sum(logits.exp()).log() - logits) * gold
        shifted = logits + (weights["corpus_bias"] - weights["corpus_bias"].mean())[corpus_of[drawn]][document]
        pointwise = functional.binary_cross_entropy_with_logits(shifted, gold, reduction="none")
        return ((listwise + _POINTWISE_WEIGHT * pointwise) / (document_sum(gold) + 3)).sum() / len(drawn)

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


def _initial_weights(corpora: Sequence[RankingSet], random: np.random.Generator) -> Arrays:
    sample = np.concatenate(
        [corpus.rows[np.linspace(0, len(corpus.rows) - 1, 20_000, dtype=int)] for corpus in corpora]
    )
    width = sample.shape[1]
    return {
        "mean": sample.mean(axis=0),
        "deviation": sample.std(axis=0) + 0.02,
        "hidden": random.uniform(-1, 1, (width, _HIDDEN_UNITS)) / width**0.5,
        "hidden_bias": np.zeros(_HIDDEN_UNITS),
        "output": random.uniform(-1, 1, _HIDDEN_UNITS) / _HIDDEN_UNITS**0.5,
        "output_bias": np.array([-3.0]),
    }
