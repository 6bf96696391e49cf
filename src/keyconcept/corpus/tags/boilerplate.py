"""Text that says nothing of a note's topic: the lines of a template, and what is folded away in `<details>`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from keyconcept.corpus.findings import Finding
from keyconcept.lazy_regex import lazy_regex
from keyconcept.records import Range, is_within

_FEWEST_NOTES, _SMALLEST_SHARE = 3, 0.01
_WEIGHT = 0.2  # of a mention in boilerplate
_LARGEST_RISE = 3
_DETAILS = lazy_regex(r"(?i)<(?P<closing>/)?details\b")
_DIGITS = str.maketrans("", "", "0123456789")


class Boilerplate:
    """A line is a template's if several notes have it word for word, but for dates and numbers."""

    def __init__(self, texts: Iterable[str]) -> None:
        notes = {frozenset(map(_pattern, text.splitlines())) for text in texts}  # copies of a note count once
        fewest = max(_FEWEST_NOTES, _SMALLEST_SHARE * len(notes))
        uses = Counter(line for lines in notes for line in lines)
        self._lines = {line for line, count in uses.items() if count >= fewest} - {_pattern("")}

    def discounted(self, text: str, findings: Sequence[Finding]) -> list[Finding]:
        """The concepts, best first. Those of the boilerplate sink, and the others rise to take their place."""
        ranges = tuple(self._template_lines(text)), tuple(_details(text))
        if not findings or not any(ranges):
            return list(findings)
        weights = [_weight(concept, *ranges) for concept in findings]
        best_left = max(concept.score * weight for concept, weight in zip(findings, weights, strict=True))
        rise = min(max(concept.score for concept in findings) / (best_left or 1), _LARGEST_RISE)
        concepts = (replace(c, score=c.score * weight * rise) for c, weight in zip(findings, weights, strict=True))
        return sorted(concepts, key=lambda concept: -concept.score)

    def _template_lines(self, text: str) -> Iterator[Range]:
        start = 0
        for line in text.splitlines(keepends=True) if self._lines else ():
            if _pattern(line) in self._lines:
                yield start, start + len(line)
            start += len(line)


def _pattern(line: str) -> int:
    return hash(line.translate(_DIGITS).strip())


def _details(text: str) -> Iterator[Range]:
    start = depth = 0
    for mark in _DETAILS.finditer(text):
        if not mark["closing"]:
            start, depth = start if depth else mark.start(), depth + 1
        elif depth and not (depth := depth - 1):
            yield start, mark.end()


def _weight(concept: Finding, template: tuple[Range, ...], details: tuple[Range, ...]) -> float:
    if not concept.mentions:
        return 1
    starts = [start for start, _ in concept.mentions]
    own = concept.in_title + sum(not (is_within(template, start) or is_within(details, start)) for start in starts)
    return _WEIGHT + (1 - _WEIGHT) * (own / (len(starts) + concept.in_title)) ** 0.5
