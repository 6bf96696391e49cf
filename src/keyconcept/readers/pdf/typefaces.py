"""What a PDF's fonts say of their words: bold, italic or monospaced."""

import ctypes
from collections import defaultdict
from functools import lru_cache
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium
import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.fonts import MONOSPACED

_BOLD = lazy_regex(r"(?i)bold|black|heavy|demi|medi(?!um)|CM(?:SS)?BX|CMB\d|SF[BS][XIO](?<!SFSI)")
_ITALIC = lazy_regex(r"(?i:ital|obli|slant)|-\w*It$|CM(?:TI|SL|SSI|BXTI)|SF(?:TI|SL|SI|BI)")
# A variable is slanted, but not stressed.
_MATHS = lazy_regex(r"(?i:math)|CM(?:MI|SY)|MT2?(?:MI|SY)|[pt]xmi")
# Bitmap fonts have no name, and printer drivers give theirs a number.
_ANONYMOUS = lazy_regex(r"(?:[A-Z]{1,2}\d\w*+)?")
# The flags of a font descriptor.
_FIXED_PITCH, _SLANTED = 1, 64
_NARROW_OR_WIDE = frozenset("fijlmrtwIMW")
_LETTERS_MEASURED, _FEWEST_LETTERS = 12, 3


class Typeface(NamedTuple):
    bold: bool = False
    italic: bool = False
    monospaced: bool = False


class Typefaces:
    """For the characters of one page. A font that has no name is told by the widths of its letters."""

    def __init__(self, text: Any, characters: str) -> None:
        self._text, self._characters = text, characters
        self._name, self._flags = ctypes.create_string_buffer(128), ctypes.c_int()
        self._measured: set[int] | None = None

    def at(self, index: int) -> Typeface:
        pdfium.FPDFText_GetFontInfo(self._text, index, self._name, len(self._name), self._flags)
        typeface, is_anonymous = _named(self._name.value, self._flags.value)
        if is_anonymous and not typeface.monospaced:
            self._measured = self._monospaced_fonts() if self._measured is None else self._measured
            return typeface._replace(monospaced=self._font(index) in self._measured)
        # Chinese and Japanese type is of one width by nature.
        return (
            typeface
            if not typeface.monospaced or self._characters[index] < "\u2e80"
            else typeface._replace(monospaced=False)
        )

    def _font(self, index: int) -> int:
        font = pdfium.FPDFTextObj_GetFont(pdfium.FPDFText_GetTextObject(self._text, index))
        return ctypes.cast(font, ctypes.c_void_p).value or 0

    def _monospaced_fonts(self) -> set[int]:
        advances: defaultdict[int, dict[str, float]] = defaultdict(dict)
        left, right, y = ctypes.c_double(), ctypes.c_double(), ctypes.c_double()
        for letter in regex.finditer(r"[A-Za-z](?=[A-Za-z])", self._characters):
            known = advances[self._font(letter.start())]
            if len(known) < _LETTERS_MEASURED and letter[0] not in known:
                pdfium.FPDFText_GetCharOrigin(self._text, letter.start(), left, y)
                pdfium.FPDFText_GetCharOrigin(self._text, letter.end(), right, y)
                known[letter[0]] = right.value - left.value
        return {font for font, known in advances.items() if _are_equal(known)}


def _are_equal(advances: dict[str, float]) -> bool:
    is_telling = len(advances) >= _FEWEST_LETTERS and 0 < len(_NARROW_OR_WIDE & advances.keys()) < len(advances)
    return is_telling and 0 < max(advances.values()) < 1.05 * min(advances.values())


@lru_cache(maxsize=1024)
def _named(written: bytes, flags: int) -> tuple[Typeface, bool]:
    """Also whether the name tells nothing. Its prefix only tells one subset from another."""
    name = written.decode("latin-1").rpartition("+")[2]
    italic = bool(flags & _SLANTED or _ITALIC.search(name)) and not _MATHS.search(name)
    monospaced = bool(flags & _FIXED_PITCH or MONOSPACED.search(name))
    return Typeface(bool(_BOLD.search(name)), italic, monospaced), bool(_ANONYMOUS.fullmatch(name))
