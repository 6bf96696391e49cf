"""The order of each language's alphabet, from ICU. icu4py ships the library, but wraps no collator."""

import ctypes
import unicodedata
from functools import cache, lru_cache
from string import ascii_uppercase
from typing import Any

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.text import casing

_STRENGTH, _PRIMARY = 5, 0  # UCOL_STRENGTH and UCOL_PRIMARY: letters count, and their accents and case do not
_NUMERIC, _ON = 7, 17
_IGNORED = lazy_regex(r"[^\w ]|_")
# In Chinese order, this and a Latin letter stands before all the characters whose pinyin begins so.
_PINYIN_MARK = "\ufdd0"
_HAN = lazy_regex(r"\p{Han}")
OTHERS = "0–9"


class Alphabet:
    """Sorts word by word, so `sea level` comes before `seabed`."""

    def __init__(self, language: str) -> None:
        self._language, status = language, ctypes.byref(ctypes.c_int())
        self._collator = ctypes.c_void_p(_function("ucol_open", ctypes.c_void_p)(language.encode(), status))
        for attribute, value in ((_STRENGTH, _PRIMARY), (_NUMERIC, _ON)):
            _function("ucol_setAttribute", None)(self._collator, attribute, value, status)

    def key(self, name: str) -> bytes:
        return self._key(sortable(name))

    def letter(self, name: str) -> str:
        """The heading that a name stands under: E for `éclipse`, in Swedish Å for `ål`, in Czech CH for `chyba`."""
        name = sortable(name)
        if not (first := name[:1]).isalpha():
            return OTHERS
        if _HAN.match(first) and self._language == "zh":
            marks = (letter for letter in reversed(ascii_uppercase) if letter not in "IUV")
            return next((letter for letter in marks if self._key(_PINYIN_MARK + letter) <= self._key(first)), first)
        if _HAN.match(first):
            return "漢"
        if not self._key(name[:2]).startswith(self._key(first)):
            return name[:2].upper()
        bare = unicodedata.normalize("NFD", first)[0]
        return casing.upper(bare if self._key(first).startswith(self._key(bare)) else first, self._language)

    def _key(self, text: str) -> bytes:
        units = text.encode("utf-16-le", "replace")
        room = ctypes.create_string_buffer(8 * len(units) + 16)
        _function("ucol_getSortKey", ctypes.c_int)(self._collator, units, len(units) // 2, room, len(room) - 1)
        return room.value


@lru_cache(maxsize=100)
def alphabet_of(language: str) -> Alphabet:
    return Alphabet(language)


def sortable(name: str) -> str:
    """Without its signs, which an index passes over."""
    return _IGNORED.sub("", unicodedata.normalize("NFC", name).replace("-", " ")).strip()


@cache
def _function(name: str, result: Any) -> Any:
    from importlib import metadata  # slow to import

    import icu4py.breakers  # which loads the libraries that this one needs

    files = (file for file in metadata.files("icu4py") or () if regex.match(r"libicui18n|icuin", file.name))
    library = ctypes.CDLL(str(next(files).locate()))
    function = getattr(library, f"{name}_{icu4py.icu_version_info[0]}")
    function.restype = result
    return function
