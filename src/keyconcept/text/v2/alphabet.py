"""Let a pattern of the standard library's `re` read any script.

`re` is twice as fast as `regex`, but has no classes for capitals, marks or scripts. So the pattern names only the
commonest alphabets, and reads a copy of the text in which a stand-in of the same class replaces every other character.
"""

import re
from functools import lru_cache
from itertools import accumulate

import regex

from keyconcept.text.tokens import UNSPACED

UPPER, LOWER = "A-ZÀ-ÖØ-ÞŒΑ-ΡΣ-ΩА-ЯЁ", "a-zß-öø-ÿœµα-ωа-яё"
CASELESS_LETTER, MARK, DIGIT, NUMERAL = "ª", "\u0301", "٠", "₂"
_SIGN = "†"

_STAND_INS = {
    f"[{UNSPACED}]": _SIGN,  # each is a token of its own, unless a word breaker is used
    r"\p{Lu}": "Ä",
    r"\p{Ll}": "ä",
    r"\p{L}": CASELESS_LETTER,
    r"\p{M}": MARK,
    r"\d": DIGIT,
    r"\p{N}": NUMERAL,
    r"[\s\u200b\ufeff]": "\u2009",
    r"[^±−′´\u00ad\u200c\u200d]": _SIGN,
}
_CLASS = regex.compile("|".join(f"({members})" for members in _STAND_INS))
_UNCOMMON = re.compile(rf"[^\x00-\x1b\x20-\x7e{UPPER}{LOWER}\u2029\xa0‐‑–—‘’“”«»„…•·×°§©®™€£¥→]+")


def split(pattern: re.Pattern[str], text: str) -> list[str]:
    """As `pattern.split` would if it knew every script."""
    readable = _UNCOMMON.sub(lambda run: "".join(map(_stand_in, run[0])), text)
    pieces = pattern.split(readable)
    if readable == text:
        return pieces
    ends = list(accumulate(map(len, pieces)))
    return list(map(text.__getitem__, map(slice, [0, *ends], ends)))


@lru_cache(maxsize=20_000)
def _stand_in(character: str) -> str:
    found = _CLASS.match(character)
    return list(_STAND_INS.values())[(found.lastindex or 0) - 1] if found else character
