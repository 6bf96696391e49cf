"""What PDFium knows of each page: its lines of words, with their places and type."""

import ctypes
import math
import sys
import threading
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium
import regex

from keyconcept.errors import InputError
from keyconcept.lazy_regex import lazy_regex
from keyconcept.limits import check_chars, check_unpacked
from keyconcept.readers.parsed import ReadOptions
from keyconcept.readers.pdf.typefaces import Typeface, Typefaces

# PDFium must never run on two threads at once.
_LOCK = threading.Lock()
# PDFium gives a hyphen at a line end as one of these, and leaves out the line end.
_WORD = lazy_regex(r"[^\s\x02\ufffe]++[\x02\ufffe]?")
_HYPHENS = str.maketrans({"\x02": "-", "\ufffe": "-"} | dict.fromkeys(map(chr, (0, 1, *range(3, 32)))))
_ACCENTS = dict(zip("´¨ˆ˜ˇ¸˝˚", "\u0301\u0308\u0302\u0303\u030c\u0327\u030b\u030a", strict=True))
_LOOSE_ACCENT = lazy_regex(rf"([{''.join(_ACCENTS)}])(\p{{L}})")
RIGHT_TO_LEFT = lazy_regex(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
_NOTE_NUMBER = lazy_regex(r"\p{L}{2}(?P<letter>\p{L})[.,;:!?)”’\"]{0,3}+(?P<digits>\d{1,3})[.,;:)]?$")
_STREAM = regex.compile(rb"(?<!end)stream\r?\n")


class Word(NamedTuple):
    text: str
    left: float
    right: float
    typeface: Typeface


@dataclass(slots=True)
class Line:
    """`base` is the baseline, and grows down the page. Lengths are in points."""

    words: list[Word]
    base: float
    size: float
    column: int = 0
    is_prose: bool = True

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def left(self) -> float:
        return min(self.words[0].left, self.words[-1].left)  # Arabic and Hebrew begin at the right

    @property
    def right(self) -> float:
        return max(self.words[0].right, self.words[-1].right)


@dataclass(slots=True)
class Page:
    number: int
    label: str | None
    lines: list[Line]
    has_picture: bool
    is_landscape: bool


@dataclass(frozen=True)
class Pdf:
    document: Any
    name: str
    max_chars: int

    def title(self) -> str:
        try:
            return self.document.get_metadata_value("Title").strip()
        except UnicodeDecodeError:
            return ""

    def pages(self) -> Iterator[Page]:
        size = 0
        for index in range(len(self.document)):
            with closing(self.document[index]) as page, closing(page.get_textpage()) as text:
                check_chars(size := size + text.count_chars(), self.max_chars, self.name)
                lines = _lines(text.raw)
                has_picture = len(lines) < 5 and any(page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))
                width, height = page.get_size()
            yield Page(index + 1, self.document.get_page_label(index) or None, lines, has_picture, width > height)


@contextmanager
def opened_pdf(data: bytes, name: str, options: ReadOptions) -> Iterator[Pdf]:
    _check_streams(data, name, options.max_file_bytes)
    with _LOCK:
        try:
            with closing(pypdfium2.PdfDocument(data)) as document:
                yield Pdf(document, name, options.max_chars)
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
                raise InputError(f"{name}: is an encrypted PDF. Save a copy without the password") from error
            raise InputError(f"{name}: not a PDF, or a damaged one") from error


def _check_streams(data: bytes, name: str, limit: int) -> None:
    """PDFium unpacks a stream whole, so measure each first. Pictures are never unpacked."""
    total, view = 0, memoryview(data)
    end = 0
    while opening := _STREAM.search(data, end):
        begin = opening.end()
        end = data.find(b"endstream", begin) % (len(data) + 1)
        if b"/Image" in data[max(begin - 1000, 0) : begin].rpartition(b" obj")[2].replace(b"/ImageB", b""):
            continue
        unpacker, size = zlib.decompressobj(), 0
        try:
            for piece in range(begin, end, 1 << 14):
                size += len(unpacker.decompress(view[piece : min(piece + (1 << 14), end)]))
                check_unpacked(size, piece + (1 << 14) - begin, limit, name)
                if unpacker.eof:
                    break
        except zlib.error:
            pass  # not packed, or not in this way
        check_unpacked(total := total + size, len(data), limit, name)


