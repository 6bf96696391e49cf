"""Remove running heads and page numbers, and label each page with the number that was printed on it."""

import itertools
from collections import Counter
from dataclasses import replace

from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.pdf.numbering import edge_numerals, printed_labels
from keyconcept.readers.pdf.pages import Line, Page

_NUMBER = lazy_regex(r"\d+")
_PAGE_NUMBER = lazy_regex(r"(?i)\W*+(?:page )?(?:\d{1,5}|[ivx]{1,6})(?: ?(?:of|/) ?\d++)?\W*+")
# The distance to the body, in units of the type size, that sets a margin apart.
_APART = 1.7
_MOST_ROWS = 3


def without_running_heads(pages: list[Page]) -> list[Page]:
    """A line in the margin goes if other pages repeat it there, or if most pages have a repeated line there."""
    margins = [_margin_lines(page) for page in pages]
    repeats = Counter(shape for lines in margins for shape in set(map(_shape, lines)))
    fewest = 2 if len(pages) <= 6 else 3
    body_size = Counter(line.size for page in pages for line in page.lines).most_common(1)
    first = {_shape(line): line for lines in reversed(margins) for line in lines}

    def is_large(line: Line) -> bool:
        return line.size > 1.25 * body_size[0][0]

    def is_running(line: Line, printed: str | None) -> bool:
        if is_large(line):  # `Chapter 3` opens many pages too, and many slides share a title
            return repeats[_shape(line)] > max(len(pages) / 2, 1) and first[_shape(line)] is not line
        is_numbered = printed in edge_numerals(line)
        return repeats[_shape(line)] >= fewest or is_numbered or bool(_PAGE_NUMBER.fullmatch(line.text))

    labels = printed_labels(
        [[line for line in lines if len(line.words) == 1 or not is_large(line)] for lines in margins]
    )
    running = [
        [line for line in lines if is_running(line, label)] for lines, label in zip(margins, labels, strict=True)
    ]
    rows = Counter(row for lines in running for row in {round(line.base) for line in lines})
    usual = {row for row, count in rows.items() if count >= max(len(pages) / 2, 3)}
    cleared = []
    for page, lines, known, printed in zip(pages, margins, running, labels, strict=True):
        dropped = set(map(id, known + [line for line in lines if round(line.base) in usual and not is_large(line)]))
        label = page.label if page.label not in (None, str(page.number)) else printed
        kept = [line for line in page.lines if id(line) not in dropped]
        cleared.append(replace(page, lines=kept, label=None if label == str(page.number) else label))
    return cleared


def _margin_lines(page: Page) -> list[Line]:
    """The few rows at the top and at the foot that a gap parts from the rest."""
    ordered = sorted(page.lines, key=lambda line: line.base)
    found: list[Line] = []
    for lines in (ordered, ordered[::-1]):
        rows, taken = 0, 0
        for count, (line, inner) in enumerate(itertools.pairwise(lines), 1):
            gap = abs(inner.base - line.base) / max(line.size, 1)
            rows += gap > 0.5
            if rows > _MOST_ROWS or count > len(lines) / 2:
                break
            if gap > _APART:
                taken = count
        found += lines[:taken]
    return found


def _shape(line: Line) -> tuple[str, int]:
    return _NUMBER.sub("", line.text).strip().lower(), round(line.base / 4)
