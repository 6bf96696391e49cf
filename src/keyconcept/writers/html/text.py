"""A document's text as HTML, with every mention marked.

Without the tags it has the text's characters one for one, so a script can find any offset in it. Pages and times are
drawn by the style sheet. The text comes in blocks, of which a browser lays out only those near the screen.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from html import escape
from itertools import pairwise
from typing import NamedTuple

import regex

from keyconcept.corpus.book import Book
from keyconcept.lazy_regex import lazy_regex
from keyconcept.records import Document, Entry, Layout, Range, Result, is_within
from keyconcept.writers.quoting import clock, place_of

_SECONDS_APART = 30
_SHORTEST_BLOCK, _LONGEST_BLOCK = 1_500, 6_000  # characters
# Where a block may end, the least visible first: after a paragraph, a line, a sentence or a word.
_BLOCK_ENDS = [regex.compile(pattern) for pattern in (r"\n\s*\n", r"[.!?:]\r?\n", r"\n", r"[.!?] |[。！？]", " ")]
# The end of a long line inside a paragraph, which the page should flow anew.
_SOFT_WRAP = lazy_regex(r"\r?\n(?=[\p{L}(*][^ ]|\p{L} )(?<=[^\n]{60}\n)")
_HEADING_MARK = lazy_regex(r"(?<![^\r\n])[ \t]*+\#{1,6}[ \t]++|[ \t]\#++$|\r?\n[=-]++[ \t]*+$")
# A browser drops some of these, a terminal acts on others, and half a surrogate pair cannot be written.
_UNWRITABLE = lazy_regex(r"[^\P{Cc}\t\n\r]|\p{Cs}")


class Mark(NamedTuple):
    start: int
    end: int
    concept: int  # its place in the list beside the text
    is_defining: bool = False


def escaped(text: str) -> str:
    """Safe between tags and in attributes. A browser would turn a bare carriage return into a line feed."""
    writable = _UNWRITABLE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)
    return escape(writable).replace("\r", "&#13;")


def marks_of(result: Result) -> Iterator[Mark]:
    for rank, concept in enumerate(result):
        definition = concept.definition
        for mention in concept.mentions:
            is_defining = definition is not None and definition.start <= mention.start < definition.end
            yield Mark(mention.start, mention.end, rank, is_defining)


def marks_by_document(book: Book, ranked: list[Entry]) -> list[list[Mark]]:
    marks: list[list[Mark]] = [[] for _ in book.documents]
    for rank, entry in enumerate(ranked):
        found = entry.definition
        for number, start, end in book.stretches_of(entry):
            is_defining = found is not None and found.document == number and found.start <= start < found.end
            marks[number].append(Mark(start, end, rank, is_defining))
    return marks


def marked_text(document: Document | Result, marks: Iterable[Mark]) -> Iterator[str]:
    """Marks nest. One that crosses another's end, or a block's, goes on in a further element of class `continued`."""
    text, layout = document.text, document.layout
    starting: defaultdict[int, list[Mark]] = defaultdict(list)
    for mark in sorted(marks, key=lambda mark: (mark.start, -mark.end)):
        starting[mark.start].append(mark)
    signposts = _signposts(document, list(starting))
    styles = _styles(text, layout)
    ranges = [span for spans in (*styles.values(), *starting.values()) for span in spans]
    edges = sorted({edge for span in ranges for edge in span[:2]} | set(signposts))

    def opening(mark: Mark, offset: int) -> str:
        classes = " ".join(["defining"] * mark.is_defining + ["continued"] * (mark.start < offset))
        attributes = {"class": classes, "title": place_of(layout.landmark_at(mark.start))}
        stated = "".join(f' {name}="{escaped(value)}"' for name, value in attributes.items() if value)
        return f'<mark data-concept="{mark.concept}"{stated}>'

    covering: list[Mark] = []
    for block_start, block_end in _blocks(text):
        yield f'<div class="block" data-start="{block_start}">'
        opened: list[Mark] = []
        cuts = edges[bisect_left(edges, block_start + 1) : bisect_left(edges, block_end)]
        for start, end in pairwise([block_start, *cuts, block_end]):
            covering = [mark for mark in (*covering, *starting.get(start, ())) if mark.end > start]
            while opened != covering[: len(opened)]:
                opened.pop()
                yield "</mark>"
            if start in signposts:
                yield f'<i data-place="{escaped(signposts[start])}"></i>'
            yield from (opening(mark, start) for mark in covering[len(opened) :])
            opened = covering.copy()
            classes = " ".join(name for name, spans in styles.items() if is_within(spans, start))
            words = escaped(text[start:end])
            yield f'<span class="{classes}">{words}</span>' if classes else words
        yield "</mark>" * len(opened) + "</div>"


def _styles(text: str, layout: Layout) -> dict[str, tuple[Range, ...]]:
    """The ranges of each class of the style sheet."""
    heading_marks = (mark.span() for span in layout.headings for mark in _HEADING_MARK.finditer(text, *span))
    return {
        "heading": layout.headings,
        "aside": layout.skipped,
        "code": layout.code,
        "syntax": layout.markup,
        "unseen": layout.unseen,
        "hashes": tuple(heading_marks),
        "bold": layout.bold,
        "italic": layout.italic,
        "link": layout.links,
        "wrap": tuple(wrap.span() for wrap in _SOFT_WRAP.finditer(text)),
    }


def _blocks(text: str) -> Iterator[Range]:
    start = 0
    while start < len(text):
        earliest, latest = start + _SHORTEST_BLOCK, start + _LONGEST_BLOCK
        patterns = _BLOCK_ENDS if latest < len(text) else _BLOCK_ENDS[:1]
        ends = (found.end() for pattern in patterns if (found := pattern.search(text, earliest, latest)))
        end = next(ends, min(latest, len(text)))
        yield start, end
        start = end


def _signposts(document: Document | Result, mention_starts: list[int]) -> dict[int, str]:
    """Each change of page, and a time now and then. The last signpost before a mention is always the mention's own."""
    layout = document.layout
    mentioning = {layout.landmark_at(start).start for start in mention_starts}
    signposts, shown, shown_time = {}, "", -float(_SECONDS_APART)
    for landmark in layout.landmarks:
        if landmark.page is not None:
            place = place_of(landmark)
        elif landmark.time is not None and (
            landmark.start in mentioning or landmark.time - shown_time >= _SECONDS_APART
        ):
            place, shown_time = clock(landmark.time), landmark.time
        else:
            continue
        if place != shown:
            signposts[landmark.start] = shown = place
    return signposts
