"""Count how often a phrase is chosen as a label where it occurs."""

from collections.abc import Sequence

import numpy as np

from keyconcept.arrays import Hashes, Ints, locate
from keyconcept.readers.examples import Example
from keyconcept.text.batch import TokenBatch
from keyconcept.training.labels import count_labels, gold_hashes


def label_counts(batch: TokenBatch, examples: Sequence[Example]) -> tuple[Hashes, Ints]:
    """For each phrase that is ever a label: the documents that hold it, and those of them labelled with it."""
    start, _, hashes = batch.phrases
    local, first = np.unique(batch.localize(hashes, batch.document[start]), return_index=True)
    return count_labels(hashes[first], hashes[first][locate(gold_hashes(batch, examples), local)[1]])
