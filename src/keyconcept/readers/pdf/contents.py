"""Find a table of contents by its shape, since it need have neither dots nor a heading that we know."""

from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.apparatus import LIST_HEADING
from keyconcept.readers.pdf.numbering import value_of
from keyconcept.readers.pdf.pages import Line, Page

_WORD = lazy_regex(r"\p{L}{2,}+")
_SECTION_NAMES = frozenset({"chapter", "part", "section", "appendix"})
_FEWEST_ENTRIES = 3
_RECURRING_SHARE = 0.6
_WORDS_COMPARED = 3
# An entry's title may wrap, and a part's has no page number.
_LINES_BETWEEN = 3


class _Entry(NamedTuple):
    row: int
    title: tuple[str, ...]
    # Roman numerals come first.
    page: tuple[bool, int]


def with_contents_marked(pages: list[Page]) -> list[Page]:
    """Lines that end in rising page numbers are contents if their titles recur, or if a heading says so."""
    pages_of_title: defaultdict[tuple[str, ...], set[int]] = defaultdict(set)
    for page in pages:
        for line in page.lines:
            pages_of_title[_title(line.text)].add(page.number)
    marked, goes_on = [], False
    for page in pages:
        lines, runs = list(page.lines), _runs(_entries(page.lines))
        is_announced = goes_on or any(LIST_HEADING.fullmatch(line.text) for line in lines if len(line.words) < 5)
        goes_on = False
        for run in runs:
            recurring = sum(len(pages_of_title[entry.title]) > 1 for entry in run)
            is_borne_out = recurring > max(_FEWEST_ENTRIES, _RECURRING_SHARE * len(run))
            if _is_rising(run) and ((is_announced and run is runs[0]) or is_borne_out):
                rows = slice(run[0].row, run[-1].row + 1)
                lines[rows] = [replace(line, is_prose=False) for line in lines[rows]]
                goes_on = rows.stop + _LINES_BETWEEN >= len(lines)
        marked.append(replace(page, lines=lines))
    return marked


def _title(text: str) -> tuple[str, ...]:
    words = [word for word in _WORD.findall(text[:100].lower()) if word not in _SECTION_NAMES and not value_of(word)]
    return tuple(words[:_WORDS_COMPARED])


def _entries(lines: list[Line]) -> list[_Entry]:
    """The page numbers may be drawn apart from their titles."""
    apart = {round(line.base): line.text for line in lines if len(line.words) == 1 and value_of(line.text)}
    entries = []
    for row, line in enumerate(lines):
        numeral = apart.get(round(line.base), line.words[-1].text)
        if (value := value_of(numeral)) and (title := _title(line.text)):
            entries.append(_Entry(row, title, (numeral.isdecimal(), value)))
    return entries


def _runs(entries: list[_Entry]) -> list[list[_Entry]]:
    runs: list[list[_Entry]] = []
    for entry in entries:
        if runs and entry.row - runs[-1][-1].row <= _LINES_BETWEEN + 1:
            runs[-1].append(entry)
        else:
            runs.append([entry])
    return [run for run in runs if len(run) >= _FEWEST_ENTRIES and 2 * len(run) > run[-1].row - run[0].row]


def _is_rising(run: list[_Entry]) -> bool:
    falls = sum(later.page < earlier.page for earlier, later in pairwise(run))
    return falls <= len(run) // 10 and run[0].page != run[-1].page
