"""Fit a ranker to a mix of corpora."""

import math
from collections.abc import Mapping, Sequence

from keyconcept.arrays import Arrays
from keyconcept.models.fast.model import FastModel
from keyconcept.models.fast.training.ranking import Corpus, RankingSet, train_ranker
from keyconcept.training.grades import Graded

_WIDTH = 96
_MOST_STEPS = 7000
# An everyday text has about this many key phrases among its candidates. Scores are probabilities on that scale.
_USUAL_KEYS = 3.9


def candidates(corpora: Mapping[str, Sequence[Graded]], model: FastModel) -> dict[str, RankingSet]:
    return {name: RankingSet.join(parts) for name, graded in corpora.items() if (parts := RankingSet.of(graded, model))}


def fitted(
    corpora: Mapping[str, RankingSet], shares: Mapping[str, float], seed: int, *, on_scale: Sequence[str] = ()
) -> Arrays:
    """The corpora named in `on_scale` are labelled as everyday texts are, however many key phrases they have."""
    mix = [
        Corpus(found, shares[name], 0 if name in on_scale else math.log(found.keys_per_document / _USUAL_KEYS))
        for name, found in corpora.items()
    ]
    steps = min(_MOST_STEPS, sum(len(found.sizes) for found in corpora.values()))
    return train_ranker(mix, steps=steps, rate=5e-3, seed=seed, width=_WIDTH, feature_dropout=0.06)
