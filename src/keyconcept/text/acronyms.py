"""Find where a document introduces an acronym: `support vector machine (SVM)`, `SVM, short for ...` and the like."""

import re
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from keyconcept.text import roles
from keyconcept.text.batch import LONGEST_PHRASE, TokenBatch
from keyconcept.text.language import Language
from keyconcept.text.token_pattern import any_of

_MOST_WORDS = 10
_QUOTES = frozenset("\"“”'‘’«»„")
_ALSO = any_of(
    "or|also|aka|a.k.a.|i.e.|also known as|known as|also called|called|commonly known as|often called|abbreviated|"
    "abbreviated as|abbreviated to|often abbreviated|often abbreviated as|abbreviated as the|referred to as|hereafter|"
    "henceforth|hereinafter|the|or simply|or just|in short|for short|ou|oder|kurz|o|of|или".split("|")
)
# These read the tokens beside the acronym, in lower case, without quotation marks and each followed by a space.
_AFTER_LONG_FORM = re.compile(rf"(?:[(\[（] (?:{_ALSO} (?:, )?)?|, {_ALSO} |or |[,–—] )$")
_CLOSES = re.compile(r"[)\]）,;:.–—-] |(?:for|in) short ")
_BEFORE_LONG_FORM = re.compile(
    r"(?:(?:[(\[（,] )?(?:which |is )?(?:stands for|short for|an (?:acronym|abbreviation) (?:for|of)) "
    r"|(?P<enclosed>[(\[（] (?:or )?|, or |[:=–—-] ))(?:the |an? )?"
)
_NEIGHBOURS = frozenset(
    "( [ （ , : = – — - stands is short or also aka a.k.a. i.e. as called abbreviated to hereafter henceforth "
    "hereinafter simply just ou oder kurz o или".split()
)
_CONTEXT_TOKENS = 6
_WORD_PARTS = re.compile(r"[ /]")
_REPEATED = re.compile(r"([a-z])([2-4])")
_DIGITS_FOR_WORDS = str.maketrans("24", "tf")
# What it costs to take a letter from inside a word, and to pass over a word that is no function word.
_INNER_LETTER, _SILENT_WORD, _NO_MATCH = 2, 3, 1000


def acronyms(batch: TokenBatch) -> Iterator[tuple[int, int, int]]:
    """Yield the acronym's position, and the start and stop of the words that it stands for."""
    short = np.flatnonzero(batch.looks_like_acronym)
    if not len(short):
        return
    is_neighbour = batch.is_any_of(_NEIGHBOURS | _QUOTES)
    reader = _Reader(batch)
    for position in short[is_neighbour[short - 1] | is_neighbour[short + 1]].tolist():
        if span := reader.long_form_before(position) or reader.long_form_after(position):
            yield position, *span


