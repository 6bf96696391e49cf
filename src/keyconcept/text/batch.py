"""Many documents as one flat run of tokens, so that every later step works on whole arrays."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import cached_property
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from keyconcept.arrays import Bools, Hashes, Ints, expand, locate, offsets_of
from keyconcept.records import Document, Range
from keyconcept.text import roles
from keyconcept.text.language import Language, Word
from keyconcept.text.versions import ENGLISH

# Padding tokens around each title and body. A network that zeroes them and never looks further than this in one
# layer cannot see from one text into the next.
GAP = 4
PADDING = 0
LONGEST_PHRASE = 7
# Enough for arrays to pay, and few enough for them to stay in the processor's cache.
_BATCH_CHARS = 300_000
_DOCUMENT_OVERHEAD = 100
_DOCUMENT_SALT = np.uint64(0xD6E8FEB86659FD93)

Span = tuple[int, int]  # a range of a batch's tokens
_Tokens = tuple[Ints, Ints, Ints]  # form numbers, starts and ends


class Phrases(NamedTuple):
    """Spans that could name a concept, in order of length and then of start."""

    start: Ints
    stop: Ints
    hashes: Hashes


class TokenBatch:
    """Tokens in the order: gap, title, gap, body, gap, title, ... A span is a range of positions in that run.

    Work on words is done once for each of `forms`, the distinct spellings, and `form_id` spreads it over the tokens.
    """

    def __init__(self, documents: Sequence[Document], language: Language = ENGLISH) -> None:
        ids: defaultdict[str, int] = defaultdict(count(1).__next__, {"": PADDING})
        texts: list[list[_Tokens]] = []
        for document in documents:
            for text, layout in ((document.title, None), (document.text, document.layout)):
                slices = language.tokenize(text, layout) if text else ()
                texts.append([(np.fromiter(map(ids.__getitem__, f), np.int64, len(f)), s, e) for f, s, e in slices])
        self._lay_out(documents, language, texts)
        self.forms = list(ids)
        # The characters of each document that its body's tokens come from: all of them, except in an excerpt.
        self.text_ranges: list[Range] = [(0, len(document.text)) for document in documents]

    def excerpts(self, document: int, bodies: Sequence[Span], *, with_title: bool = False) -> "TokenBatch":
        """Spans of one document's body, each as a document of its own. Offsets still count in the whole text."""
        title = (self.title_start[document], self.title_stop[document]) if with_title else (0, 0)
        spans = [slice(*span) for body in bodies for span in (title, body)]
        batch = object.__new__(TokenBatch)
        texts = [[(self.form_id[span], self.start[span], self.end[span])] for span in spans]
        batch._lay_out([self.documents[document]] * len(bodies), self.language, texts)
        # Only the forms that occur, in the order in which they do, as in a batch that was made from text.
        used, first, form_id = np.unique(batch.form_id, return_index=True, return_inverse=True)
        order = np.argsort(first)
        batch.forms, batch.form_id = [self.forms[form] for form in used[order].tolist()], np.argsort(order)[form_id]
        whole = self.body_start[document], self.body_stop[document]
        batch.text_ranges = [
            self.text_ranges[document] if (start, stop) == whole else (int(self.start[start]), int(self.end[stop - 1]))
            for start, stop in bodies
        ]
        return batch

    def alone(self, document: int) -> "TokenBatch":
        """One of the documents, in a batch of its own."""
        if len(self.documents) == 1:
            return self
        body = int(self.body_start[document]), int(self.body_stop[document])
        return self.excerpts(document, [body], with_title=True)

    def with_phrases(self, phrases: Phrases) -> "TokenBatch":
        """The same tokens, in which only these spans may name a concept."""
        batch = copy(self)
        batch.phrases = phrases
        return batch

    def _lay_out(self, documents: Sequence[Document], language: Language, texts: list[list[_Tokens]]) -> None:
        """`texts` holds a title, a body, a title, ..., each in slices."""
        self.documents, self.language = documents, language
        gap = (np.zeros(GAP, np.int64),) * 3
        form_ids, starts, ends = zip(gap, *(tokens for text in texts for tokens in (*text, gap)), strict=True)
        self.form_id: Ints = np.concatenate(form_ids)
        # Character offsets into the token's own title or body.
        self.start: Ints = np.concatenate(starts)
        self.end: Ints = np.concatenate(ends)
        sizes = [GAP, *(GAP + sum(len(tokens[0]) for tokens in text) for text in texts)]
        bounds = offsets_of(np.array(sizes))[1:]
        self.title_start, self.body_start = bounds[:-1:2], bounds[1::2]
        self.title_stop, self.body_stop = self.body_start - GAP, bounds[2::2] - GAP
        text_numbers = np.arange(len(sizes)) - 1
        self.document: Ints = np.repeat(np.maximum(text_numbers, 0) // 2, sizes)
        self.in_title: Bools = np.repeat(text_numbers % 2 == 0, sizes)

    def __len__(self) -> int:
        return len(self.form_id)

    @cached_property
    def words(self) -> list[Word]:
        """One for each form."""
        return list(map(self.language.word, self.forms))

    @cached_property
    def form_hashes(self) -> Hashes:
        return np.array([word.hash for word in self.words], np.uint64)

    @cached_property
    def form_shifts(self) -> Hashes:
        return np.array([word.shift for word in self.words], np.uint64)

    @cached_property
    def lower_forms(self) -> list[str]:
        return list(map(str.lower, self.forms))

    @cached_property
    def lower_numbers(self) -> tuple[dict[str, int], Ints]:
        """A number for each lower-case form, and each token's number."""
        numbers = dict(zip(self.lower_forms, count()))
        of_forms = np.fromiter(map(numbers.__getitem__, self.lower_forms), np.int32, len(self.forms))
        return numbers, of_forms[self.form_id]

    @cached_property
    def role(self) -> Ints:
        return np.array([word.role for word in self.words], np.uint8)[self.form_id]

    @cached_property
    def has_key(self) -> Bools:
        """False for padding and for a possessive's `'s`."""
        return (self.form_hashes != 0)[self.form_id]

    @cached_property
    def looks_like_acronym(self) -> Bools:
        return np.array(list(map(_looks_like_acronym, self.forms)))[self.form_id]

    def has_role(self, role: int) -> Bools:
        return self.role & role != 0

    def is_any_of(self, lower_forms: Iterable[str]) -> Bools:
        numbers, lower_id = self.lower_numbers
        is_wanted = np.zeros(len(self.forms), bool)
        is_wanted[[numbers[form] for form in lower_forms if form in numbers]] = True
        return is_wanted.take(lower_id)

    def span_forms(self, start: int, stop: int) -> list[str]:
        return list(map(self.forms.__getitem__, self.form_id[start:stop].tolist()))

    def written(self, start: int, stop: int) -> str:
        return self.written_spans(np.array([start]), np.array([stop]))[0]

    def written_spans(self, start: Ints, stop: Ints) -> list[str]:
        """Each span's forms, with one space wherever the text has anything between them."""
        tokens, firsts = expand(start, stop), offsets_of(stop - start)[:-1]
        pieces = self._form_array[self.form_id[tokens]]
        follows_gap = self.start[tokens] > self.end[tokens - 1]
        follows_gap[firsts] = False
        pieces[follows_gap] = [form if form[0] in "'’" else " " + form for form in pieces[follows_gap]]
        return np.add.reduceat(pieces, firsts).tolist()

    def span_keys(self, start: Ints, stop: Ints) -> list[str]:
        """What `Language.phrase_key` gives for each span's text."""
        words = self.words
        keys = [words[form].key for form in self.form_id[expand(start, stop)].tolist()]
        join = self.language.join_keys
        return [join(keys[first:last]) for first, last in pairwise(offsets_of(stop - start).tolist())]

    @cached_property
    def _form_array(self) -> np.ndarray:
        return np.array(self.forms, object)

    def span_hashes(self, start: Ints, stop: Ints) -> Hashes:
        """The hash of each span's key: what `Language.phrase_hash` gives for its text."""
        hashes = np.zeros(len(start), np.uint64)
        for step in range(int((stop - start).max(initial=0))):
            rows = np.flatnonzero(start + step < stop)
            hashes[rows] = self.extend_hashes(hashes[rows], start[rows] + step)
        return hashes

    def extend_hashes(self, hashes: Hashes, tokens: Ints) -> Hashes:
        """The hashes of phrases after one token is appended to each."""
        form = self.form_id[tokens]
        return hashes * self.form_shifts[form] + self.form_hashes[form]

    def localize(self, hashes: Hashes, document: Ints) -> Hashes:
        """Hashes that differ from one document of the batch to the next."""
        return hashes + document.astype(np.uint64) * _DOCUMENT_SALT

    def ngrams(self, longest: int, *, inside: Bools | None = None) -> Iterator[tuple[int, Ints, Hashes]]:
        """For each length, the start and hash of every run of tokens that are all `inside` (by default, words)."""
        inside = self.has_role(roles.WORD) if inside is None else inside
        start = np.flatnonzero(inside)
        hashes = np.zeros(len(start), np.uint64)
        for length in range(1, longest + 1):
            hashes = self.extend_hashes(hashes, start + length - 1)
            yield length, start, hashes
            goes_on = inside[start + length]
            start, hashes = start[goes_on], hashes[goes_on]

    @cached_property
    def phrases(self) -> Phrases:
        """Each n-gram that could name a concept: it has no punctuation, and no stop word at an end."""
        starts, stops, keys = [], [], []
        for length, start, hashes in self.ngrams(LONGEST_PHRASE, inside=self.has_role(roles.JOINS)):
            fits = self.has_phrase_edges(start, length)
            starts.append(start[fits])
            stops.append(starts[-1] + length)
            keys.append(hashes[fits])
        return Phrases(np.concatenate(starts), np.concatenate(stops), np.concatenate(keys))

    def has_phrase_edges(self, start: Ints, length: int) -> Bools:
        if length == 1:
            return self.role[start] & roles.STANDS_ALONE != 0
        return (self.role[start] & roles.STARTS != 0) & (self.role[start + length - 1] & roles.ENDS != 0)

    def span_identity(self, start: Ints, stop: Ints) -> Ints:
        """One number for each span, which rises along `phrases`."""
        return (stop - start) * len(self) + start

    def find(self, wanted: Hashes, longest: int, *, local: bool) -> tuple[Ints, Ints]:
        """Every span, of any tokens, whose hash (localized if `local`) is among the sorted `wanted`."""
        starts, stops = [], []
        for length, start, hashes in self.ngrams(longest, inside=self.form_id != PADDING):
            found = start[locate(wanted, self.localize(hashes, self.document[start]) if local else hashes)[1]]
            found = found[self.has_key[found] & self.has_key[found + length - 1]]
            starts.append(found)
            stops.append(found + length)
        return np.concatenate(starts), np.concatenate(stops)

    def align(self, document: int, ranges: Ints) -> tuple[Ints, Ints, Bools]:
        """The tokens that each character range of a body touches, and whether it has exactly their offsets."""
        first, last = self.body_start[document], self.body_stop[document]
        start = first + np.searchsorted(self.end[first:last], ranges[:, 0], "right")
        stop = first + np.searchsorted(self.start[first:last], ranges[:, 1], "left")
        return start, stop, (stop > start) & (self.start[start] == ranges[:, 0]) & (self.end[stop - 1] == ranges[:, 1])


def _looks_like_acronym(form: str) -> bool:
    return not form[1:].islower() and len(form) <= 10 and sum(map(str.isupper, form)) >= 2


def batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Runs of documents for one batch each. A long one goes alone. If the source fails, what it gave comes first."""
    pending: list[Document] = []
    pending_size = 0
    try:
        for document in documents:
            size = len(document.title) + len(document.text) + _DOCUMENT_OVERHEAD
            if pending and size >= _BATCH_CHARS:
                yield pending
                pending, pending_size = [], 0
            pending.append(document)
            pending_size += size
            if pending_size >= _BATCH_CHARS:
                yield pending
                pending, pending_size = [], 0
    except Exception:
        if pending:
            yield pending
        raise
    if pending:
        yield pending
