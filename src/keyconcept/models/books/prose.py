"""The blocks, sentences and marked phrases of a batch, as arrays."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from enum import IntEnum
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from keyconcept.arrays import Bools, Ints, expand, locate, offsets_of
from keyconcept.records import Document, Range
from keyconcept.text import roles
from keyconcept.text.batch import LONGEST_PHRASE, PADDING, TokenBatch
from keyconcept.text.clues.positions import follows_clue
from keyconcept.text.sentence_ends import ABBREVIATIONS, END_MARKS
from keyconcept.text.tokens import BREAK

_RANGES_READ = ("skipped", "headings", "bold", "italic", "terms", "list_items")
_BLOCK_GAP = re.compile(r"\A\s|\n\s*\n")
_QUOTES = {'"': '"', "“": "”", "'": "'", "‘": "’", "«": "»", "„": "“"}
_ARTICLES = ("a", "an", "the")
_BULLETS = "-*+•>|#–"
_LINKING_VERBS, _CONDITIONS = ("is", "are", "be"), ("if", "iff", "when", "whenever", "provided")
_LONGEST_ANNOUNCED = 3
_CLAUSE_NUMBER = re.compile(r"\d+(?:\.\d+)*|[a-z]|[ivx]+")


class Style(IntEnum):
    """How a phrase is set apart. Of two that apply, the later counts."""

    NONE = 0
    QUOTED = 1
    ITALIC = 2
    BOLD = 3
    LISTED = 4  # the term of a definition list


class Marked(NamedTuple):
    """Phrases that are set apart as a whole, in the order of `TokenBatch.span_identity`."""

    start: Ints
    stop: Ints
    style: Ints
    # In characters. A phrase may begin or end with a formula, whose token also takes in the blanks around it.
    begin: Ints
    end: Ints


class Prose:
    def __init__(self, batch: TokenBatch) -> None:
        self.batch = batch

    @cached_property
    def _bodies(self) -> list[tuple[Document, Ints]]:
        """Each document that has a layout, with its body's tokens. Excerpts of one document count as one."""
        batch, bodies = self.batch, []
        for _, run in groupby(enumerate(batch.documents), lambda numbered: id(numbered[1])):
            numbers = [number for number, _ in run]
            if any(getattr(batch.documents[numbers[0]].layout, kind) for kind in _RANGES_READ):
                tokens = expand(batch.body_start[numbers], batch.body_stop[numbers])
                bodies.append((batch.documents[numbers[0]], tokens))
        return [(document, tokens) for document, tokens in bodies if len(tokens)]

    def _near(self, ranges: tuple[Range, ...], tokens: Ints) -> tuple[Range, ...]:
        """Those that may touch the tokens, so that an excerpt does not pay for the whole of its document."""
        begin, end = int(self.batch.start[tokens[0]]), int(self.batch.end[tokens[-1]])
        return ranges[max(bisect_left(ranges, (begin,)) - 1, 0) : bisect_left(ranges, (end,))]

    def _aligned(self, kind: str) -> Iterator[tuple[Ints, Ints, Ints]]:
        """For the ranges of a kind in each layout: the start and stop of the tokens in them, and their characters."""
        for document, tokens in self._bodies:
            if ranges := self._near(getattr(document.layout, kind), tokens):
                characters = np.array(ranges, np.int64)
                first, last = np.searchsorted(self.batch.start[tokens], characters.T)
                holds = first < last
                yield tokens[first[holds]], tokens[last[holds] - 1] + 1, characters[holds]

    def within(self, kind: str) -> Bools:
        """The tokens that lie in the layout's ranges of this kind, such as "headings"."""
        flags = np.zeros(len(self.batch), bool)
        for start, stop, _ in self._aligned(kind):
            flags[expand(start, stop)] = True
        return flags

    @cached_property
    def in_heading(self) -> Bools:
        return self.within("headings")

    @cached_property
    def is_emphasised(self) -> Bools:
        return self.within("bold") | self.within("italic")

    @cached_property
    def is_inline(self) -> Bools:
        """Code, a formula or an address that stands in a sentence. Its token is that of the end of a block."""
        batch = self.batch
        flags = batch.is_any_of([BREAK]) & ~batch.in_title
        for document, tokens in self._bodies:
            text, skipped = document.text, self._near(document.layout.skipped, tokens)
            block_ends = [start for start, end in skipped if text.find("\n", start, end) >= 0]
            break_tokens = np.searchsorted(batch.start[tokens], block_ends, "right") - 1
            flags[tokens[break_tokens[break_tokens >= 0]]] = False
        breaks = np.flatnonzero(flags)
        gaps = zip(
            batch.document[breaks].tolist(), batch.start[breaks].tolist(), batch.end[breaks].tolist(), strict=True
        )
        flags[breaks] = [not _BLOCK_GAP.search(batch.documents[number].text[a:b]) for number, a, b in gaps]
        return flags

    @cached_property
    def ends_block(self) -> Bools:
        return (self.batch.form_id == PADDING) | (self.batch.is_any_of([BREAK]) & ~self.is_inline)

    @cached_property
    def _sentence_bounds(self) -> Ints:
        """The positions before which one sentence ends."""
        batch = self.batch
        is_end = batch.is_any_of(END_MARKS) & ~np.roll(batch.is_any_of(ABBREVIATIONS), 1)
        closes = batch.is_any_of(')"”’') & np.roll(is_end, 1) & (batch.start == np.roll(batch.end, 1))
        is_end = (is_end & ~np.roll(closes, -1)) | closes
        return np.flatnonzero(self.ends_block | np.roll(self.ends_block | is_end, 1))

    def have_form(self, tokens: Ints, test: Callable[[str], object]) -> Bools:
        """Whether each of these tokens passes a test, which is made once for each of their forms."""
        forms, which = np.unique(self.batch.form_id[tokens], return_inverse=True)
        return np.array([bool(test(self.batch.forms[form])) for form in forms.tolist()], bool)[which]

    def sentences(self, start: Ints, stop: Ints) -> tuple[Ints, Ints]:
        """The tokens of the sentence around each span, without its bullet or clause number."""
        bounds, batch = self._sentence_bounds, self.batch
        first = bounds[np.searchsorted(bounds, start, "right") - 1]
        last = bounds[np.searchsorted(bounds, stop)]
        first = first + batch.is_any_of(_BULLETS)[first]
        number = first + batch.is_any_of("(")[first]
        is_item = self.have_form(number, _CLAUSE_NUMBER.fullmatch) & batch.is_any_of(")")[number + 1]
        first = np.where(is_item, number + 2, first)
        is_word = batch.has_role(roles.STARTS)[first] | batch.is_any_of("ai")[first]
        first = first + (self.have_form(first, _CLAUSE_NUMBER.fullmatch) & ~is_word)
        return np.minimum(first, start), last

    def is_quoted(self, start: Ints, stop: Ints) -> Bools:
        """A comma or full stop may stand inside the closing mark."""
        batch = self.batch
        closing = stop + batch.is_any_of(",.")[stop]
        touches = (batch.start[start] - batch.end[start - 1] != 1) & (
            batch.start[closing] - batch.end[closing - 1] != 1
        )
        return batch.is_any_of(_QUOTES)[start - 1] & batch.is_any_of(_QUOTES.values())[closing] & touches

    @cached_property
    def marked(self) -> Marked:
        batch = self.batch
        found = [(*self._quotations(), Style.QUOTED)]
        for kind, its_style in (("italic", Style.ITALIC), ("bold", Style.BOLD), ("terms", Style.LISTED)):
            found += [(*aligned, its_style) for aligned in self._aligned(kind)]
        start, stop, characters = (np.concatenate([part[column] for part in found]) for column in range(3))
        style = np.concatenate([np.full(len(part[0]), part[3]) for part in found])
        whole_start, whole_stop = start, stop
        is_sign = ~batch.has_role(roles.WORD) & ~self.is_inline & ~batch.is_any_of(")")
        is_article = batch.is_any_of(_ARTICLES)
        for _ in range(2):
            stop = stop - (is_sign[stop - 1] & (stop - start > 1))
            start = start + ((is_sign[start] | is_article[start]) & (stop - start > 1))
        begin = np.where(start == whole_start, np.minimum(characters[:, 0], batch.start[start]), batch.start[start])
        end = np.where(stop == whole_stop, np.minimum(characters[:, 1], batch.end[stop - 1]), batch.end[stop - 1])
        words, ends = (np.append(0, np.cumsum(flags)) for flags in (batch.has_role(roles.WORD), self.ends_block))
        fits = (stop - start <= LONGEST_PHRASE) & (words[stop] > words[start]) & (ends[stop] == ends[start])
        rows = np.flatnonzero(fits & (~self.in_heading[start] | (style == Style.LISTED)) & ~batch.in_title[start])
        rows = rows[np.argsort(-style[rows], kind="stable")]
        rows = rows[np.unique(batch.span_identity(start[rows], stop[rows]), return_index=True)[1]]
        return Marked(start[rows], stop[rows], style[rows], begin[rows], end[rows])

    def _quotations(self) -> tuple[Ints, Ints, Ints]:
        batch = self.batch
        closing = np.flatnonzero(batch.is_any_of(_QUOTES.values()))
        start = np.flatnonzero(batch.is_any_of(_QUOTES)) + 1
        later = np.searchsorted(closing, start, "right")
        start, stop = start[later < len(closing)], closing[later[later < len(closing)]]
        fits = self.is_quoted(start, stop)
        start, stop = start[fits], stop[fits]
        return start, stop, np.column_stack([batch.start[start], batch.end[stop - 1]])

    def block_numbers(self, tokens: Ints) -> Ints:
        return offsets_of(self.ends_block)[tokens]

    def announced(self) -> Ints:
        """The rows of `batch.phrases` that stand where a term would, though a detector of noun phrases may pass them.

        So "connected" in "a graph is connected if" and "even" in "is called even".
        """
        batch, (start, stop, _) = self.batch, self.batch.phrases
        is_linked = batch.is_any_of(_LINKING_VERBS)[start - 1] & batch.is_any_of(_CONDITIONS)[stop]
        is_named = follows_clue(batch)[start] & ~batch.has_role(roles.STARTS)[stop]
        return np.flatnonzero((is_linked | is_named) & (stop - start <= _LONGEST_ANNOUNCED) & ~batch.in_title[start])

    def styles(self, start: Ints, stop: Ints) -> Ints:
        marked, identity = self.marked, self.batch.span_identity
        rows, is_marked = locate(identity(marked.start, marked.stop), identity(start, stop))
        return np.append(marked.style, Style.NONE)[np.where(is_marked, rows, -1)]
