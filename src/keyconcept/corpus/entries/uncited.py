"""The parts of a book that no index cites: its front matter, contents, notes, bibliography, own index and licence."""

from itertools import pairwise

import regex

from keyconcept.corpus.entries.places import end_of_section
from keyconcept.lazy_regex import lazy_regex
from keyconcept.records import Document, Range

_NUMBERED = r"(?i)[\W\d]*+(?:%s)\W*+"
# Model-written.
_CONTENTS = lazy_regex(_NUMBERED % "(?:table of )?contents|inhalt(?:sverzeichnis)?|目录|目次")
_ALWAYS = lazy_regex(
    _NUMBERED % "(?:foot|end)notes?|bibliography|works cited|transcriber.s notes?|acknowledge?ments?"
    "|list of (?:figures|tables|illustrations)|literaturverzeichnis"
)
# These may also be a chapter's subject, so what follows must be full of numbers.
_IF_NUMBERED = lazy_regex(_NUMBERED % "(?:\\w++ )?index|notes|references|register|literatur|sommaire|[ií]ndice")
_NUMBER, _CHARS_PER_NUMBER = regex.compile(r"\d++"), 60
# Project Gutenberg puts a work between two such lines, and its own notices outside them.
_GUTENBERG_MARK = lazy_regex(r"\*\*\* ?(START|END) OF TH(?:E|IS) PROJECT GUTENBERG EBOOK[^*]{0,300}+\**+")
_MOST_OF_THE_TEXT = 0.15  # that front matter, or the subsections of a bibliography, may make up


def uncited_ranges(document: Document) -> tuple[Range, ...]:
    """In order. Each ends at the next heading, or takes in its subsections if they are full of numbers."""
    text, (begin, end) = document.text, _own_text(document.text)
    has_pages, found = any(landmark.page for landmark in document.layout.landmarks), list[Range]()
    # The letters that part an index do not end it.
    headings = [span for span in document.layout.headings if len(text[slice(*span)].strip("# .")) > 1]
    for (start, body), (stop, _) in pairwise([*(span for span in headings if begin <= span[0] < end), (end, 0)]):
        if start < (found[-1][1] if found else begin) or not _is_apparatus(text[start:body], text[body:stop]):
            continue
        whole = min(end_of_section(document, start), end)
        if whole - stop < _MOST_OF_THE_TEXT * len(text) and _is_numbered(text[stop:whole]):
            stop = whole
        if has_pages and start < _MOST_OF_THE_TEXT * len(text) and _CONTENTS.fullmatch(text[start:body]):
            begin, found = stop, []
        else:
            found.append((start, stop))
    return tuple((start, stop) for start, stop in ((0, begin), *found, (end, len(text))) if start < stop)


def _is_apparatus(heading: str, body: str) -> bool:
    is_certain = _CONTENTS.fullmatch(heading) or _ALWAYS.fullmatch(heading)
    return bool(is_certain or (_IF_NUMBERED.fullmatch(heading) and _is_numbered(body)))


def _own_text(text: str) -> Range:
    marks = list(_GUTENBERG_MARK.finditer(text))
    is_wrapped = [mark[1] for mark in marks] == ["START", "END"]
    return (marks[0].end(), marks[1].start()) if is_wrapped else (0, len(text))


def _is_numbered(text: str) -> bool:
    return len(_NUMBER.findall(text)) * _CHARS_PER_NUMBER > len(text)
