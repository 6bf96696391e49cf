"""Plain text, and the one place where bytes become text."""

import warnings

import chardet

from keyconcept.errors import InputError
from keyconcept.limits import MAX_FILE_BYTES, check_chars
from keyconcept.readers.files import StrPath, opened, read_limited
from keyconcept.readers.numbered_sections import with_numbered_sections
from keyconcept.readers.parsed import Parsed, ReadOptions
from keyconcept.records import Document

# Offered every encoding, the detector takes Western text with a few accents for something exotic.
_ENCODINGS = """ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256
    koi8-r cp932 euc-jp iso-2022-jp gb18030 big5 cp949""".split()
# A page's own declaration counts only if its encoding is offered too.
_PAGE_ENCODINGS = """iso-8859-1 iso-8859-2 iso-8859-5 iso-8859-6 iso-8859-7 iso-8859-8 iso-8859-9 iso-8859-13
    iso-8859-15 cp1257 cp1258 cp874 tis-620 koi8-u shift_jis euc-kr""".split()
# The detector's confidence in a declaration.
_CERTAIN = 0.95


def decode(data: bytes, name: str, *, is_page: bool = False) -> str:
    """The text of a file, with its line ends kept and its byte-order mark dropped."""
    encoding = encoding_of(data, name, is_page=is_page)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        raise InputError(f"{_bad_byte(error, name)} is not valid {encoding}. Save the file as UTF-8") from error


def encoding_of(data: bytes, name: str, *, is_page: bool = False) -> str:
    """A code page is only ever a guess, so it comes with a warning."""
    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=_ENCODINGS + _PAGE_ENCODINGS if is_page else _ENCODINGS,
        prefer_superset=is_page,
        compat_names=False,
    )
    encoding = found["encoding"] or "utf-8"  # the colour codes of a terminal's log look binary to the detector
    if 0 in data and not encoding.startswith(("utf-16", "utf-32")):
        raise InputError(f"{name}: this is binary data (byte {data.index(0) + 1} is zero). Save text as UTF-8")
    if not encoding.startswith("utf") and _is_damaged_utf8(data):
        return "utf-8"  # so that decoding names the byte, where a code page would garble every accent
    if found["confidence"] < _CERTAIN and not encoding.startswith("utf"):
        try:
            data.decode()
        except UnicodeDecodeError as error:
            warnings.warn(f"{_bad_byte(error, name)} is not UTF-8, so the file is read as {encoding}", stacklevel=1)
    return encoding


def _is_damaged_utf8(data: bytes) -> bool:
    """Text in a code page seldom forms a UTF-8 sequence by chance, and so has far more stray bytes than sequences."""
    text = data.decode(errors="ignore")
    return 0 < len(data) - len(text.encode()) <= len(text) - len(text.encode("ascii", "ignore"))


def _bad_byte(error: UnicodeDecodeError, name: str) -> str:
    line = error.object.count(b"\n", 0, error.start) + 1
    return f"{name}:{line}: byte {error.start + 1} (0x{error.object[error.start]:02X})"


def source_text(data: bytes, name: str, options: ReadOptions) -> str:
    """For formats that people type, whose source is held to the limit before any time is spent on parsing it."""
    text = decode(data, name)
    check_chars(len(text), options.max_chars, name)
    return text


def read_text(path: StrPath) -> str:
    with opened(path) as file:
        return decode(read_limited(file, str(path), MAX_FILE_BYTES), str(path))


def parse(data: bytes, name: str, options: ReadOptions) -> Parsed:
    return Parsed(with_numbered_sections(Document(source_text(data, name, options), id=name)), name)
