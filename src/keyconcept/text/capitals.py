"""Read text in capitals as ordinary text, so that its `IT` is no acronym and its `PUMPS` is a plural."""

from collections import Counter
from collections.abc import Iterator
from string import ascii_uppercase

from keyconcept.lazy_regex import lazy_regex
from keyconcept.text import casing
from keyconcept.text.tokens import BREAK, POSSESSIVES

# Among lower-case text, a shorter run is more likely a name or code: `IS NOT NULL`, `GROUP BY`.
_FEWEST_WORDS_IN_PROSE = 5
# An acronym is rarely as long as this.
_LONG_WORD = 7
_BEFORE_HEADING, _AFTER_HEADING = frozenset({BREAK, *".!?#"}), frozenset({BREAK, *".!?:"})
_NO_WORD = lazy_regex(r".*[\d.+#/&_]|[^AEIOUYÀ-ÝĀ-\uffff]+$")
_SHAPES = bytes.maketrans(ascii_uppercase.encode() + b"\n", b"A" * 26 + b" ")
# Acronyms that would be taken for a plural or a common word. Model-written.
_ACRONYMS = frozenset("AIDS SARS MERS CMOS BIOS CORS NASA NATO USA EU UK UN API URL HIV DNA RNA CPU GPU USB AI".split())


def may_have_passage(english: str) -> bool:
    """A quick test that most texts fail."""
    return b"A AA" in english.encode("ascii", "ignore").translate(_SHAPES)


def in_ordinary_case(forms: list[str], function_words: frozenset[str], code: str) -> list[str]:
    """Each word of a passage in capitals, as the rest of the text writes it, or else in lower case."""
    in_capitals = bytes(map(str.isupper, forms))
    if b"\1\1" not in in_capitals:
        return forms
    passages = [run for run in _runs(forms, in_capitals) if _is_passage(forms, run, function_words, code)]
    if not passages:
        return forms
    shouted = Counter(forms[token] for run in passages for token in run)
    spellings = {spelling for form in shouted for spelling in _spellings(form, code)}
    elsewhere = Counter(filter(spellings.__contains__, forms)) - shouted
    ordinary = {form: _ordinary(form, elsewhere, function_words, code) for form in shouted}
    forms = forms.copy()
    for run in passages:
        for token in run:
            forms[token] = ordinary[forms[token]]
    return forms


def _runs(forms: list[str], in_capitals: bytes) -> Iterator[list[int]]:
    """Words in capitals with only numbers and punctuation between them, and at least two side by side."""
    done = 0
    while (pair := in_capitals.find(b"\1\1", done)) >= 0:
        first = last = pair
        while first > done and _is_caseless_or_capital(forms[first - 1]):
            first -= 1
        while last < len(forms) and _is_caseless_or_capital(forms[last]):
            last += 1
        yield [token for token in range(first, last) if in_capitals[token]]
        done = last


def _is_caseless_or_capital(form: str) -> bool:
    return form.isupper() or not any(map(str.isalpha, form))


def _is_passage(forms: list[str], run: list[int], function_words: frozenset[str], code: str) -> bool:
    words = [forms[token] for token in run if forms[token].isalpha() and len(forms[token]) > 1]
    has_function_word = any(casing.lower(word, code) in function_words for word in words)
    long_words = sum(len(word) >= _LONG_WORD for word in words)
    if len(words) >= _FEWEST_WORDS_IN_PROSE and (has_function_word or long_words > 1):
        return True
    opens = run[0] == 0 or forms[run[0] - 1] in _BEFORE_HEADING
    closes = run[-1] == len(forms) - 1 or forms[run[-1] + 1] in _AFTER_HEADING
    return opens and closes and len(words) > 1 and (long_words > 0 or (has_function_word and len(words) > 2))


def _spellings(form: str, code: str) -> tuple[str, str, str]:
    lower = casing.lower(form, code)
    return lower, form[0] + lower[1:], form


def _ordinary(form: str, elsewhere: Counter[str], function_words: frozenset[str], code: str) -> str:
    lower = casing.lower(form, code)
    if form != "I" and (lower in function_words or lower in POSSESSIVES):
        return lower
    if form == "I" or form in _ACRONYMS or _NO_WORD.match(form):
        return form
    return max(_spellings(form, code), key=elsewhere.__getitem__)