class _Reader:
    def __init__(self, batch: TokenBatch) -> None:
        self._language, self._forms, self._lower_forms = batch.language, batch.forms, batch.lower_forms
        # Memory views, which are much faster than arrays to read one value at a time.
        self._form_id, self._role = batch.form_id.data, batch.role.data

    def long_form_before(self, position: int) -> tuple[int, int] | None:
        before, after = self._context(position, -1)[::-1], self._context(position, 1)
        link = _AFTER_LONG_FORM.search(self._text(before))
        if not link or not (_CLOSES.match(self._text(after)) or not after):
            return None
        stop = before[-link[0].count(" ")]
        while self._form(stop - 1) in _QUOTES:
            stop -= 1
        first = stop
        while stop - first < LONGEST_PHRASE and self._role[first - 1] & roles.JOINS:
            first -= 1
        # A comma or `or` may as well be part of a list, so the initials must fit.
        is_list = link[0] in (", ", "or ", ", or ", "– ", "— ")
        return self._best(position, [(start, stop) for start in range(first, stop)], initials_only=is_list)

    def long_form_after(self, position: int) -> tuple[int, int] | None:
        after = self._context(position, 1)
        link = _BEFORE_LONG_FORM.match(self._text(after))
        if not link:
            return None
        start = after[link[0].count(" ") - 1] + 1
        while self._form(start) in _QUOTES:
            start += 1
        last = start
        while last - start < LONGEST_PHRASE and self._role[last] & roles.JOINS:
            last += 1
        if not link["enclosed"]:
            return self._best(position, [(start, stop) for stop in range(start + 1, last + 1)], initials_only=False)
        if self._role[last] & roles.WORD or last == start:
            return None
        return self._best(position, [(start, last)], initials_only=link[0][0] not in "([（")

    def _context(self, position: int, step: int) -> list[int]:
        """The nearest tokens on one side, within the same text."""
        tokens = []
        for token in range(position + step, position + step * (_CONTEXT_TOKENS + 1), step):
            if not (form := self._form(token)):
                break
            if form not in _QUOTES:
                tokens.append(token)
        return tokens

    def _form(self, token: int) -> str:
        return self._forms[self._form_id[token]]

    def _text(self, tokens: list[int]) -> str:
        return "".join([self._lower_forms[self._form_id[token]].replace(" ", "_") + " " for token in tokens])

    def _best(self, position: int, spans: list[tuple[int, int]], *, initials_only: bool) -> tuple[int, int] | None:
        """The phrase that spells the acronym best, which for `MM` is `magnetic moment` and not `moment`."""
        short, role = self._form(position), self._role
        costs = [
            (_cost(short, tuple(map(self._form, range(start, stop))), self._language), stop - start, start, stop)
            for start, stop in spans
            if role[start] & (roles.STARTS if stop - start > 1 else roles.STANDS_ALONE) and role[stop - 1] & roles.ENDS
        ]
        cost, _, start, stop = min(costs, default=(_NO_MATCH, 0, 0, 0))
        return (start, stop) if cost < (1 if initials_only else _NO_MATCH) else None


@lru_cache(maxsize=10_000)
def _cost(short: str, forms: tuple[str, ...], language: Language) -> int:
    letters = "".join(filter(str.isalnum, language.word(short.removesuffix("s").upper()).key))
    words = [word for form in forms for word in _words(form, language)]
    if not letters or not words or words[0][0][0] not in (letters[0], "e"):
        return _NO_MATCH
    is_another_acronym = len(forms) == len(words) == 1 and not forms[0][1:].islower()
    is_too_short = sum(len(word) for word, _ in words) <= len(letters) + 2
    if is_another_acronym or is_too_short or short.removesuffix("s") in forms or len(words) > _MOST_WORDS:
        return _NO_MATCH
    # W3C and EC2 count a letter that repeats, and P2P has a digit for a word.
    spellings = {
        letters,
        letters.translate(_DIGITS_FOR_WORDS),
        _REPEATED.sub(lambda repeat: repeat[1] * int(repeat[2]), letters),
    }
    return min(_spelling_cost(spelling, words, may_skip=True) for spelling in spellings)


def _words(form: str, language: Language) -> list[tuple[str, bool]]:
    """Each word of a token, and whether it is a function word. An acronym inside a long form is a word a letter."""
    word = language.word(form)
    if form.isupper() and form.isalpha() and len(form) <= 4:
        return [(letter, place > 0) for place, letter in enumerate(word.key)]
    parts = filter(None, _WORD_PARTS.split(word.key))
    return [(part, not (word.role & roles.ENDS and language.word(part).role & roles.ENDS)) for part in parts]


def _spelling_cost(letters: str, words: list[tuple[str, bool]], *, may_skip: bool) -> int:
    """The first word gives its initial and maybe more. Function words, and one other inside, may give nothing."""
    if not words or not letters:
        return _NO_MATCH if words or letters else 0
    word, rest = words[0][0], words[1:]
    if letters[0] == "x" and word.startswith("ex"):
        word = word[1:]
    if word[0] != letters[0]:
        return _NO_MATCH
    best, remaining = _NO_MATCH, iter(word[1:])
    for taken in range(1, len(letters) + 1):
        silent = 0
        for skipped in range(max(len(rest), 1)):
            if skipped and (silent := silent + (not rest[skipped - 1][1])) > may_skip:
                break
            cost = _spelling_cost(letters[taken:], rest[skipped:], may_skip=may_skip and not silent)
            best = min(best, cost + (taken - 1) * _INNER_LETTER + silent * _SILENT_WORD)
        if not best or taken == len(letters) or letters[taken] not in remaining:
            break
    return best
