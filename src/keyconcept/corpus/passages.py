"""Pieces of a document's text, made fit to be read on their own."""

from bisect import bisect_left

import regex

from keyconcept.records import Definition, Document, Place, Result
from keyconcept.text.clues.patterns import REFERS_BACK
from keyconcept.text.codes import base_language
from keyconcept.text.sentence_ends import sentence_starts
from keyconcept.text.tokens import unwrap

_WRAPPED_WORD = regex.compile(r"(?<![\w-])[\w-]++(?<=\p{L}-)\r?\n[ \t]*+\p{L}[\w-]*+")
_WORD = regex.compile(r"[\w-]+")
_NEARBY_CHARS = 5_000
_PARAGRAPH_END = regex.compile(r"\n\s*\n")
_LEAD_IN_CHARS = 500


def plain(result: Result | Document, start: int, end: int) -> str:
    """On one line, without the marks of Markdown."""
    markup, pieces = result.layout.markup, []
    for first, last in markup[max(bisect_left(markup, (start,)) - 1, 0) : bisect_left(markup, (end,))]:
        pieces.append(result.text[start:first])
        start = max(start, last)
    text = "".join([*pieces, result.text[start:end]])
    if _WRAPPED_WORD.search(text):
        nearby = set(_WORD.findall(result.text[max(end - _NEARBY_CHARS, 0) : end + _NEARBY_CHARS].lower()))
        text = _WRAPPED_WORD.sub(lambda word: unwrap(word[0].replace("\r", ""), nearby), text)
    return " ".join(text.split())


def wording(document: Result | Document, definition: Definition | Place) -> str:
    """A quoted definition on one line and without markup, or the user's own words."""
    return plain(document, definition.start, definition.end) if definition.end > definition.start else definition.text


def lead_in_start(document: Document, definition: Definition) -> int:
    """`This is called osmosis` means nothing alone, so its quotation starts with the sentence before."""
    if not REFERS_BACK.match(plain(document, definition.start, definition.end)):
        return definition.start
    begin = max(definition.start - _LEAD_IN_CHARS, 0)
    begin += max((gap.end() for gap in _PARAGRAPH_END.finditer(document.text[begin : definition.start])), default=0)
    before = document.text[begin : definition.start].rstrip()
    return begin + max(sentence_starts(before, base_language(document.language or "")), default=0)
