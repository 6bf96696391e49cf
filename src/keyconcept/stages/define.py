"""The define stage: the sentence in which a document defines each chosen concept."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from keyconcept.arrays import Bools
from keyconcept.errors import ModelError
from keyconcept.records import Definition, Document, Range, is_within
from keyconcept.stages.detect import Detection
from keyconcept.text import roles
from keyconcept.text.batch import PADDING, Span, TokenBatch
from keyconcept.text.clues import patterns
from keyconcept.text.quoting import Quoter
from keyconcept.text.sentence_ends import ABBREVIATIONS, END_MARKS
from keyconcept.text.tokens import BREAK

_CONTEXT_TOKENS = 24
_FEWEST_WORDS = 4
# Authors define a term where they bring it in, and set it in bold there.
_FIRST_BONUS, _EARLY_BONUS, _BOLD_BONUS = 0.3, 0.12, 0.3
_THRESHOLD = 0.87
_HIGHEST_SCORE = 1 + _FIRST_BONUS + _BOLD_BONUS


class Definer(Protocol):
    def define(
        self, batch: TokenBatch, concepts: Sequence[Sequence[Span]], detection: Detection
    ) -> list[Definition | None]:
        """One for each concept, given as its mentions in the body of one document, in order. It may have none."""


def checked_definitions(
    definer: Definer, batch: TokenBatch, concepts: Sequence[Sequence[Span]], detection: Detection
) -> list[Definition | None]:
    definitions = definer.define(batch, concepts, detection)
    if len(definitions) != len(concepts):
        raise ModelError(f"{type(definer).__name__} must answer for each of {len(concepts)} concepts")
    for found, mentions in zip(definitions, concepts, strict=True):
        if found and (not mentions or found.text != _document_of(batch, mentions).text[found.start : found.end]):
            raise ModelError(f"{type(definer).__name__} must quote the concept's document, not give {found.text!r}")
    return definitions


def _document_of(batch: TokenBatch, mentions: Sequence[Span]) -> Document:
    return batch.documents[batch.document[mentions[0][0]]]


class PatternDefiner:
    """Weighs each mention by the clue words around it, by how early it comes, and by bold type."""

    def define(
        self, batch: TokenBatch, concepts: Sequence[Sequence[Span]], detection: Detection
    ) -> list[Definition | None]:
        search = _PatternSearch(batch, detection)
        return [search.best_definition(mentions) if mentions else None for mentions in concepts]


class _PatternSearch:
    """The flags of a batch's tokens are memory views, which are much faster than arrays to read one at a time."""

    def __init__(self, batch: TokenBatch, detection: Detection) -> None:
        self._batch, self._detection = batch, detection
        self._offsets, self._form_id = batch.start.data, batch.form_id.data
        is_content = batch.has_role(roles.STARTS)
        self._is_content = is_content.data
        self._may_extend_term = (is_content & ~batch.is_any_of(patterns.CLUES_BESIDE_A_TERM)).data
        self._joins_list = batch.is_any_of([",", "and"]).data
        is_break = (batch.form_id == PADDING) | batch.is_any_of([BREAK])
        is_end = batch.is_any_of(END_MARKS) & ~np.roll(batch.is_any_of(ABBREVIATIONS), 1)
        self._is_break, self._sentence_bounds = is_break.data, np.flatnonzero(is_break | np.roll(is_end, 1)).data
        self._may_be_named, self._opens_clause = (flags.data for flags in _lead_ins(batch, is_break))
        self._is_mark = batch.is_any_of(patterns.MARKS).data
        self._is_dead_end = batch.is_any_of(patterns.DEAD_ENDS).data

    def best_definition(self, mentions: Sequence[Span]) -> Definition | None:
        document = _document_of(self._batch, mentions)
        layout = document.layout
        if layout.headings:
            mentions = [span for span in mentions if not is_within(layout.headings, self._offsets[span[0]])]
        best, chosen = _THRESHOLD, None
        earlier = 0
        for start, stop in mentions:
            is_bold = bool(layout.bold) and self._is_bold_term(layout.bold, start, stop)
            may_be_subject = self._opens_clause[start] and not self._is_dead_end[stop]
            if may_be_subject or self._may_be_named[start] or is_bold or (not earlier and self._is_mark[stop]):
                bonus = (_EARLY_BONUS / earlier if earlier else _FIRST_BONUS) + _BOLD_BONUS * is_bold
                needed = best - bonus
                if needed < 1 and (score := self._clue_strength(start, stop, is_bold, needed) + bonus) >= best:
                    score -= 0 if is_bold else self._fragment_penalty(start, stop)
                    if score >= best:
                        best, chosen = score + 1e-6, (start, stop)  # a tie goes to the earlier mention
            # Authors list the parts of a subject and then bring in each, so an opening list is not the first use.
            if earlier or not (self._joins_list[start - 1] or self._joins_list[stop]):
                earlier += 1
        if chosen is None:
            return None
        mention = self._offsets[chosen[0]], int(self._batch.end[chosen[1] - 1])
        return Definition.quoted(document, Quoter(document, mention).statement(), mention[0], best / _HIGHEST_SCORE)

    def _is_bold_term(self, bold: tuple[Range, ...], start: int, stop: int) -> bool:
        """The whole of one, not a part."""
        neighbours = (self._offsets[token] for token in (start - 1, stop) if self._is_content[token])
        return is_within(bold, self._offsets[start]) and not any(is_within(bold, offset) for offset in neighbours)

    def _clue_strength(self, start: int, stop: int, is_bold: bool, weakest: float) -> float:
        bounds = self._sentence_bounds
        later = bisect_right(bounds, start)
        first, last = bounds[later - 1] + self._is_break[bounds[later - 1]], max(bounds[later], stop)
        is_short = last - first - (stop - start) < _FEWEST_WORDS and not (is_bold and self._is_content[stop])
        if is_short or self._batch.forms[self._form_id[last - 1]] == "?":
            return 0.0
        before = "…" * (start - first > _CONTEXT_TOKENS) + self._words(max(first, start - _CONTEXT_TOKENS), start)
        after = self._words(stop, min(last, stop + _CONTEXT_TOKENS))
        return max(patterns.clue_strength(before, after, weakest), _BOLD_BONUS * is_bold)

    def _words(self, start: int, stop: int) -> str:
        """As the patterns read them: in lower case, each with a space after it."""
        return " ".join([*map(self._batch.lower_forms.__getitem__, self._form_id[start:stop]), ""])

    def _fragment_penalty(self, start: int, stop: int) -> float:
        """A clue beside a part of a phrase is about the whole phrase."""
        if not (self._may_extend_term[start - 1] or self._may_extend_term[stop]):
            return 0.0
        return max(0.0, 1 - 4 * self._detection.wholeness(start, stop))


def _lead_ins(batch: TokenBatch, is_break: Bools) -> tuple[Bools, Bools]:
    """The tokens at which a term may be named, and those that open a clause. Other mentions are spared the patterns."""
    if not batch.language.is_english:
        return np.zeros(len(batch), bool), is_break
    is_skipped = batch.is_any_of(patterns.ARTICLES_AND_QUOTES)
    ends_clause = is_break | batch.is_any_of(patterns.CLAUSE_WORDS) | ~batch.has_role(roles.WORD)
    may_be_named, opens_clause = np.roll(batch.is_any_of(patterns.NAMING_WORDS), 1), np.roll(ends_clause, 1)
    for _ in range(2):
        may_be_named |= np.roll(may_be_named & is_skipped, 1)
        opens_clause |= np.roll(opens_clause & is_skipped, 1)
    for call in np.flatnonzero(batch.is_any_of(["call"])).tolist():
        may_be_named[call : call + _CONTEXT_TOKENS] = True
    return may_be_named, opens_clause
