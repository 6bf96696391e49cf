"""A slide that is uncovered step by step takes several pages. It is read once."""

from collections import Counter
from dataclasses import replace

from keyconcept.readers.pdf.pages import Page

# A page with more lines is no slide.
_MOST_LINES = 60


def without_overlays(pages: list[Page]) -> list[Page]:
    slides: list[list[Page]] = []
    for page in pages:
        if slides and _is_next_step(slides[-1][-1], page):
            slides[-1].append(page)
        else:
            slides.append([page])
    return [steps[0] if len(steps) == 1 else _merged(steps) for steps in slides]


def _is_next_step(earlier: Page, page: Page) -> bool:
    """The same title, and either the same label or all the words of the page before."""
    if not (0 < len(earlier.lines) <= _MOST_LINES and page.lines) or _title(earlier) != _title(page):
        return False
    if page.label is not None and page.label == earlier.label:
        return page.is_landscape or len(page.lines) <= _MOST_LINES / 3
    before, now = _words(earlier), _words(page)
    return before <= now if page.is_landscape else before < now and len(page.lines) <= _MOST_LINES / 3


def _title(page: Page) -> str:
    return max(page.lines, key=lambda line: (line.size, -line.base)).text


def _words(page: Page) -> Counter[str]:
    """Without numbers, since the page's own may be among them."""
    return Counter(word.text for line in page.lines for word in line.words if any(map(str.isalpha, word.text)))


def _merged(steps: list[Page]) -> Page:
    """The last step, followed by the lines that only an earlier one shows."""
    lines, seen = list(steps[-1].lines), set(_words(steps[-1]))
    for step in reversed(steps[:-1]):
        new = _words(step).keys() - seen
        lines += [line for line in step.lines if any(word.text in new for word in line.words)]
        seen |= new
    return replace(steps[-1], lines=lines)
