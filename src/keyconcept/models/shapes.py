"""What a network sees of a word's spelling, which the lower-case word table hides."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from keyconcept.arrays import Floats

SHAPE_WIDTH = 16
CAPITAL, UPPER, MIXED, DIGIT, HYPHEN = range(5)


@lru_cache(maxsize=100_000)
def _flags(form: str) -> int:
    lower = form.lower()
    flags = (
        form[:1].isupper(),
        form.isupper() and len(form) > 1,
        not form.isupper() and form[1:] != lower[1:],
        any(map(str.isdigit, form)),
        "-" in form[1:],
        form.islower(),
        not form[:1].isalnum(),
        len(form) <= 2,
        len(form) >= 9,
        lower.endswith("s") and not lower.endswith("ss"),
        lower.endswith("ing"),
        lower.endswith("ed"),
        lower.endswith("ly"),
        lower.endswith(("al", "ic", "ive", "ous", "ar", "ble")),
        lower.endswith(("ion", "ity", "ment", "ism", "nce", "ness")),
        not form.isascii(),
    )
    return sum(flag << bit for bit, flag in enumerate(flags))


def shapes(forms: Sequence[str]) -> Floats:
    flags = np.fromiter(map(_flags, forms), np.int64, len(forms))
    return (flags[:, None] >> np.arange(SHAPE_WIDTH) & 1).astype(np.float32)
