"""An author's own index entries, as LaTeX, AsciiDoc and Sphinx write them."""

import csv
from collections.abc import Iterator

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.blocks import Run
from keyconcept.records import IndexMark

_LONGEST = 200
_SPHINX_ENTRY = lazy_regex(r"(?:(single|pair|triple|see|seealso):)?\s*+!?(.*)")
_EDGES = {"(": "start", ")": "end"}


def run_of(mark: IndexMark | None) -> list[Run]:
    return [Run("", index_mark=mark)] if mark else []


def mark_of(levels: list[str], *, sort_as: str = "", see: str = "", edge: str = "") -> IndexMark | None:
    """An index has two levels, so a third joins the second."""
    main, *others = [" ".join(level.split()) for level in levels if level.strip()] or [""]
    if not any(map(str.isalnum, main)) or sum(map(len, levels)) > _LONGEST:
        return None
    term, parent = (", ".join(others), main) if others else (main, "")
    return IndexMark(0, term, parent, sort_as.strip(), see.strip(), edge)


def of_makeindex(entry: str) -> IndexMark | None:
    """`sort@main!sub|see{other}`, with its commands typeset. A `"` makes the next sign an ordinary one."""
    name, _, style = entry.replace('"|', "¦").partition("|")
    levels = [regex.split(r'(?<!")@', level, maxsplit=1) for level in regex.split(r'(?<!")!', name)]
    shown = [regex.sub(r'"([!@"])', r"\1", level[-1]).replace("¦", "|") for level in levels]
    see = regex.fullmatch(r"see(?:also)?\s*\{?(.+?)\}?", style)
    sort_as = levels[-1][0] if len(levels[-1]) > 1 else ""
    return mark_of(shown, sort_as=sort_as, see=see[1].replace("!", ", ") if see else "", edge=_EDGES.get(style[:1], ""))


class AsciiDocMarks:
    """For one document, in which a mark may end the range that an earlier one began."""

    def __init__(self) -> None:
        self._ranges: dict[str, IndexMark] = {}

    def __call__(self, content: str) -> IndexMark | None:
        cells = next(csv.reader([content.replace("\n", " ")], skipinitialspace=True), [])
        named = {
            name: value.strip('"') for name, is_named, value in (cell.partition("=") for cell in cells) if is_named
        }
        if "startref" in named:
            began = self._ranges.pop(named["startref"], None)
            return began and began._replace(edge="end")
        levels = [cell for cell in cells if "=" not in cell]
        see = named.get("see") or named.get("seealso") or named.get("see-also", "")
        mark = mark_of(levels, sort_as=named.get("sortas", ""), see=see, edge="start" if "id" in named else "")
        if mark and "id" in named:
            self._ranges[named["id"]] = mark
        return mark


def of_sphinx(line: str) -> Iterator[IndexMark]:
    """One line of an `index` directive, or the target of an `index` role."""
    kind, rest = _SPHINX_ENTRY.findall(line.strip())[0]
    parts = [part.strip() for part in rest.split(";")]
    if kind in ("pair", "triple"):
        marks = [mark_of([part, " ".join(parts[at + 1 :] + parts[:at])]) for at, part in enumerate(parts)]
    elif kind.startswith("see"):
        marks = [mark_of(parts[:1], see=parts[-1])]
    else:
        marks = [mark_of(parts)] if kind or len(parts) > 1 else [mark_of([each]) for each in rest.split(",")]
    return filter(None, marks)
