"""Where in a phrase a token may stand. A token's role is a sum of bits."""

from itertools import groupby

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.text import casing, particles, word_lists
from keyconcept.text.codes import UNSPACED_LANGUAGES
from keyconcept.text.grammar import Grammar
from keyconcept.text.token_pattern import POINTER, TITLE, any_of
from keyconcept.text.tokens import POSSESSIVES, UNSPACED
from keyconcept.text.word_lists import CONNECTORS, STOP_WORDS

WORD = 1  # it is no punctuation
STARTS = 2  # it may be a phrase's first token
ENDS = 4  # it may be the last
JOINS = 8  # it may be anywhere between
STANDS_ALONE = 16  # it may be a whole phrase
CONTENT = WORD | STARTS | ENDS | JOINS | STANDS_ALONE

_LONGEST_WORD = 60
_SHORT_WORD = 2  # a longer one in a list of stop words may be a noun
_APOSTROPHES = str.maketrans("’ʼ´`‘", "'''''")
_CONTRACTIONS = ("n't", "'re", "'ve", "'ll", "'d", "'m")
# Words that only look like a drawn-out `er`, `oh` or `um`.
_NO_HESITATIONS = frozenset({"err", "eer", "uum"})
_UNSPACED = lazy_regex(f"[{UNSPACED}]")
_NAME_THAT_OPENS_WITH_A_SIGN = lazy_regex(r"\.\p{L}|\(.")
# What the pattern takes as one token so that none of its pieces becomes a concept.
_CITATION = lazy_regex(rf"(?i:{POINTER})[. ]+\(?[A-Z]?\.?\d|(?:.+ )?et\.? al$|.+ \(?\d{{4}}|.+, \p{{Lu}}\.")
_POINTS_ELSEWHERE = lazy_regex(
    rf"""
      (?!(?:asp|vb|ado|ml)\.net$)[^\p{{Lu}}]+\.{any_of(word_lists.DOMAINS)}(?::\d+)?$
    | .+\..+\.{any_of(word_lists.DOMAINS | {"io", "ai"})}(?::\d+)?$
    | .+\.{any_of(word_lists.DOCUMENT_SUFFIXES)}$
    | .*\p{{Ll}}.*\.(?:md|rst)$                                         # but README.md is a name
    | (?=.*\d.*\d)(?=.*\d[a-f])(?=.*[a-f]\d)[0-9a-f]{{7}}[0-9a-f-]*$      # a commit or a UUID
    """,
    regex.VERBOSE,
)
_OPENS_A_NAME = lazy_regex(rf"{TITLE}\.|\p{{L}}+ \p{{Lu}}\.")
_LETTERS_OF_HESITATIONS = "".join(set("".join(word_lists.HESITATIONS)))
_LETTERS_OF_ANY_HESITATION = "".join(set("".join(word_lists.HESITATIONS | word_lists.FOREIGN_HESITATIONS)))


def is_plain_english(lower: str) -> bool:
    """Whether a word of letters is sure to be a content word."""
    return 1 < len(lower) <= _LONGEST_WORD and lower not in STOP_WORDS and lower.strip(_LETTERS_OF_HESITATIONS) != ""


def word_role(form: str, grammar: Grammar) -> int:
    if grammar.is_english and form.isascii() and form.replace("-", "").isalpha() and is_plain_english(form.lower()):
        return CONTENT
    if len(form) == 1 and not form.isalnum():
        return WORD | JOINS if form == "&" else 0
    if form.replace(".", "").isdecimal() and form[0] != "." and len(form) <= _LONGEST_WORD:
        return WORD | JOINS | ENDS
    if grammar.is_multilingual and particles.is_case_ending(form, grammar.code):
        return WORD | JOINS
    if grammar.is_multilingual and particles.is_particle(form, grammar.code):
        return WORD
    if form in POSSESSIVES or form == "v.":
        return WORD | JOINS
    if len(form) > _LONGEST_WORD or not (form[:1].isalnum() or _NAME_THAT_OPENS_WITH_A_SIGN.match(form)):
        return 0
    if "." in form or " " in form or (len(form) > 6 and not form.strip("0123456789abcdef-")):
        if _CITATION.match(form) or _POINTS_ELSEWHERE.match(form):
            return 0
        if _OPENS_A_NAME.fullmatch(form):
            return WORD | STARTS | JOINS
    lower = casing.lower(form, grammar.code)
    lower = lower if lower.isalnum() else lower.translate(_APOSTROPHES)
    # Text in capitals has been put in lower case, so what is still in capitals is likely an acronym.
    in_capitals = len(form) > 1 and form.isupper() and form.isascii()
    if not in_capitals and _is_hesitation(lower, grammar):
        return WORD
    if not form.isascii() and _UNSPACED.match(form):
        # Without a word breaker these tokens are single characters, not words.
        return CONTENT if grammar.code in UNSPACED_LANGUAGES else 0
    if grammar.is_multilingual and not in_capitals and len(lower) <= _SHORT_WORD and lower in grammar.function_words:
        return WORD | JOINS
    if grammar.is_multilingual and form in grammar.function_words and len(form) == _SHORT_WORD + 1:
        return CONTENT & ~STARTS  # before another word it is an article, whatever it may be alone
    if not any(map(str.isalpha, form)) or form in ("A", "I"):
        return WORD | JOINS | ENDS  # Apollo 11, vitamin A
    if grammar.is_english and form not in word_lists.NAMES_LIKE_STOP_WORDS:
        if lower in CONNECTORS:
            return WORD | JOINS
        if lower in STOP_WORDS or lower.endswith(_CONTRACTIONS):
            return WORD
    return CONTENT & ~STANDS_ALONE if len(form) == 1 else CONTENT


def _is_hesitation(lower: str, grammar: Grammar) -> bool:
    sounds = word_lists.HESITATIONS if grammar.code == "en" else word_lists.FOREIGN_HESITATIONS
    if lower.strip(_LETTERS_OF_ANY_HESITATION) or lower in _NO_HESITATIONS:
        return False
    return "".join(letter for letter, _ in groupby(lower)) in sounds
