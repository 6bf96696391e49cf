"""Words that announce a term, such as `is called` before it or `refers to` after it. The lists are model-written."""

import numpy as np

from keyconcept.arrays import Bools
from keyconcept.text.batch import TokenBatch

_BEFORE = "called|termed|dubbed|known as|referred to as|the term|we define|we call|the concept of|is named|defined as"
_AFTER = "refers to|refer to|is defined|are defined|means|denotes|describes|occurs when|, which is|, which are|, or"
_COPULA = "is a|is an|is the|are the|is any|is one|is when|are those|are"
_ARTICLES = frozenset({"a", "an", "the"})
_QUOTES = frozenset("\"“”'‘’")
_SENTENCE_ENDS = frozenset({".", "!", "?", "\u2029", ""})


def _starts_of(batch: TokenBatch, phrases: str) -> list[tuple[Bools, int]]:
    """For each phrase, the tokens where it starts, and its length."""
    known = {word: number for number, word in enumerate(set(phrases.replace("|", " ").split()), 1)}
    word = np.array([known.get(form, 0) for form in batch.lower_forms], np.uint8)[batch.form_id]
    split = [phrase.split() for phrase in phrases.split("|")]
    return [
        (np.logical_and.reduce([np.roll(word == known[part], -step) for step, part in enumerate(parts)]), len(parts))
        for parts in split
    ]


def _past(marked: Bools, skippable: Bools) -> Bools:
    return marked | np.roll(marked & skippable, 1)


def follows_clue(batch: TokenBatch) -> Bools:
    """Tokens that come right after a naming clue, or after an article or quote that does."""
    marked = np.logical_or.reduce([np.roll(start, length) for start, length in _starts_of(batch, _BEFORE)])
    return _past(_past(marked, batch.is_any_of(_ARTICLES)), batch.is_any_of(_QUOTES))


def begins_explanation(batch: TokenBatch) -> Bools:
    return np.logical_or.reduce([start for start, _ in _starts_of(batch, _AFTER)])


def begins_copula(batch: TokenBatch) -> Bools:
    return np.logical_or.reduce([start for start, _ in _starts_of(batch, _COPULA)])


def begins_sentence(batch: TokenBatch) -> Bools:
    return _past(np.roll(batch.is_any_of(_SENTENCE_ENDS), 1), batch.is_any_of(_QUOTES))


def begins_subject(batch: TokenBatch) -> Bools:
    """Tokens that open a sentence, or follow the article that does."""
    return _past(begins_sentence(batch), batch.is_any_of(_ARTICLES))
