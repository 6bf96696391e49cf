"""A text as the encoder reads it: word pieces with their layout, cut into windows."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from tokenizers import Tokenizer

from keyconcept.arrays import Bools, Ints
from keyconcept.lazy_regex import lazy_regex
from keyconcept.models.markup import touching, within
from keyconcept.records import Layout, Range

# What the encoder is told of a piece beyond its letters.
PIECE_FLAGS = ("title", "heading", "bold", "starts_line", "starts_paragraph", "capital", "all_capitals", "joined")
WINDOW_PIECES = 300
TITLE_PIECES = 32
# Text that is not prose is read up to this length, which keeps inline code and drops listings.
_LONGEST_SKIPPED = 40
# A window's end moves back by up to this many pieces, to fall between sentences.
_CUT_SLACK = 30
_BLANK_LINE = lazy_regex(r"\n[ \t\r]*\n")
_SURROGATE = lazy_regex(r"[\ud800-\udfff]")


@dataclass(frozen=True)
class Window:
    ids: Ints
    flags: Bools


@dataclass(frozen=True)
class Pieces:
    ids: Ints
    start: Ints  # character offsets
    end: Ints
    flags: Bools  # piece × flag
    ends_sentence: Bools

    def __len__(self) -> int:
        return len(self.ids)

    def window(self, start: int, stop: int) -> Window:
        return Window(self.ids[start:stop], self.flags[start:stop])

    def covering(self, start: Ints, end: Ints) -> tuple[Ints, Ints]:
        """The first piece that each range of characters touches, and the one after the last."""
        return np.searchsorted(self.end, start, "right"), np.searchsorted(self.start, end, "left")


def split(tokenizer: Tokenizer, text: str, layout: Layout, part: Range, *, is_title: bool = False) -> Pieces:
    """The pieces of `text[part[0]:part[1]]`, with offsets into the whole text."""
    prose = _prose(text, layout, part)
    encoding = tokenizer.encode(prose, add_special_tokens=False)
    offsets = encoding.offsets
    start, end = np.array(offsets, np.int64).reshape(-1, 2).T
    written = [prose[first:last] for first, last in offsets]
    gaps = [text[part[0] + before[1] : part[0] + after[0]] for before, after in pairwise([(0, 0), *offsets])]
    start, end = start + part[0], end + part[0]
    columns = [
        np.full(len(start), is_title),
        within(layout.headings, part, start),
        within(layout.bold, part, start),
        ["\n" in gap for gap in gaps],
        ["\n" in gap and bool(_BLANK_LINE.search(gap)) for gap in gaps],
        [piece[:1].isupper() for piece in written],
        [len(piece) > 1 and piece.isupper() for piece in written],
        [not gap for gap in gaps],
    ]
    flags = np.array(columns, bool).T
    ends_sentence = np.array([piece in (".", "?", "!") for piece in written], bool)
    ends_sentence[:-1] &= ~flags[1:, PIECE_FLAGS.index("joined")]
    ends_sentence[:-1] |= flags[1:, PIECE_FLAGS.index("starts_paragraph")]
    return Pieces(np.array(encoding.ids, np.int64), start, end, flags, ends_sentence)


def window_bounds(pieces: Pieces) -> Ints:
    """Where each window starts and the last one ends. Windows are of about equal size."""
    count = max(1, -(-len(pieces) // WINDOW_PIECES))
    bounds = np.linspace(0, len(pieces), count + 1).astype(np.int64)
    for index in range(1, count):
        earliest = bounds[index] - _CUT_SLACK
        sentence_ends = np.flatnonzero(pieces.ends_sentence[earliest : bounds[index]])
        if len(sentence_ends):
            bounds[index] = earliest + sentence_ends[-1] + 1
    return bounds


def _prose(text: str, layout: Layout, part: Range) -> str:
    """The part with markup and listings blanked, so that offsets stay as they are."""
    first, last = part
    characters = list(_SURROGATE.sub(" ", text[first:last]))
    listings = [(start, end) for start, end in touching(layout.skipped, part) if end - start > _LONGEST_SKIPPED]
    for start, end in (*touching(layout.markup, part), *listings):
        start, end = max(start, first) - first, min(end, last) - first
        characters[start:end] = " " * (end - start)
    return "".join(characters)
