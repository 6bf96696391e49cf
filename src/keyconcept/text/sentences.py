"""Sentences, as ranges of a batch's tokens."""

import numpy as np
import regex

from keyconcept.arrays import Ints
from keyconcept.text import roles
from keyconcept.text.batch import TokenBatch
from keyconcept.text.sentence_ends import sentence_starts
from keyconcept.text.tokens import BREAK

LONGEST_SENTENCE = 120
# Tokens to each side of a span: those searched for the ends of its sentence, and those given if there are none.
_LONGEST_SIDE, _UNPUNCTUATED_SIDE = 100, 30
_BULLET = regex.compile(r"\s*+(?:[-*+•>|]\s++)*+")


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


def sentence_around(batch: TokenBatch, start: int, stop: int) -> tuple[int, int]:
    """The character offsets of the sentence that holds a span of a body. Text without stops is cut to a stretch."""
    document = int(batch.document[start])
    first = max(int(batch.body_start[document]), start - _LONGEST_SIDE)
    last = min(int(batch.body_stop[document]), stop + _LONGEST_SIDE)
    forms = batch.span_forms(first, last)
    text = batch.documents[document].text
    for token in [first + at for at, form in enumerate(forms) if form == BREAK] if BREAK in forms else []:
        if not _is_inline(text[batch.end[token - 1] : batch.start[token + 1]]):
            first, last = (token + 1, last) if token < start else (first, min(last, token))
    begin, end = int(batch.start[first]), int(batch.end[last - 1])
    cuts = [begin + cut for cut in sentence_starts(text[begin:end], batch.language.code)]
    opening = max((cut for cut in cuts if cut <= batch.start[start]), default=begin)
    closing = min((cut for cut in cuts if cut >= batch.end[stop - 1]), default=end)
    if opening == begin and start - first == _LONGEST_SIDE:
        opening = int(batch.start[start - _UNPUNCTUATED_SIDE // 2])
    if closing == end and last - stop == _LONGEST_SIDE:
        closing = int(batch.end[stop + _UNPUNCTUATED_SIDE])
    opening += len(bullet[0]) if (bullet := _BULLET.match(text, opening)) else 0
    while opening and text[opening - 1] in "*_[":  # Markdown that opens just before the first word
        opening -= 1
    return opening, opening + len(text[opening:closing].rstrip(" \t\r\n*_[" if closing < end else None))


def _is_inline(gap: str) -> bool:
    """Code or an address inside a sentence, as against the end of a block."""
    return bool(gap.strip()) and "\n" not in gap
