"""A stretch of a document as a reader should see it quoted: on one line, with its code and formulas, without markup."""

from bisect import bisect_left
from collections.abc import Iterator
from html import unescape
from typing import Literal, NamedTuple

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.records import Definition, Document, Place, Range, Result
from keyconcept.text.tokens import UNSPACED, unwrap

Kind = Literal["words", "code", "maths"]

_WRAPPED_WORD = lazy_regex(r"(?<![\w-])[\w-]++(?<=\p{L}-)\r?\n[ \t]*+\p{L}[\w-]*+")
_WORD = lazy_regex(r"[\w-]+")
_NEARBY_CHARS = 5_000
_GAP = "\0"  # stands for what was left out, until the spaces around it are settled
_EMPTY_BRACKETS = lazy_regex(rf"\s*+[(\[](?:\s|[,;])*+{_GAP}(?:[\s,;{_GAP}])*+[)\]]")
_GAP_BEFORE_STOP = lazy_regex(rf"(?<!\s)\s*+{_GAP}[\s{_GAP}]*+(?=[.,;:!?)\]])")
_GAP_BETWEEN_WORDS = lazy_regex(rf"(?<=\w){_GAP}{{3,}}+(?=\w)")
_BULLET = lazy_regex(r"(?P<before>\S?)[ \t\r]*+\n\s*+[-*+•][ \t]++")
_UNSPACED_WRAP = lazy_regex(rf"(?<=[{UNSPACED}，。、；：])[ \t\r]*+\n[ \t]*+(?=[{UNSPACED}])")
_HTML_SIGN = lazy_regex(r"&#?\w++;|<br\s*+/?>")
_ESCAPE = lazy_regex(r"\\(?=[*_\]`])")
_SPACES = lazy_regex(r"\s++")
_FORMULA = lazy_regex(r"(?s)(?:\$\$?|\\[(\[])(.*?)(?:\$\$?|\\[)\]])")


class Piece(NamedTuple):
    kind: Kind
    text: str  # a formula is in TeX, without its dollars

    def __str__(self) -> str:
        return f"${self.text}$" if self.kind == "maths" else self.text


def pieces(document: Document | Result, start: int, end: int) -> list[Piece]:
    layout, found = document.layout, list[Piece]()
    kinds: tuple[Kind, ...] = ("code", "maths")
    verbatim = sorted((span, kind) for kind in kinds for span in clipped(getattr(layout, kind), start, end))
    for (first, last), kind in verbatim:
        found += [Piece("words", _words(document, start, first)), _verbatim(document, kind, first, last)]
        start = last
    found.append(Piece("words", _words(document, start, end)))
    found[0] = Piece("words", found[0].text.lstrip())
    found[-1] = Piece("words", found[-1].text.rstrip())
    return [piece for piece in found if piece.text]


def plain(document: Document | Result, start: int, end: int) -> str:
    return "".join(map(str, pieces(document, start, end)))


def wording_pieces(document: Document | Result, definition: Definition | Place) -> list[Piece]:
    """Of a quoted definition, or of the user's own words."""
    if definition.end > definition.start:
        return pieces(document, definition.start, definition.end)
    return typed_pieces(definition.text)


def typed_pieces(text: str) -> list[Piece]:
    """Of words that mark code and formulas as Markdown does."""
    parts = regex.split(r"`([^`]++)`|(?<![\w$])\$(?=[^\s\d])([^$]++)(?<=\S)\$", " ".join(text.split()))
    kinds: tuple[Kind, ...] = ("words", "code", "maths")
    return [Piece(kinds[number % 3], part) for number, part in enumerate(parts) if part]


def wording(document: Document | Result, definition: Definition | Place) -> str:
    return "".join(map(str, wording_pieces(document, definition)))


def clipped(ranges: tuple[Range, ...], start: int, end: int) -> Iterator[Range]:
    """The parts of the ranges that lie between two offsets."""
    for first, last in ranges[max(bisect_left(ranges, (start,)) - 1, 0) : bisect_left(ranges, (end,))]:
        if last > start:
            yield max(first, start), min(last, end)


def _verbatim(document: Document | Result, kind: Kind, start: int, end: int) -> Piece:
    text = " ".join(_visible(document, start, end).replace(_GAP, "").split())
    formula = _FORMULA.fullmatch(text) if kind == "maths" else None
    return Piece(kind, formula[1].strip() if formula else text)


def _visible(document: Document | Result, start: int, end: int) -> str:
    layout, parts = document.layout, []
    gaps = [(*span, _GAP) for span in clipped(layout.unseen, start, end)]
    for first, last, filler in sorted([*gaps, *((*span, "") for span in clipped(layout.markup, start, end))]):
        parts += [document.text[start:first], filler * (last - first)]
        start = max(start, last)
    return "".join([*parts, document.text[start:end]])


def _words(document: Document | Result, start: int, end: int) -> str:
    text = _visible(document, start, end)
    if _GAP in text:
        text = _GAP_BEFORE_STOP.sub("", _EMPTY_BRACKETS.sub("", text))
        text = _GAP_BETWEEN_WORDS.sub(" ", text).replace(_GAP, "")
    if document.layout.markup or document.layout.unseen:  # so the text is the source that its author typed
        text = _ESCAPE.sub("", _HTML_SIGN.sub(lambda sign: " " if "<" in sign[0] else unescape(sign[0]), text))
    if "\n" in text:
        if _WRAPPED_WORD.search(text):
            nearby = set(_WORD.findall(document.text[max(end - _NEARBY_CHARS, 0) : end + _NEARBY_CHARS].lower()))
            text = _WRAPPED_WORD.sub(lambda word: unwrap(word[0].replace("\r", ""), nearby), text)
        text = _BULLET.sub(_between_items, _UNSPACED_WRAP.sub("", text))
    return _SPACES.sub(" ", text)


def _between_items(bullet: regex.Match[str]) -> str:
    """An item that ends in no mark of its own gets a semicolon."""
    is_joined = bullet.string.endswith((" and", " or"), 0, bullet.end("before"))
    return bullet["before"] + ("; " if bullet["before"].isalnum() and not is_joined else " ")
