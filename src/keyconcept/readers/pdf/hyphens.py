"""Decide whether a hyphen at a line end is the typesetter's or the word's own."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from keyconcept.lazy_regex import lazy_regex
from keyconcept.models.fast.lexicon import Lexicon
from keyconcept.models.folder import BUNDLED, ModelFolder
from keyconcept.readers.blocks import tidy
from keyconcept.text.language import Language
from keyconcept.text.tokens import UNSPACED

_BEFORE = lazy_regex(r"(?r)([\w-]*\w)[-‐]$")
_AFTER = lazy_regex(r"\w[\w-]*+")
_UNSPACED = lazy_regex(rf"[{UNSPACED}，。、]")
_PUNCTUATION = ".,;:!?()[]\"'“”‘’"
# Words that are also the first or last syllables of countless others.
_AFFIXES = frozenset(
    "a an be in inter intra into on or over under up out pre pro re de dis sub super trans con com mis per photo bio"
    " geo micro macro hyper hydro electro neuro poly mono multi meta para auto anti able less ness ment ing ion ism"
    " ist ally ate ant age ship hood wise ward like some ones".split()
)
_COMMON_ARTICLES = 30


class LineJoiner:
    """Goes by how the document spells the word elsewhere, and then by what the bundled model knows of English."""

    def __init__(self, words: Iterable[str]) -> None:
        self._spellings = {tidy(word).strip(_PUNCTUATION).lower() for word in set(words)}

    def ending(self, last: str, following: str) -> str:
        """A line's last word, with what must come between it and the next line's first."""
        if last.endswith("\u00ad") or (following and _UNSPACED.match(last[-1]) and _UNSPACED.match(following)):
            return last
        before, after = _BEFORE.search(tidy(last[-100:])), _AFTER.match(tidy(following))
        if not before or not after:
            return last if last[1:].endswith(("–", "—")) else last + " "
        if after[0] in ("and", "or") and f"{before[1]}{after[0]}".lower() not in self._spellings:
            return last[:-1] if _articles(before[1] + after[0]) else last + " "  # pre- and post-war
        return last if self._owns_hyphen(before[1], after[0]) else last[:-1]

    def _owns_hyphen(self, before: str, after: str) -> bool:
        head, tail = before.rpartition("-")[2], after.partition("-")[0]
        joined, hyphenated = (head + tail).lower(), f"{head}-{tail}".lower()
        if joined in self._spellings or hyphenated in self._spellings:
            return joined not in self._spellings
        if not (head + tail).isalpha() or (len(head) > 1 and head.isupper()) != tail[0].isupper():
            return True  # IL-6, Diffie-Hellman, DNA-binding
        if _articles(joined) or _articles(hyphenated):
            return _articles(hyphenated) > _articles(joined)
        if "-" in before + after:
            return True
        return all(part.lower() not in _AFFIXES and _is_common(part) for part in (head, tail))


def _is_common(word: str) -> bool:
    return len(word) > 2 and _articles(word, lower_case=True) >= _COMMON_ARTICLES


def _articles(word: str, *, lower_case: bool = False) -> float:
    """How many of Wikipedia's articles hold the word."""
    language, lexicon = _lexicon()
    return float(lexicon.words.lookup(np.array([language.phrase_hash(word.lower())], np.uint64))[0, int(lower_case)])


@cache
def _lexicon() -> tuple[Language, Lexicon]:
    folder = ModelFolder.open(BUNDLED / "fast")
    return folder.language(), Lexicon.from_arrays(folder.arrays("lexicon"))
