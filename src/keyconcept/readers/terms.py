"""Term lists: one term a line."""

import warnings
from collections.abc import Iterator

from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.files import StrPath
from keyconcept.readers.plain import read_text

_LINE = lazy_regex(r"[^\r\n]+")
_DECORATION = lazy_regex(r"^(?:[-*•]|\d+[.)])\s+")  # bullets and numbering
COMMA = lazy_regex(r"(?<!\d),|,(?!\d)")  # not that of 2,4-D
_OUTSIDE_QUOTES = r'"[^"]*+"(*SKIP)(*FAIL)|'
_SEPARATOR = lazy_regex(rf'{_OUTSIDE_QUOTES}[\t;]|(?<="),')
_SEPARATING_COMMA = lazy_regex(_OUTSIDE_QUOTES + COMMA.pattern)


def read_terms(path: StrPath) -> list[str]:
    return listed_terms(read_text(path), str(path))


def listed_terms(text: str, name: str) -> list[str]:
    """The distinct terms, in order. A comma is part of its term, unless nothing else separates the terms of a list."""
    cells = list(_cells(text, separators=True))
    if len(cells) == 1:
        cells = _SEPARATING_COMMA.split(cells[0])
    elif 2 * sum("," in cell and bool(_SEPARATING_COMMA.search(cell.strip(" ,"))) for cell in cells) > len(cells):
        warnings.warn(f"{name}: commas are read as part of a term. If they part terms, put one a line", stacklevel=1)
    return list(dict.fromkeys(filter(None, map(_term, cells))))


def terms_in(text: str, *, separators: bool = True) -> Iterator[str]:
    """Tabs and semicolons separate terms too, unless the lines are titles."""
    return filter(None, map(_term, _cells(text, separators=separators)))


def _cells(text: str, *, separators: bool) -> Iterator[str]:
    for line in _LINE.finditer(text):
        if not line[0].lstrip().startswith("# "):
            cells = _SEPARATOR.split(line[0]) if separators and not _is_plain(line[0]) else [line[0]]
            yield from (cell for cell in cells if cell.strip(" ,"))


def _term(cell: str) -> str:
    words = cell if _is_plain(cell) else _DECORATION.sub("", cell.strip(' \t,;"')).lstrip('"')
    return " ".join(words.split())


def _is_plain(text: str) -> bool:
    """Most lines are, and lists are long."""
    return text.replace(" ", "").isalnum()
