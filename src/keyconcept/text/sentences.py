"""Sentences, as ranges of a batch's tokens."""

import numpy as np
from sentencex import get_sentence_boundaries

from keyconcept.arrays import Ints
from keyconcept.text import words
from keyconcept.text.batch import TokenBatch
from keyconcept.text.tokens import BREAK

LONGEST_SENTENCE = 120
# The splitter takes more than linear time on a long paragraph, so it is given slices that overlap.
_SLICE_CHARS, _OVERLAP_CHARS = 200_000, 2000
_BREAKS = frozenset(BREAK)


def sentences(batch: TokenBatch, document: int) -> Ints:
    """Start and stop of each sentence of a body. An overlong one is cut up, between phrases if it can be."""
    first, last = int(batch.body_start[document]), int(batch.body_stop[document])
    text = batch.documents[document].text.encode(errors="replace").decode()  # sentencex refuses lone surrogates
    openings = [
        begin + found["start_index"]
        for begin in range(0, len(text), _SLICE_CHARS)
        for found in get_sentence_boundaries(batch.language, text[begin : begin + _SLICE_CHARS + _OVERLAP_CHARS])
        if _OVERLAP_CHARS // 2 * bool(begin) <= found["start_index"] < _SLICE_CHARS + _OVERLAP_CHARS // 2
    ]
    joins = batch.has_role(words.JOINS)
    cuts = first + np.searchsorted(batch.start[first:last], openings)
    is_break = batch.is_any_of(_BREAKS)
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
