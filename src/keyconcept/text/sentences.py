"""Sentences, as ranges of a batch's tokens."""

import numpy as np

from keyconcept.arrays import Ints
from keyconcept.text import roles
from keyconcept.text.batch import TokenBatch
from keyconcept.text.sentence_ends import sentence_starts
from keyconcept.text.tokens import BREAK

LONGEST_SENTENCE = 120


def sentences(batch: TokenBatch, document: int) -> Ints:
    """Start and stop of each sentence of a body. An overlong one is cut up, between phrases if it can be."""
    first, last = int(batch.body_start[document]), int(batch.body_stop[document])
    begin, end = batch.text_ranges[document]
    text = batch.documents[document].text[begin:end]
    openings = [begin + start for start in sentence_starts(text, batch.language.code)]
    joins = batch.has_role(roles.JOINS)
    cuts = first + np.searchsorted(batch.start[first:last], openings)
    is_break = batch.is_any_of([BREAK])
    breaks = first + np.flatnonzero(is_break[first:last])
    bounds = np.unique(np.concatenate([[first, last], cuts[~(joins[cuts - 1] & joins[cuts])], breaks, breaks + 1]))

    ranges = []
    for start, stop in zip(bounds[:-1].tolist(), bounds[1:].tolist(), strict=True):
        while stop - start > LONGEST_SENTENCE:
            backwards = joins[start + LONGEST_SENTENCE // 2 : start + LONGEST_SENTENCE][::-1]
            cut = start + LONGEST_SENTENCE - int(backwards.argmin())
            ranges.append((start, cut))
            start = cut
        if not is_break[start]:
            ranges.append((start, stop))
    return np.array(ranges, np.int64).reshape(-1, 2)
