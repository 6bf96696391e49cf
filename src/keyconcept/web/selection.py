"""From the stretch of text that a person selected to the phrase that they meant."""

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.records import Document, Range, is_within
from keyconcept.text.excerpts import plain
from keyconcept.text.tokens import UNSPACED

_LETTER = rf"[\p{{L}}\p{{N}}\p{{M}}--[{UNSPACED}]]"
_INSIDE_WORD = lazy_regex(rf"(?<={_LETTER})(?={_LETTER})", regex.V1)
# From the first letter to the last, with the signs that belong to names such as .NET, C++ and F#.
_PHRASE = lazy_regex(r"(?:(?<![\w.])\.(?=\p{Lu}))?[\p{L}\p{N}](?:.*[\p{L}\p{N}\p{M}])?(?:\+\+?|#)?")
_POSSESSIVE = lazy_regex(r"['’]s$")


def nearest(text: str, words: str, offset: int) -> Range | None:
    """Where the words stand, closest to where they stood. The text may have been edited since."""
    starts = [start for start in (text.find(words, offset), text.rfind(words, 0, offset + len(words))) if start >= 0]
    start = min(starts, key=lambda start: abs(start - offset), default=None)
    return (start, start + len(words)) if words and start is not None else None


def selected_phrase(document: Document, start: int, end: int) -> str:
    """In whole words, without markup or the punctuation around it. Empty if there is no word."""
    text, markup = document.text, document.layout.markup
    start, end = min(start, len(text)), min(end, len(text))
    while _INSIDE_WORD.match(text, start) and not is_within(markup, start):
        start -= 1
    while _INSIDE_WORD.match(text, end) and not is_within(markup, end):
        end += 1
    if not (found := _PHRASE.search(plain(document, start, end))):
        return ""
    phrase = _POSSESSIVE.sub("", found[0])
    return phrase + ")" * (phrase.count("(") > phrase.count(")"))
