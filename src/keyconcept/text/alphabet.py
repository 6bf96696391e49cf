"""Let a pattern of the standard library's `re` read any script.

`re` is twice as fast as `regex`, but has no classes for capitals, marks or scripts. So the pattern names only the
commonest alphabets, and reads a copy of the text in which a stand-in of the same class replaces every other character.
"""

import re
from bisect import bisect_left, bisect_right
from functools import lru_cache
from itertools import accumulate

from keyconcept.lazy_regex import lazy_regex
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
_CLASS = lazy_regex("|".join(f"({members})" for members in _STAND_INS))
_UNCOMMON = re.compile(rf"([^\x00-\x7f{UPPER}{LOWER}\u2029\xa0‐‑–—‘’“”«»„…•·×°§©®™€£¥→]+)")


def split(pattern: re.Pattern[str], text: str) -> list[str]:
    """As `pattern.split` would if it knew every script."""
    if text.isascii():
        return pattern.split(text)
    parts = _UNCOMMON.split(text)  # common and uncommon in turn
    edges = list(accumulate(map(len, parts)))
    parts[1::2] = ["".join(map(_stand_in, part)) for part in parts[1::2]]
    pieces = pattern.split("".join(parts))
    bounds = [0, *accumulate(map(len, pieces))] if len(parts) > 1 else []
    restored = 0
    for start, end in zip(edges[:-1:2], edges[1::2], strict=True):
        first, restored = max(bisect_right(bounds, start) - 1, restored), bisect_left(bounds, end)
        for piece in range(first, restored):
            pieces[piece] = text[bounds[piece] : bounds[piece + 1]]
    return pieces


@lru_cache(maxsize=20_000)
def _stand_in(character: str) -> str:
    found = _CLASS.match(character)
    return list(_STAND_INS.values())[(found.lastindex or 0) - 1] if found else character