def _spelled(word: str) -> str:
    """TeX draws an accent as a character of its own, and PDFium gives rare letters as two halves."""
    word = word.translate(_HYPHENS).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    accented = _LOOSE_ACCENT.sub(lambda pair: pair[2].replace("ı", "i") + _ACCENTS[pair[1]], word)
    return unicodedata.normalize("NFC", accented).strip("".join(_ACCENTS))


def _without_note_number(text: Any, word: regex.Match[str]) -> str:
    """A footnote's number is small and raised, unlike the 2 of CO2. After a letter or two it is a power."""
    if not (number := _NOTE_NUMBER.search(word[0])):
        return word[0]
    boxes = pdfium.FS_RECTF(), pdfium.FS_RECTF()
    for index, box in zip(
        (word.start() + number.start("letter"), word.start() + number.start("digits")), boxes, strict=True
    ):
        pdfium.FPDFText_GetLooseCharBox(text, index, box)
    letter, digit = boxes
    height = letter.top - letter.bottom
    is_note = digit.top - digit.bottom < 0.9 * height and digit.bottom > letter.bottom + 0.15 * height
    return word[0][: number.start("digits")] + word[0][number.end("digits") :] if is_note else word[0]


def _lines(text: Any) -> list[Line]:
    """In the order drawn. Text that runs across the page's own direction is a stamp or an axis, and is left out."""
    codes = (pdfium.FPDFText_GetUnicode(text, index) for index in range(pdfium.FPDFText_CountChars(text)))
    characters = "".join(chr(code) if code <= 0x10FFFF else " " for code in codes)
    matrix, box, typefaces = pdfium.FS_MATRIX(), pdfium.FS_RECTF(), Typefaces(text, characters)
    x, y = ctypes.c_double(), ctypes.c_double()
    placed = []
    for word in _WORD.finditer(characters):
        first, last = word.start(), word.end() - 1
        spelling = _without_note_number(text, word)
        pdfium.FPDFText_GetMatrix(text, first, matrix)
        leftmost, rightmost = (last, first) if RIGHT_TO_LEFT.match(word[0]) else (first, last)
        pdfium.FPDFText_GetCharOrigin(text, leftmost, x, y)
        pdfium.FPDFText_GetLooseCharBox(text, rightmost, box)
        typeface = typefaces.at(first + (last > first and not word[0][0].isalnum()))
        turns = round(math.atan2(matrix.b, matrix.a) / math.pi * 2) % 4
        left, base = ((x.value, -y.value), (y.value, x.value), (-x.value, y.value), (-y.value, -x.value))[turns]
        right = (box.right, box.top, -box.left, -box.bottom)[turns]
        size = abs(pdfium.FPDFText_GetFontSize(text, first)) * math.hypot(matrix.c, matrix.d)
        written = spelling if spelling.isascii() and spelling.isprintable() else _spelled(spelling)
        if written and math.isfinite(left + right + base + size):
            placed.append((turns, Word(sys.intern(written), left, right, typeface), base, size or 1))

    direction = Counter(turns for turns, *_ in placed).most_common(1)
    lines: list[Line] = []
    longest = 0
    for turns, word_placed, base, size in placed:
        if turns != direction[0][0]:
            continue
        if not lines or abs(base - lines[-1].base) > 0.6 * max(size, lines[-1].size):
            lines.append(Line([], base, size))
            longest = 0
        lines[-1].words.append(word_placed)
        if len(word_placed.text) > longest:  # not by a raised number or a symbol
            lines[-1].base, lines[-1].size, longest = base, round(size, 1), len(word_placed.text)
    return lines
