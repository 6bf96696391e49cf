"""Split text into tokens, and give each its form."""

import re
from functools import cache
from itertools import compress, count, filterfalse

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.text import alphabet, capitals, particles
from keyconcept.text.codes import UNSPACED_LANGUAGES
from keyconcept.text.grammar import Grammar
from keyconcept.text.keys.plurals import OTHER_SINGULAR, english_singular
from keyconcept.text.token_pattern import ADDRESS_START, token_pattern
from keyconcept.text.tokens import BREAK, UNSPACED, unwrap
from keyconcept.text.word_lists import STOP_WORDS

_ELISION = r"(?i:[cdjlmnst]|(?:jus|lors|puis)?qu|un|quest|(?:de|ne|a|da|su|que)ll)['’](?=<LETTER>)"
_OWN_TOKENS = {"fr": _ELISION, "it": _ELISION, "ca": _ELISION} | particles.CASE_ENDINGS
_UNSPACED_RUN = lazy_regex(f"[{UNSPACED}]{{2,}}")
# The end of a block, or an address. A slash alone makes none: `TCP/IP`.
_NOT_PROSE = lazy_regex(
    rf"""
      \s | {ADDRESS_START} | [^@]++@. | 10\.\d+/ | localhost[:/]
    | [~.]{{0,2}}/. | .?:?\\.                                            # a path from its root
    | [^/]{{1,500}}\.[a-z0-9]{{1,12}}(?::\d+)?/(?!\p{{Lu}}++$)             # a host and a path
    | [^/]++/[^.]*+\.\w                                                  # folders and a file
    """,
    regex.VERBOSE,
)
_WRAPPED = re.compile("[-‐\u00ad] ?\n|\u00ad")
_ODD_SPACE = re.compile("[\n\xa0]|  ")
_SIGNS_OF_OTHER_FORMS = (*"\n\t\f/\\@", "  ", "www.", "mailto:", "urn:", "doi:", "DOI:", "iv:", "localhost")
_SINGULAR_DETERMINERS = frozenset({"a", "an", "each", "every", "one", "another"})


def _function_words(grammar: Grammar) -> frozenset[str]:
    return STOP_WORDS if grammar.code == "en" else grammar.function_words


def split(text: str, grammar: Grammar) -> list[str]:
    """Gaps and tokens in turn, beginning and ending with a gap. Together they are the text."""
    code = grammar.code
    own_tokens = _OWN_TOKENS.get(code, "") if grammar.is_multilingual else ""
    joins_at_apostrophe = not (grammar.is_multilingual and code in ("tr", "az"))
    pattern = token_pattern(_function_words(grammar), own_tokens, joins_at_apostrophe=joins_at_apostrophe)
    if code not in UNSPACED_LANGUAGES:
        pieces = alphabet.split(pattern, text)
        return particles.cut_off(pieces, code) if grammar.is_multilingual else pieces
    pieces, done = [], 0
    for run in _UNSPACED_RUN.finditer(text):
        pieces += alphabet.split(pattern, text[done : run.start()])
        for word in _word_breaker()(run.group(), code):
            pieces += [word, ""]
        pieces.pop()
        done = run.end()
    return pieces + alphabet.split(pattern, text[done:])


@cache
def _word_breaker() -> type:
    from icu4py.breakers import WordBreaker

    return WordBreaker


def forms_in_text(tokens: list[str], text: str, grammar: Grammar) -> list[str]:
    """The forms of a running text's tokens, corrected by what the rest of it shows."""
    forms = tokens if is_plain_line(text) else forms_of(tokens)
    if grammar.code != "en" or capitals.may_have_passage(text):
        forms = capitals.in_ordinary_case(forms, _function_words(grammar), grammar.code)
    return _with_plurals_resolved(forms, text) if grammar.is_english else forms


def is_plain_line(text: str) -> bool:
    """A quick test, which titles and most abstracts pass, that each token is its own form."""
    return text.isascii() and not any(map(text.__contains__, _SIGNS_OF_OTHER_FORMS))


def forms_of(tokens: list[str]) -> list[str]:
    """Each token on one line, with `BREAK` for what is no prose."""
    changed = {}
    lower: set[str] = set()
    for token in set(filterfalse(str.isalnum, tokens)):
        if (len(token) == 1 and not token.isspace()) or token.replace("-", "").isalnum():
            continue
        if _NOT_PROSE.match(token):
            changed[token] = BREAK
        elif _WRAPPED.search(token):
            lower = lower or {token.lower() for token in set(tokens)}
            changed[token] = " ".join(unwrap(token, lower).split())
        elif _ODD_SPACE.search(token):
            changed[token] = " ".join(token.split())
    return list(map(changed.get, tokens, tokens)) if changed else tokens


def _with_plurals_resolved(forms: list[str], text: str) -> list[str]:
    """`bases` becomes `basis` where the text shows that it is the plural of that, and not of `base`."""
    for plural, other in OTHER_SINGULAR.items():
        if other not in text or not (f" {plural}" in text or plural.capitalize() in text) or other not in forms:
            continue
        before_other = _words_before(other, forms)
        before_usual = set(_words_before(english_singular(plural), forms).values())
        is_the_only_one = not before_usual and not _SINGULAR_DETERMINERS.isdisjoint(before_other.values())
        telling = set(before_other.values()) - before_usual - STOP_WORDS
        forms = forms.copy()
        for place, before in (_words_before(plural, forms) | _words_before(plural.capitalize(), forms)).items():
            if is_the_only_one or before in telling:
                forms[place] = other
    return forms


def _words_before(word: str, forms: list[str]) -> dict[int, str]:
    """By each of the word's places."""
    return {place: forms[place - 1].lower() if place else "" for place in compress(count(), map(word.__eq__, forms))}
