"""Snowball's stems. They join more than keys do (`transformer` and `transform`), so they only find, and never merge."""

from collections.abc import Sequence

import Stemmer

_SNOWBALL_NAMES = {"nb": "no", "nn": "no", "hr": "sr", "bs": "sr"}


def snowball_stems(words: Sequence[str], language: str) -> list[str] | None:
    """Of words in lower case. None for a language that Snowball lacks."""
    try:
        stemmer = Stemmer.Stemmer(_SNOWBALL_NAMES.get(language, language), 0)
    except (KeyError, UnicodeError):
        return None
    return list(stemmer.stemWords([word.encode(errors="replace").decode() for word in words]))
