"""Articles, sections and chapters in a text that has no headings, such as a statute."""

from dataclasses import replace

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.records import Document, Landmark, Section, is_within

_FEWEST = 2
_LONGEST_SECTION = 30_000  # characters. Headings that are further apart are of no use for citing
# Model-written.
_DIVISIONS = (
    "chapter part title annex schedule appendix book kapitel teil anhang chapitre titre annexe capítulo capitolo"
)
_PROVISIONS = "article art. section sec. rule clause artikel abschnitt artículo articolo artigo artykuł статья §"
_NUMBER = r"(?:\d{1,5}(?:[.-]\d{1,4})*+[a-z]?|[IVXLC]{1,7}+)"
_OPENING = lazy_regex(
    rf"""
    (?:\A|\n[ \t\r]*+\n)[ \t*_]*+(?:
        (?P<name>(?i:(?P<division>\L<divisions>)|\L<provisions>)[ \xa0]?{_NUMBER})
        (?=\.?[ \t*_]*+(?:\r?\n|\Z)|[.:]\ |\ [–—-]\ )
      | (?P<name>\d{{1,5}}(?:\.\d{{1,4}})++)\.?(?=\ \W?\p{{Lu}}[^\n.]{{0,80}}+\r?\n[ \t\r]*+\n)
      | (?P<name>第[\d一二三四五六七八九十百零]{{1,8}}(?:(?P<division>[章编編])|[条條]))
    )""",
    regex.VERBOSE,
    divisions=_DIVISIONS.split(),
    provisions=_PROVISIONS.split(),
)
_LOCATOR = lazy_regex(
    rf"(?i:\L<names>|figure|table|page)s?[ \xa0]{_NUMBER}|[IVX]{{1,5}}+|Articles?|Chapters?|Sections?|Annex(?:es)?",
    names=[*_DIVISIONS.split(), *_PROVISIONS.split()],
)


def is_locator(phrase: str) -> bool:
    """Such as `Chapter V`, or either half of it."""
    return bool(_LOCATOR.fullmatch(phrase))


def with_numbered_sections(document: Document) -> Document:
    """Each number, such as `Article 3`, becomes a heading, so that places can be cited by it."""
    layout = document.layout
    if len(layout.headings) >= max(_FEWEST, len(document.text) / _LONGEST_SECTION):
        return document
    openings = [
        found
        for found in _OPENING.finditer(document.text)
        if not is_within(layout.skipped, found.start("name")) and not is_within(layout.headings, found.start("name"))
    ]
    if len(openings) < _FEWEST:
        return document
    landmarks = [Landmark(found.start("name"), " ".join(found["name"].split())) for found in openings]
    sections = [Section(found.start("name"), 2 if found["division"] else 3) for found in openings]
    layout = replace(
        layout,
        headings=tuple(sorted([*layout.headings, *(found.span("name") for found in openings)])),
        landmarks=tuple(sorted([*layout.landmarks, *landmarks], key=lambda landmark: landmark.start)),
        sections=tuple(sorted([*layout.sections, *sections])),
    )
    return replace(document, layout=layout)
