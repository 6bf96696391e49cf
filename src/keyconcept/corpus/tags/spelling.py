"""Tags as Obsidian and Hugo both accept them: letters, digits, `-` and `_`, and not digits alone."""

from functools import lru_cache

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.text import casing

_SYMBOLS = str.maketrans({"+": " plus ", "#": " sharp ", "&": " and ", "'": "", "’": ""})
_LEADING_DOT = lazy_regex(r"(?<!\S)\.(?=\p{L})")
_NOT_IN_TAG = lazy_regex(r"[^\p{L}\p{N}\p{M}]+")
_WORD_BOUNDARY = lazy_regex(r"[-_\s]+|(?<=\p{Ll}{2})(?=\p{Lu}\p{Ll})")
_LONGEST_TAG = 200


def tag_of(label: str, language: str = "en") -> str | None:
    """C, C++ and C# stay three tags, and .NET does not become `net`."""
    spelled = _LEADING_DOT.sub("dot", label).translate(_SYMBOLS)
    # An acronym is mostly a foreign one, so in Turkish too `API` is `api`.
    tag = _NOT_IN_TAG.sub("-", casing.lower(spelled, "en" if label.isupper() and label.isascii() else language)).strip(
        "-"
    )
    return tag if any(map(str.isalpha, tag)) else None


@lru_cache(maxsize=100_000)
def name_of(tag: str) -> str:
    """What a tag stands for in text: `machine Learning` for `cs/machineLearning`."""
    return _WORD_BOUNDARY.sub(" ", tag.strip("#/").rpartition("/")[2]).strip()


def full_identity(tag: str, identity: str) -> str:
    """The key of a tag's concept, after any tags that it is nested in: `work/meeting` is not `club/meeting`."""
    return "/".join([*tag.strip("#/").casefold().split("/")[:-1], identity.replace("/", "⁄")])


@lru_cache(maxsize=100_000)
def has_name(tag: str) -> bool:
    """False for `2024`, which no text could tell, and for a template's code."""
    has_letters = any(map(str.isalpha, regex.split(r"[/:]", tag)[-1]))
    return has_letters and len(tag) <= _LONGEST_TAG and not regex.search(r"<%|\{[{%]", tag)
