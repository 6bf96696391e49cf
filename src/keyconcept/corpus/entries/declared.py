"""The terms that a document itself declares: in its own glossary, or as a statute or contract does."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import regex

from keyconcept.corpus.identity import split_acronyms
from keyconcept.lazy_regex import lazy_regex
from keyconcept.records import Document, Range, is_within
from keyconcept.text.quoting import Quoter, blocks_of, readable

# Model-written.
_GLOSSARY = lazy_regex(
    r"(?i)\W*+(?:(?:appendix|chapter)?[\s\w.]{0,8}?[.:\s]\s*+)?(?:glossary(?: of .{1,40})?|(?:key|defined) terms"
    r"|definitions|terminology|gloss(?:ar|aire|ario|ário)|glosario|begriffe|глоссарий|术语表|術語表|用語集|용어집)\W*+"
)
_WORDS = r"\w[^\n.:;!?()“”\"‘]{0,70}?"
_HEADING_TERM = lazy_regex(rf"[\s#]*+(?P<term>{_WORDS})\s*+(?:\([^()]*+\))?[\s#]*+")
_LEAD_IN = lazy_regex(rf"[-*+\s]*+(?P<term>{_WORDS})\s*+(?:\([^()]*+\)\s*+)?(?:[:：]|\s[–—-]\s)\s*+(?=\S)")
_QUOTED = r"[“\"‘'„«「]\s*+(?P<term>\w(?:[^“”\"‘’„«»「」]|(?<=\w)’(?=\w)){0,80}?)[\s,]*+[”\"’'“»」]"
# `"Sell," "selling," or "sold" means`, at the opening of a clause.
_STATED = lazy_regex(
    rf"""(?<=(?:\A|[\n\x1e.;:)]|\b(?i:the\ (?:term|word|expression)s?))[\s,]{{0,40}}(?i:(?:an?|the)\s++)?)
    {_QUOTED.replace(" ", "[ ]")}
    (?:[\s,]*+(?:(?:or|and)\s++)?[“"‘][^“”"‘’]{{1,60}}+[”"’])*+ [\s,]*+ (?:\([^()]{{1,60}}+\)\s*+)?
    (?:(?:of|for|in|when|as|with)\s[^.;:“"]{{1,80}}?\s)?
    (?:(?:shall\s++|also\s++)?(?:means?|includes?|refers?\s++to|ha(?:s|ve)\s++the\s++(?:same\s++)?meaning)|is\s++defined)\b
    (?!\s++that\b)""",
    regex.VERBOSE,
)
_ITEM_THAT_QUOTES = lazy_regex(rf"(?<=(?:\A|[\n\x1e])\s{{0,40}}\(?\w{{1,3}}[.)]\s++){_QUOTED}(?=[^\n\x1e]{{15}})")
# Fewer may be a chance wording, which is left to the models.
_FEWEST_STATED, _FEWEST_IN_A_ROW, _FURTHEST_APART = 2, 4, 1500
_LONGEST_TERM = 7  # words

Declared = tuple[Range, Range]  # a term and its description


def with_declared_terms(document: Document) -> Document:
    """Its layout has them as it has the terms and descriptions of a definition list. A term ends before its acronym."""
    layout, text = document.layout, readable(document, 0, len(document.text))
    found = [*_in_glossaries(document, text), *_stated(document, text)]
    terms, descriptions = list(layout.terms), list(layout.descriptions)
    done = 0
    for term, description in sorted(found):
        is_new = not is_within(layout.terms, term[0]) and not is_within(layout.descriptions, description[0])
        if is_new and term[0] >= done and len(text[slice(*term)].split()) <= _LONGEST_TERM:
            terms.append(term)
            descriptions.append(description)
            done = description[1]
    terms = [(start, start + len(split_acronyms(document.text[start:end])[0])) for start, end in sorted(terms)]
    return replace(document, layout=replace(layout, terms=tuple(terms), descriptions=tuple(sorted(descriptions))))


def _stated(document: Document, text: str) -> Iterator[Declared]:
    stated = [found.span("term") for found in _STATED.finditer(text)]
    items = [found.span("term") for found in _ITEM_THAT_QUOTES.finditer(text)]
    # In any language, a list whose items each open with a quoted phrase defines them.
    runs = (items[first : first + _FEWEST_IN_A_ROW] for first in range(len(items) - _FEWEST_IN_A_ROW + 1))
    listed = {term for run in runs if all(b[0] - a[0] < _FURTHEST_APART for a, b in pairwise(run)) for term in run}
    for term in listed.union(stated if len(stated) >= _FEWEST_STATED else ()):
        yield term, Quoter(document, term).statement()


def _in_glossaries(document: Document, text: str) -> Iterator[Declared]:
    layout, end_of_text = document.layout, len(text)
    if len(layout.sections) != len(layout.headings):
        return
    sections = [(section.level, *heading) for section, heading in zip(layout.sections, layout.headings, strict=True)]
    for number, (level, start, end) in enumerate([(0, 0, 0), *sections]):
        if _GLOSSARY.fullmatch(" ".join((text[start:end] if level else document.title).split())):
            stop = next((other for its_level, other, _ in sections[number:] if its_level <= level), end_of_text)
            yield from _entries(document, text, end, stop)


def _entries(document: Document, text: str, start: int, stop: int) -> Iterator[Declared]:
    """A term is a heading above its paragraph, or opens the paragraph in bold or before a colon."""
    layout = document.layout
    blocks = [(start + first, start + last) for first, last in blocks_of(text[start:stop], is_whole=True)]
    is_heading = [is_within(layout.headings, first) for first, _ in blocks]
    under_headings = [
        (found.span("term"), blocks[number + 1])
        for number, block in enumerate(blocks[:-1])
        if is_heading[number] and not is_heading[number + 1] and (found := _HEADING_TERM.fullmatch(text, *block))
    ]
    leading = []
    for (first, last), heading in zip(blocks, is_heading, strict=True):
        bold = layout.bold[bisect_left(layout.bold, (first,)) :][:1]
        if not heading and (found := _LEAD_IN.match(text, first, last)):
            leading.append((found.span("term"), (found.end(), last)))
        elif not heading and bold and bold[0][1] < last and not any(map(str.isalnum, text[first : bold[0][0]])):
            leading.append((bold[0], (first, last)))
    most = max(under_headings, leading, key=len)
    # Otherwise this is prose about words, and no list of them.
    yield from most if 4 * len(most) >= is_heading.count(False) and len(most) > 1 else ()
