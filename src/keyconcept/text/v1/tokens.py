"""Split text into tokens."""

import re
from functools import cache
from itertools import filterfalse

import regex

from keyconcept.errors import require
from keyconcept.text.codes import UNSPACED_LANGUAGES
from keyconcept.text.language import Language
from keyconcept.text.tokens import BREAK, UNSPACED, unwrap

_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]"
_ANY_TOKEN = rf"""
      [A-Za-z]++(?=\ )                                  # most words, cheaply
    | (?:[\u2029\f]|\n[ \t]*+\n|(?<=\S)\t)\s*+          # the end of a paragraph, block or cell
    | (?:(?:https?|ftp)://|www\.)[^\s<>"]*[^\s<>".,;:!?)\]]
    | (?<![\w.+-])[\w.+-]{{1,64}}+@[\w-]++(?:\.[\w-]++)++
    | (?:[A-Za-z]\.){{2,12}}+(?!{_LETTER})              # U.S.
    | (?<=[\w.+\#])['’][sS]\b
    | {_LETTER}++
      (?:
        (?: [-‐‑–&_\u00ad\u200c\u200d]
          | (?<=\p{{L}})[-‐\u00ad]\ ?\n[ \t]*+(?=\p{{L}})   # a word wrapped at a hyphen
          | ['’](?![sS]\b)
          | (?<=\d)[.,](?=\d)
          | (?<=\p{{Lu}})/(?=\p{{Lu}}(?!\p{{Ll}}))      # TCP/IP
          | \.(?=js\b|NET\b)
        ){_LETTER}++
      )*+
      (?:\+\+\d*+|(?<=\p{{L}}|\p{{L}}\d)[+\#](?!{_LETTER}))?    # C++, C#, CD4+
    | [^\s\u200b\ufeff]\p{{M}}*+
    """
# What the pattern's Unicode classes come to in ASCII, which the standard library matches twice as fast.
_IN_ASCII = {_LETTER: "[A-Za-z0-9]", r"(?<=\p{L}|\p{L}\d)": r"(?:(?<=\p{L})|(?<=\p{L}\d))", r"\p{M}*+": ""}
_IN_ASCII |= {r"\p{L}": "[A-Za-z]", r"\p{Lu}": "[A-Z]", r"\p{Ll}": "[a-z]"}
# Python 3.11.2's `re` gets possessive repeats wrong. Here they only spare work, so it goes without them.
_IN_ASCII |= {"++": "+", "*+": "*", "}+": "}"}
# Marks that are neither letters nor spaces behave the same in both.
_NOT_ASCII = re.compile(r"[^\x00-\x1b\x20-\x7e\u2029‐‑–—‘’“”…•·×°±§©®€£¥]")
_ELISION = r"(?i:[cdjlmnst]|(?:jus|lors|puis)?qu|un|quest|(?:de|ne|a|da|su|que)ll)['’](?=\p{L})"
_ELIDING_LANGUAGES = frozenset({"fr", "it", "ca"})
_NOT_PROSE = regex.compile(r"\s|(?:https?|ftp)://|www\.|.+@.")
_UNSPACED_RUN = regex.compile(f"[{UNSPACED}]{{2,}}")


def split(text: str, language: Language) -> list[str]:
    if language.has_word_lists and language.code in _ELIDING_LANGUAGES:
        return _any_token(f"{_ELISION}|").split(text)
    if not _NOT_ASCII.search(text):
        return _ascii_token().split(text)
    if language.code not in UNSPACED_LANGUAGES:
        return _any_token().split(text)
    pieces, done = [], 0
    for run in _UNSPACED_RUN.finditer(text):
        pieces += _any_token().split(text[done : run.start()])
        for word in _word_breaker()(run.group(), language.code):
            pieces += [word, ""]
        pieces.pop()
        done = run.end()
    return pieces + _any_token().split(text[done:])


@cache
def _any_token(first_choice: str = "") -> regex.Pattern[str]:
    return regex.compile(f"({first_choice}{_ANY_TOKEN})", regex.VERBOSE | regex.V1)


@cache
def _ascii_token() -> re.Pattern[str]:
    pattern = _ANY_TOKEN
    for general, plain in _IN_ASCII.items():
        pattern = pattern.replace(general, plain)
    return re.compile(f"({pattern})", re.VERBOSE)


@cache
def _word_breaker() -> type:
    return require("icu4py.breakers", extra="icu").WordBreaker


def forms_of(tokens: list[str]) -> list[str]:
    odd = {token for token in filterfalse(str.isalnum, tokens) if len(token) > 1 or token.isspace()}
    changed = {token: BREAK for token in odd if _NOT_PROSE.match(token)}
    if wrapped := [token for token in odd if token not in changed and ("\n" in token or "\u00ad" in token)]:
        lower = {token.lower() for token in set(tokens)}
        changed |= {token: unwrap(token, lower) for token in wrapped}
    return list(map(changed.get, tokens, tokens)) if changed else tokens
