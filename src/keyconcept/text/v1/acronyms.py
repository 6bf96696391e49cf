"""Find where a document introduces an acronym: `support vector machine (SVM)`, or the other way round."""

from collections.abc import Iterator

import numpy as np

from keyconcept.text import roles
from keyconcept.text.batch import LONGEST_PHRASE, TokenBatch
from keyconcept.text.tokens import POSSESSIVES
from keyconcept.text.v1.roles import STOP_WORDS

_MOST_WORDS = 10
_OPENING, _CLOSING = frozenset("("), frozenset("),;")


def acronyms(batch: TokenBatch) -> Iterator[tuple[int, int, int]]:
    """Yield the acronym's position, and the start and stop of the words that it stands for."""
    opening = np.flatnonzero(batch.is_any_of(_OPENING))
    if not len(opening):
        return
    looks_short = batch.looks_like_acronym
    closes, joins = batch.is_any_of(_CLOSING), batch.has_role(roles.JOINS)
    for bracket in opening[looks_short[opening + 1] & closes[opening + 2]].tolist():
        for start in range(bracket - 1, bracket - 1 - LONGEST_PHRASE, -1):
            if not joins[start]:
                break
            if _stands_for(batch, bracket + 1, start, bracket):
                yield bracket + 1, start, bracket
                break
    for bracket in opening[looks_short[opening - 1]].tolist():
        stop = bracket + 1
        while joins[stop] and stop - bracket <= LONGEST_PHRASE:
            stop += 1
        if closes[stop] and stop > bracket + 1 and _stands_for(batch, bracket - 1, bracket + 1, stop):
            yield bracket - 1, bracket + 1, stop


def _stands_for(batch: TokenBatch, position: int, start: int, stop: int) -> bool:
    """Whether the acronym's letters run through the words in order, from the first word's first letter on."""
    if not (batch.role[start] & roles.STARTS and batch.role[stop - 1] & roles.ENDS):
        return False
    short = batch.forms[batch.form_id[position]].removesuffix("s")
    letters = "".join(filter(str.isalnum, short)).lower()
    forms = batch.span_forms(start, stop)
    if len(forms) == 1 and not forms[0][1:].islower():  # one acronym does not spell out another
        return False
    parts = [part for form in forms if form not in POSSESSIVES for part in form.lower().split("-")]
    if len(parts) > _MOST_WORDS:
        return False
    return short not in forms and sum(map(len, parts)) > len(letters) + 2 and _spells(letters, parts, spare=1)


def _spells(letters: str, parts: list[str], spare: int) -> bool:
    """Each word gives its initial and maybe more. Stop words, and `spare` others inside, may give nothing."""
    if not parts or not letters:
        return not parts and not letters
    word, rest = parts[0], parts[1:]
    if word[:1] != letters[0]:
        return False
    remaining = iter(word[1:])
    for taken in range(1, len(letters) + 1):
        if _spells(letters[taken:], rest, spare):
            return True
        left = spare
        for skipped, silent in enumerate(rest[:-1], 1):
            left -= silent not in STOP_WORDS
            if left >= 0 and _spells(letters[taken:], rest[skipped:], left):
                return True
        if taken == len(letters) or letters[taken] not in remaining:
            break
    return False
