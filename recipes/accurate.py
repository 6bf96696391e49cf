"""The teacher in the recipe of `fast`: updates to a public encoder, and a head, fitted on a first model."""

from dataclasses import replace
from pathlib import Path

import torch

from keyconcept.models.accurate.encoder import load_encoder
from keyconcept.models.accurate.model import AccurateModel
from keyconcept.models.accurate.network import NetworkShape
from keyconcept.models.accurate.ranker import Blend
from keyconcept.models.accurate.training.fit import fit, shuffled_passes, training_examples
from keyconcept.models.accurate.training.network import TrainableNetwork
from keyconcept.models.fast.model import FastModel
from keyconcept.training.card import card
from keyconcept.training.grades import Graded
from recipes import everyday
from recipes.fast import card as fast_card
from recipes.fast import corpora

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
# Chosen on the dev files.
BLEND = Blend(key=0.45, accepted=0.15, fast=0.45, bias=-0.2)
MOST_WINDOWS = 8
# From each corpus: at most this many documents, this many windows of each, and this many passes.
_SAMPLES = {
    "everyday": (3600, 3, 2),
    "inspec": (1000, 2, 1),
    "semeval2017": (350, 2, 2),
    "semeval2010": (70, 4, 1),
    "acm": (1000, 2, 1),
    "report": (260, 3, 1),
    "lesson": (260, 3, 1),
    "books": (150, 3, 1),
}
_UNTITLED_SHARE = 0.15
# Lower than at any later use, so that the network has met the doubtful candidates of any tagger.
_CANDIDATE_PROBABILITY = 0.07


def build(data_folder: Path, data: corpora.Corpora, fast: FastModel, seed: int) -> AccurateModel:
    torch.manual_seed(seed)
    network = TrainableNetwork(load_encoder(ENCODER), NetworkShape())
    graded = {name: list(map(Graded.of, examples)) for name, examples in data.for_ranker.items()}
    graded["everyday"] = everyday.labelled(data_folder)
    graded["books"] = everyday.book_sections(data_folder, with_emphasis=False)[::4]
    rules = replace(fast.detector.rules, probability=_CANDIDATE_PROBABILITY)
    proposer = replace(fast, detector=replace(fast.detector, rules=rules))
    mix = []
    for name, (documents, windows, passes) in _SAMPLES.items():
        sample = everyday.some_untitled(graded[name][:documents], _UNTITLED_SHARE, seed)
        mix.append((training_examples(sample, proposer, network, windows), passes))
    fit(network, shuffled_passes(mix, seed), rate=1.5e-3, seed=seed)
    return AccurateModel.over(fast, network.as_saved(), BLEND, MOST_WINDOWS)


def write_card(seed: int) -> str:
    return card(
        "accurate",
        f"Low-rank updates to {ENCODER} (Apache-2.0), and a head that ranks the candidates of `fast`, for English. "
        f"The encoder itself is not here. The recipe is `python -m recipes.fast`, seed {seed}.",
        data_and_terms=[*fast_card.RANKING_DATA, "The card of `fast` applies too."],
    )
