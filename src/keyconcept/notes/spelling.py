"""Tags as Obsidian and Hugo both accept them: letters, digits, `-` and `_`, and not digits alone."""

import regex

from keyconcept.corpus.identity import name_key

_SYMBOLS = {"+": " plus ", "#": " sharp ", "&": " and ", "'": "", "’": ""}
_NOT_IN_TAG = regex.compile(r"[^\p{L}\p{N}\p{M}]+")
_WORD_BOUNDARY = regex.compile(r"[-_\s]+|(?<=\p{Ll}{2})(?=\p{Lu}\p{Ll})")


def tag_of(label: str) -> str | None:
    """C, C++ and C# stay three tags."""
    tag = _NOT_IN_TAG.sub("-", label.lower().translate(str.maketrans(_SYMBOLS))).strip("-")
    return tag if any(map(str.isalpha, tag)) else None


def names_of(tag: str) -> list[str]:
    """What a tag may stand for in text: `cs/machineLearning` for `machine learning`."""
    last = tag.strip("#/").rpartition("/")[2]
    return list(dict.fromkeys(filter(None, [_WORD_BOUNDARY.sub(" ", last).strip(), last])))


def identity(tag: str, language: str) -> str:
    """Shared by all spellings of one tag."""
    return name_key((tag_of(next(iter(names_of(tag)), "")) or tag).replace("-", " "), language).replace(" ", "")
