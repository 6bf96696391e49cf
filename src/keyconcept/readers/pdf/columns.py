"""Put a page's lines in reading order, whatever the order in which its columns were drawn."""

from bisect import bisect
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import median

import numpy as np

from keyconcept.readers.pdf.pages import RIGHT_TO_LEFT, Line, Page

_FEWEST_LINES = 3
# A column of prose is wider than a table's, in units of the type size.
_NARROWEST_COLUMN, _NARROWEST_GUTTER = 9, 0.7
_WIDEST_PAGE = 15_000


def in_reading_order(page: Page) -> Page:
    """Text across the columns cuts the page into bands. Within a band, each column is read to its end."""
    is_right_to_left = _is_right_to_left(page)
    if not (gutters := _gutters(page.lines, is_right_to_left)):
        return page
    across: list[Line] = []
    within: list[Line] = []
    for line in page.lines:
        if _crosses(line, gutters):
            across.append(line)
        else:
            for column, words in groupby(line.words, lambda word: bisect(gutters, word.left)):
                within.append(replace(line, words=list(words), column=column + 1))
    if not _are_prose(within, len(gutters) + 1):
        return page
    cuts = sorted(line.base for line in across)

    def place(line: Line) -> tuple[int, bool, int]:
        # A short last line of a paragraph across the columns is first in the band below it, as it should be.
        return bisect(cuts, line.base), bool(line.column), -line.column if is_right_to_left else line.column

    return replace(page, lines=sorted(across + within, key=place))


def _is_right_to_left(page: Page) -> bool:
    """Whether most of its words are, as in Arabic or Hebrew."""
    words = [word.text for line in page.lines for word in line.words]
    return 2 * sum(bool(RIGHT_TO_LEFT.match(word)) for word in words) > len(words)


def _gutters(lines: list[Line], is_right_to_left: bool) -> list[float]:
    """The middle of each upright strip that far fewer words cover than on both sides of it."""
    if len(lines) < _FEWEST_LINES:
        return []
    size = median(line.size for line in lines)
    edges = np.array([(word.left, word.right + size / 4) for line in lines for word in line.words])
    origin = edges.min()
    left, right = np.clip(edges - origin, 0, _WIDEST_PAGE).astype(int).T
    width = max(left.max(), right.max()) + 1
    cover = np.cumsum(np.bincount(left, minlength=width) - np.bincount(right, minlength=width))
    reach = max(int(_NARROWEST_COLUMN * size), 1)
    if width < 2 * reach:
        return []
    before, after = np.maximum.accumulate(cover), np.maximum.accumulate(cover[::-1])[::-1]
    sides = np.minimum(before, after)
    is_low = (cover <= 0.4 * sides) & (sides >= _FEWEST_LINES)
    gutters = []
    for start, stop in np.flatnonzero(np.diff(is_low, prepend=False, append=False)).reshape(-1, 2):
        # Columns are flush on the side where their lines begin, so the gutter lies just before that side.
        if stop - start >= size * (_NARROWEST_GUTTER - 0.3) and reach < stop < width - reach:
            gutters.append(float(origin + (start + size * 0.3 if is_right_to_left else stop - size * 0.3)))
    return gutters


def _crosses(line: Line, gutters: list[float]) -> bool:
    return any(word.left < gutter < word.right for gutter in gutters for word in line.words) or any(
        one.right <= gutter <= other.left < one.right + _NARROWEST_GUTTER * line.size
        for gutter in gutters
        for one, other in pairwise(sorted(line.words, key=lambda word: word.left))
    )


def _are_prose(lines: list[Line], columns: int) -> bool:
    widths = [[(line.right - line.left) / line.size for line in lines if line.column == c + 1] for c in range(columns)]
    return all(sum(width >= _NARROWEST_COLUMN for width in column) >= _FEWEST_LINES for column in widths)
