"""A second opinion on the judge's verdicts, from networks that also know how the whole book treats each term."""

from collections.abc import Mapping

import numpy as np

from keyconcept.arrays import Floats, sigmoid
from keyconcept.corpus.entries.evidence import Evidence
from keyconcept.models.books.cues import logit
from keyconcept.models.books.judge import DEFINES, NEEDS_NEXT, NEEDS_PREVIOUS
from keyconcept.models.perceptron import Perceptron

# The name of the network for each of the judge's outputs that has one.
REVISERS = {DEFINES: "defines", NEEDS_PREVIOUS: "needs_previous", NEEDS_NEXT: "needs_next"}
_JUDGES_SHARE = 0.35
_HOPELESS = 0.05


def short_text_verdicts(evidence: Evidence) -> Floats:
    """It shows too little of how its terms are treated, so the second opinion is the one on the wording alone."""
    verdicts = evidence.mentions.verdicts.copy()
    opinions = logit(verdicts[:, DEFINES]), logit(np.maximum(evidence.defines, _HOPELESS))
    verdicts[:, DEFINES] = sigmoid(np.mean(opinions, axis=0))
    return verdicts


def revised_verdicts(evidence: Evidence, revisers: Mapping[int, Perceptron]) -> Floats:
    """Mention × the judge's outputs."""
    mentions, verdicts = evidence.mentions, evidence.mentions.verdicts.copy()
    if not (cues := mentions.cues):
        return verdicts
    rows = np.flatnonzero(cues.is_weighed(mentions.style) | (verdicts[:, DEFINES] > _HOPELESS))
    columns = evidence.of_mentions(rows, cues)
    for output, network in revisers.items():
        opinions = logit(verdicts[rows, output]), logit(network(columns))
        verdicts[rows, output] = sigmoid(np.average(opinions, axis=0, weights=(_JUDGES_SHARE, 1 - _JUDGES_SHARE)))
    return verdicts
