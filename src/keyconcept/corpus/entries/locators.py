"""From how a user names a place to where it is: by its pages, time, heading, document or words."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import regex

from keyconcept.corpus.book import name_of
from keyconcept.corpus.corrections import names_document
from keyconcept.lazy_regex import lazy_regex
from keyconcept.records import Document, Landmark, Range
from keyconcept.text.finding_words import WordFinder

_PAGES = lazy_regex(r"(?i)(?:pp?\.|pages?)?\s*+(\w{1,8})(?:\s*+[-–]++\s*+(\w{1,8}))?")
_TIME = lazy_regex(r"(?:(\d++):)?(\d++):(\d\d)")
_FEWEST_WORDS = 12  # characters


class Located(NamedTuple):
    document: int
    span: Range

    def holds(self, document: int, offset: int) -> bool:
        return document == self.document and self.span[0] <= offset < self.span[1]


def locate(written: str, documents: Mapping[int, Document], finder: Callable[[int], WordFinder]) -> list[Located]:
    """The first of those readings that fits. A document's name may come first, as in a glossary: `Trees, p. 4`."""

    def each(find: Callable[[Document, str], Iterator[Range]]) -> Iterator[Located]:
        for number, document in documents.items():
            rest = regex.sub(rf"(?i)^{regex.escape(name_of(document))}, ", "", written)
            yield from (Located(number, span) for span in find(document, rest))

    def by_words() -> Iterator[Located]:
        found = {number: it for number in documents if (it := finder(number).words(written))}
        if found and len(written) >= _FEWEST_WORDS:
            number = max(found, key=lambda number: found[number].share)
            own = documents[number].layout.landmark_at(found[number].start)
            whole = _stretches(documents[number], lambda landmark: landmark is own)
            yield Located(number, next(whole, (0, len(documents[number].text))))

    readings = (list(found) for found in (each(_pages), each(_time), each(_heading), each(_whole), by_words()))
    return next(filter(None, readings), [])


def _pages(document: Document, written: str) -> Iterator[Range]:
    labels = {(each.page_label or str(each.page)).lower(): each.page for each in document.layout.landmarks if each.page}
    if found := _PAGES.fullmatch(written.lower()):
        first, last = labels.get(found[1]), labels.get(found[2] or found[1])
        yield from _stretches(document, lambda each: first <= (each.page or 0) <= last) if first and last else ()


def _time(document: Document, written: str) -> Iterator[Range]:
    if found := _TIME.fullmatch(written):
        seconds = sum(int(part or 0) * 60**power for power, part in enumerate(reversed(found.groups())))
        begun = [each.time for each in document.layout.landmarks if each.time is not None and each.time < seconds + 1]
        yield from _stretches(document, lambda each: each.time == max(begun)) if begun else ()


def _heading(document: Document, written: str) -> Iterator[Range]:
    return _stretches(document, lambda each: (each.heading or "").casefold() == written.casefold())


def _whole(document: Document, written: str) -> Iterator[Range]:
    if name_of(document).casefold() == written.casefold() or (document.id and names_document(written, document.id)):
        yield 0, len(document.text)


def _stretches(document: Document, is_wanted: Callable[[Landmark], bool]) -> Iterator[Range]:
    """Of each run of wanted landmarks."""
    start = None
    for landmark in document.layout.landmarks:
        if is_wanted(landmark):
            start = landmark.start if start is None else start
        elif start is not None:
            yield start, landmark.start
            start = None
    if start is not None:
        yield start, len(document.text)
