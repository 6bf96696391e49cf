"""Search ignores case, accents and the like. These functions take them away."""

import re
import unicodedata
from collections.abc import Callable

import numpy as np
import regex
from anyascii import anyascii

from keyconcept.arrays import Ints, offsets_of
from keyconcept.lazy_regex import lazy_regex

_NOT_ASCII = re.compile(r"[^\0-\x7f]+")
_CLUSTER = lazy_regex(r"\X")
# Soft hyphens, marks of direction and the Arabic stretching stroke. The two zero-width signs that part words stay.
_INVISIBLE = lazy_regex(r"[[\p{Default_Ignorable_Code_Point}\u0640]--[\u200b\u200c]]", regex.V1)
# The marks that people leave out when they type. Those of Indic scripts, Thai and kana make another letter.
_OPTIONAL_MARK = lazy_regex(
    r"[[\p{Mn}&&[\p{Inherited}\p{Arabic}\p{Hebrew}\p{Syriac}\p{Cyrillic}]--[\u3099\u309a]]"
    r"[\p{Lm}&&\p{Block=Spacing_Modifier_Letters}]]",
    regex.V1,
)
_LATIN = lazy_regex(r"\p{Latin}")
# Arabic and Persian keyboards give different letters for the same word, and Unicode does not relate them.
_ARABIC_VARIANTS = str.maketrans("ىیکةٱ", "ييكها")


class _Replacements(dict[int, str]):
    """A table for `str.translate` that works out each character when it first meets it."""

    def __init__(self, replace: Callable[[str], str]) -> None:
        self._replace = replace

    def __missing__(self, code: int) -> str:
        self[code] = self._replace(chr(code))
        return self[code]

    def applied(self, text: str) -> str:
        if text.isascii():
            return text
        return unicodedata.normalize("NFC", _NOT_ASCII.sub(lambda run: run[0].translate(self), text))


def _normalized_character(character: str) -> str:
    if _INVISIBLE.match(character):
        return ""
    # Other signs stay, or the `TM` of a trade mark would become part of the word before it.
    if character.isalnum() or unicodedata.east_asian_width(character) == "F":
        return unicodedata.normalize("NFKC", character)
    return character


def _folded_character(character: str) -> str:
    letters = _OPTIONAL_MARK.sub("", unicodedata.normalize("NFD", _normalized_character(character))).casefold()
    return unicodedata.normalize("NFC", "".join(map(_plain_letter, letters)))


def _plain_letter(letter: str) -> str:
    """Unicode does not take ø, ł or æ apart."""
    if letter.isdecimal() or (_LATIN.match(letter) and anyascii(letter).isalpha()):
        return anyascii(letter).lower()
    return letter.translate(_ARABIC_VARIANTS)


_NORMALIZED, _FOLDED = _Replacements(_normalized_character), _Replacements(_folded_character)


def normalized(text: str) -> str:
    """The text with one form for each letter, whether it came decomposed, full-width or in a ligature."""
    return _NORMALIZED.applied(text)


def folded(text: str) -> str:
    """The text in lower case and plain letters: `Łódź` becomes `lodz`, and `Straße` becomes `strasse`."""
    return _FOLDED.applied(text).lower()


class FoldedText:
    """A folded text that knows where its parts stood in the original."""

    def __init__(self, original: str) -> None:
        self.original, self.text = original, folded(original)
        self._offsets = None if original.isascii() else _offsets(original, len(self.text))

    def original_range(self, start: int, end: int) -> tuple[int, int]:
        if self._offsets is None:
            return start, end
        first, last = (self._offsets.searchsorted((start, end), "right") - 1).tolist()
        # Marks that were folded away belong to the letter before them, and so does the rest of a ligature.
        return first, min(last + int(self._offsets[last] < end), len(self.original))


def _offsets(original: str, folded_length: int) -> Ints | None:
    """Where each character begins in the folded text, and where the last one ends. None if nothing has moved."""
    uneven = [code for code in map(ord, set(original)) if len(_FOLDED[code]) != 1]
    if not uneven and len(original) == folded_length:
        return None
    codes = np.frombuffer(original.encode("utf-32-le", "surrogatepass"), "<u4")
    lengths = np.ones(len(codes), np.int32)
    for code in uneven:
        lengths[codes == code] = len(_FOLDED[code])
    if lengths.sum() != folded_length:  # some characters were joined into one, as decomposed Korean is
        for cluster in _CLUSTER.finditer(original):
            if len(cluster[0]) > 1:
                lengths[slice(*cluster.span())] = 0
                lengths[cluster.start()] = len(folded(cluster[0]))
    return offsets_of(lengths)
