"""The passage of a document that shows why it was found."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
import regex

from keyconcept.collection.folding import FoldedText, folded
from keyconcept.collection.identifiers import LETTER, inner_words
from keyconcept.collection.query import Form, Query
from keyconcept.corpus.meanings import WRITTEN_WORD, word_meanings
from keyconcept.corpus.words import WORD, Vocabulary, is_unspaced, stems_of
from keyconcept.lazy_regex import lazy_regex
from keyconcept.records import Document, Range, is_within
from keyconcept.text.excerpts import plain
from keyconcept.text.quoting import Quoter
from keyconcept.text.tokens import UNSPACED

_CONTEXT_CHARS = 220
_WORD_FROM_ITS_START = lazy_regex(f"[{UNSPACED}]|(?<!{LETTER}){LETTER}++", regex.V1)
_MOST_MATCHES, _PLACES_COMPARED = 500, 3
_ADJACENT_CHARS = 5
_LONGEST_IDENTIFIER = 100
# A heading or a line of code names a thing, but seldom answers.
_HEADING_SHARE, _CODE_SHARE = 0.6, 0.5
_TOGETHER_BONUS = 0.15
_MOST_WORDS_COMPARED = 3000
_NEARBY_WORDS = np.hanning(13) / 2


@dataclass(frozen=True)
class Passage:
    """`match` is the range that was searched for, and `excerpt` is `text` on one line, without markup."""

    start: int
    end: int
    text: str
    excerpt: str
    match: Range | None
    heading: str | None = None
    page: int | None = None
    page_label: str | None = None
    time: float | None = None


class _Match(NamedTuple):
    start: int
    end: int
    word: int  # its place in the query


def around(document: Document, match: Range | None, body_start: int = 0) -> Passage:
    """The sentence around the match, cut at words if it is long. Without a match, the opening."""
    words = match or _opening(document, body_start)
    return _passage(document, Quoter(document, words, _CONTEXT_CHARS).sentence(), words[0], match)


def _passage(document: Document, sentence: Range, cited_at: int, match: Range | None) -> Passage:
    (start, end), place = sentence, document.layout.landmark_at(cited_at).place
    return Passage(start, end, document.text[start:end], plain(document, start, end), match, **place)


def _opening(document: Document, body_start: int) -> Range:
    """The first letter that a reader sees."""
    letters = (found.span() for found in regex.finditer(LETTER, document.text, regex.V1, body_start))
    return next((span for span in letters if not is_within(document.layout.unseen, span[0])), (body_start, body_start))


class PassageFinder:
    """Finds in any document the sentence that has most of a query."""

    def __init__(self, query: Query) -> None:
        self._query, self._weights = query, query.weights.tolist()
        self._stems = {form.text: form.stem for form in query.forms}  # grows with each document

    def with_identifier(self, document: Document, body_start: int, passage: Passage) -> Passage:
        """The passage, unless it lacks an identifier of the query that stands elsewhere in the document."""
        identifiers = self._query.identifiers
        if not identifiers or any(each.exactness_in(passage.text) > 1 for each in identifiers):
            return passage
        body = FoldedText(document.text[body_start:])
        places = [place for each in identifiers for place in islice(each.places(body.text), _MOST_MATCHES)]
        if not places:
            return passage
        start, end = body.original_range(*max(places, key=lambda place: place[1])[0])
        return around(document, (body_start + start, body_start + end), body_start)

    def closest_in(self, document: Document, body_start: int) -> Passage:
        """The sentence around the word at which the text comes closest to the query's meaning."""
        words = islice(WRITTEN_WORD.finditer(document.text, body_start), _MOST_WORDS_COMPARED)
        seen = [word for word in words if not is_within(document.layout.skipped, word.start())]
        if not seen:
            return around(document, None, body_start)
        numbers = (vocabulary := Vocabulary()).numbered(word[0] for word in seen)
        meanings = word_meanings(vocabulary.words, is_english=document.language == "en")
        closeness = (meanings @ self._query.meaning)[numbers]
        closeness *= [_HEADING_SHARE if is_within(document.layout.headings, word.start()) else 1 for word in seen]
        nearby = np.convolve(closeness.clip(0) ** 2, _NEARBY_WORDS)[len(_NEARBY_WORDS) // 2 :][: len(seen)]
        return around(document, seen[int((closeness.clip(0) ** 2 + nearby).argmax())].span(), body_start)

    def best_in(self, document: Document, body_start: int) -> Passage:
        matches = self._matches(document.text, body_start)
        if not matches:
            return around(document, None, body_start)
        starts = [match.start for match in matches]

        def within(start: int, end: int) -> list[_Match]:
            return matches[bisect_left(starts, start) : bisect_left(starts, end)]

        def thickness(match: _Match) -> float:
            following = within(match.start, match.start + _CONTEXT_CHARS)
            return sum(self._weights[word] for word in {each.word for each in following})

        # Telling sentences apart is slow, so it is done only where the query's words stand thickest.
        sentences: dict[Range, list[_Match]] = {}
        every_word = {match.word for match in matches}
        for match in sorted(matches, key=thickness, reverse=True):
            if not any(match in sentence for sentence in sentences.values()):
                span = Quoter(document, (match.start, match.end), _CONTEXT_CHARS).sentence()
                sentences[span] = within(*span)
                has_all = any({each.word for each in run} == every_word for run in _runs(sentences[span]))
                if len(sentences) == _PLACES_COMPARED or (has_all and _share_of_place(document, match) == 1):
                    break
        span = max(sorted(sentences), key=lambda span: self._worth(document, sentences[span]))
        run = max(_runs(sentences[span]), key=lambda run: self._worth(document, run))
        return _passage(document, span, run[0].start, (run[0].start, run[-1].end))

    def _matches(self, text: str, body_start: int) -> list[_Match]:
        """SQLite matched stems without accents, and keeps no offsets."""
        body = FoldedText(text[body_start:])
        found = [(word, form) for form in self._query.forms for word in islice(_like(form, body), _MOST_MATCHES)]
        if new := list({word for (word, _), _ in found} - self._stems.keys()):
            self._stems |= zip(new, stems_of(new), strict=True)
        return sorted(
            _Match(body_start + start, body_start + end, form.word)
            for (word, (start, end)), form in found
            if self._stems[word] == form.stem
        )

    def _worth(self, document: Document, matches: list[_Match]) -> float:
        weights = self._weights
        worth = sum(weights[word] for word in {match.word for match in matches})
        together = max(len({match.word for match in run}) for run in _runs(matches))
        # With a quotation in the query, only words that stand together are what was asked for.
        bonus = 1 + (together - 1) * (1 if self._query.phrases else _TOGETHER_BONUS)
        return worth * bonus * _share_of_place(document, matches[0])


def _share_of_place(document: Document, match: _Match) -> float:
    if is_within(document.layout.headings, match.start):
        return _HEADING_SHARE
    return _CODE_SHARE if is_within(document.layout.skipped, match.start) else 1


def _runs(matches: list[_Match]) -> list[list[_Match]]:
    """Of matches that follow one another, with at most a short word between them."""
    runs: list[list[_Match]] = []
    for match in matches:
        if runs and match.start - runs[-1][-1].end <= _ADJACENT_CHARS:
            runs[-1].append(match)
        else:
            runs.append([match])
    return runs


def _like(form: Form, body: FoldedText) -> Iterator[tuple[str, Range]]:
    """The words that may be this form."""
    if is_unspaced(form.text):
        places = regex.finditer(regex.escape(form.text), body.text, overlapped=True)
        return ((form.text, body.original_range(*place.span())) for place in places)
    # A word begins as its stem does, but for the last letter: `studi` is the stem of `study`.
    return _words_beginning(form.stem.split()[0][: max(len(form.stem) - 1, 2)], body)


def _words_beginning(beginning: str, body: FoldedText) -> Iterator[tuple[str, Range]]:
    """Each such word, folded, with its range in the original. It may be part of an identifier."""
    text, position = body.text, -1
    while (position := text.find(beginning, position + 1)) >= 0:
        if word := _WORD_FROM_ITS_START.match(text, position):
            start, end = body.original_range(*word.span())
            yield word[0], (start, end)
            written = body.original[start:end]
            if written.isalpha() and written[1:].islower():
                continue
        yield from _inner_words_at(body.original_range(position, position + 1)[0], body.original)


def _inner_words_at(position: int, text: str) -> Iterator[tuple[str, Range]]:
    begin, limit = max(position - _LONGEST_IDENTIFIER, 0), position + _LONGEST_IDENTIFIER
    if text[position].islower() and text[position - 1 : position].isalpha():  # as in most words: no part starts here
        return
    for start, end in inner_words(text[begin:limit]):
        if begin + start == position and (word := WORD.match(text, position, begin + end)):
            yield folded(word[0]), word.span()
