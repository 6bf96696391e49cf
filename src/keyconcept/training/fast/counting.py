"""Count how often a phrase is chosen as a label where it occurs."""

from collections.abc import Sequence

import numpy as np

from keyconcept.arrays import Hashes, Ints, locate
from keyconcept.readers.examples import Example
from keyconcept.text.batch import TokenBatch
from keyconcept.training.labels import gold_hashes


def label_counts(batch: TokenBatch, examples: Sequence[Example]) -> tuple[Hashes, Ints]:
    """For each phrase that is ever a label: the documents that hold it, and those of them labelled with it."""
    start, _, hashes = batch.phrases
    local, first = np.unique(batch.localize(hashes, batch.document[start]), return_index=True)
    hashes, is_label = hashes[first], locate(gold_hashes(batch, examples), local)[1]
    labels, chosen = np.unique(hashes[is_label], return_counts=True)
    rows, known = locate(labels, hashes)
    return labels, np.stack([np.bincount(rows[known], minlength=len(labels)), chosen], axis=1)
