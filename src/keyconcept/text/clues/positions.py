"""Where clue words, sentences and their subjects begin. Each function gives a flag for every token of a batch."""

from collections.abc import Sequence

import numpy as np

from keyconcept.arrays import Bools
from keyconcept.text.batch import TokenBatch
from keyconcept.text.sentence_ends import END_MARKS
from keyconcept.text.tokens import BREAK

# The clues that `fast` was fitted with, in lower case and with a space between their tokens.
_BEFORE_A_TERM = (
    "called", "termed", "dubbed", "known as", "referred to as", "the term", "we define", "we call", "the concept of",
    "is named", "defined as",
)  # fmt: skip
_AFTER_A_TERM = (
    "refers to", "refer to", "is defined", "are defined", "means", "denotes", "describes", "occurs when", ", which is",
    ", which are", ", or",
)  # fmt: skip
_AFTER_A_SUBJECT = ("is a", "is an", "is the", "are the", "is any", "is one", "is when", "are those", "are")
_ARTICLES = frozenset({"a", "an", "the"})
_QUOTES = frozenset("\"“”'‘’")


def follows_clue(batch: TokenBatch) -> Bools:
    """Right after a naming clue, or after an article or quote that is."""
    _, follows = _occurrences(batch, _BEFORE_A_TERM)
    return _carried_past(_carried_past(follows, batch.is_any_of(_ARTICLES)), batch.is_any_of(_QUOTES))


def begins_explanation(batch: TokenBatch) -> Bools:
    return _occurrences(batch, _AFTER_A_TERM)[0]


def begins_copula(batch: TokenBatch) -> Bools:
    return _occurrences(batch, _AFTER_A_SUBJECT)[0]


def begins_sentence(batch: TokenBatch) -> Bools:
    is_end = batch.is_any_of(END_MARKS | {BREAK, ""})
    return _carried_past(np.roll(is_end, 1), batch.is_any_of(_QUOTES))


def begins_subject(batch: TokenBatch) -> Bools:
    """Opens a sentence, or follows the article that does."""
    return _carried_past(begins_sentence(batch), batch.is_any_of(_ARTICLES))


def _occurrences(batch: TokenBatch, phrases: Sequence[str]) -> tuple[Bools, Bools]:
    """The tokens where any of the phrases starts, and those that follow one."""
    starts, follows = np.zeros((2, len(batch)), bool)
    numbers, lower_id = batch.lower_numbers
    split = [phrase.split() for phrase in phrases]
    places = np.flatnonzero(batch.is_any_of(frozenset(words[0] for words in split)))
    ahead = [lower_id[places + step] for step in range(max(map(len, split)))]
    for words in split:
        if all(word in numbers for word in words):
            found = places[np.logical_and.reduce([ahead[step] == numbers[word] for step, word in enumerate(words)])]
            starts[found] = follows[found + len(words)] = True
    return starts, follows


def _carried_past(flags: Bools, is_skipped: Bools) -> Bools:
    """A flag on a skipped token goes to the next token too."""
    return flags | np.roll(flags & is_skipped, 1)
