"""The group stage: one candidate for each key in each document, with its acronym and its closed spelling."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from keyconcept.arrays import Bools, Floats, Hashes, Ints, expand, locate, offsets_of, sorted_set
from keyconcept.stages.detect import CERTAIN, Spans, phrase_rows
from keyconcept.text.acronyms import acronyms
from keyconcept.text.batch import PADDING, TokenBatch
from keyconcept.text.vocabulary import Matches

UNLISTED = -1
Occurrence = tuple[int, int, int]  # start, stop, and whether it is an acronym


@dataclass(frozen=True)
class Candidates:
    """Candidates in order of first mention. Candidate `i` owns `mentions[bounds[i]:bounds[i + 1]]`, in text order."""

    batch: TokenBatch
    mentions: Spans  # every occurrence; those that the detector passed over score 0
    is_acronym: Bools  # for each mention: it stands for a longer one
    bounds: Ints
    hashes: Hashes
    term: Ints  # for each candidate: its number in the vocabulary, or `UNLISTED`

    def __len__(self) -> int:
        return len(self.hashes)

    @cached_property
    def counts(self) -> Ints:
        return np.diff(self.bounds)

    @cached_property
    def document(self) -> Ints:
        return self.batch.document[self.mentions.start[self.bounds[:-1]]]

    @cached_property
    def spelled_out(self) -> tuple[Ints, Ints]:
        """Start and stop of each candidate's first mention that is no acronym."""
        full = np.flatnonzero(~self.is_acronym)
        first = full[np.searchsorted(full, self.bounds[:-1])]
        return self.mentions.start[first], self.mentions.stop[first]

    @cached_property
    def is_listed(self) -> Bools:
        return self.term != UNLISTED

    @cached_property
    def confidence(self) -> Floats:
        """The detector's score for each candidate's best mention."""
        return self.reduce(np.maximum, self.mentions.score)

    def accepted(self, threshold: float) -> Bools:
        return self.confidence >= threshold

    def occurrences(self, number: int) -> list[Occurrence]:
        bounds, start, stop, is_acronym = self._memory_views
        first, last = bounds[number], bounds[number + 1]
        return list(zip(start[first:last], stop[first:last], is_acronym[first:last], strict=True))

    @cached_property
    def _memory_views(self) -> tuple[memoryview, ...]:
        """Much faster than arrays to read one value at a time."""
        return tuple(array.data for array in (self.bounds, self.mentions.start, self.mentions.stop, self.is_acronym))

    def reduce(self, operation: np.ufunc, values: np.ndarray) -> np.ndarray:
        """From values for each mention to values for each candidate."""
        repeated, rows, firsts = self._repeated
        reduced = values.take(self.bounds[:-1], axis=0)
        reduced[repeated] = operation.reduceat(values.take(rows, axis=0), firsts)
        return reduced

    @cached_property
    def _repeated(self) -> tuple[Ints, Ints, Ints]:
        """The few candidates that have several mentions, those mentions, and where each one's begin among them."""
        repeated = np.flatnonzero(self.counts > 1)
        rows = expand(self.bounds[repeated], self.bounds[repeated + 1])
        return repeated, rows, offsets_of(self.counts[repeated])[:-1]


def group(batch: TokenBatch, detected: Spans, listed: Matches | None = None) -> Candidates:
    """The mentions of a vocabulary's terms are `listed`. They are certain, and all forms of a term go together."""
    start, stop, _ = batch.phrases
    proposed = phrase_rows(batch, detected)
    score = np.zeros(len(start), np.float32)
    score[proposed] = detected.score
    hashes, is_acronym = _expand_acronyms(batch)
    hashes = _join_compounds(batch, hashes, proposed)
    term = np.full(len(start), UNLISTED)
    if listed is not None and len(listed.start):
        start, stop, hashes, term, score, is_acronym = _with_terms(batch, listed, hashes, score, is_acronym)
        proposed = np.concatenate([proposed, np.flatnonzero(term != UNLISTED)])
    local = batch.localize(hashes, batch.document[start])

    keys = sorted_set(local[proposed])
    owner, wanted = locate(keys, local)
    rows = np.flatnonzero(wanted)
    owner, place = owner[rows], start[rows] * len(batch) + stop[rows]
    # Hashes depend on a document's place in the batch, so they must not decide the order.
    first_place = np.full(len(keys), np.iinfo(np.int64).max)
    np.minimum.at(first_place, owner, place)
    rows = rows[np.lexsort((place, first_place[owner]))]
    bounds = offsets_of(np.bincount(owner, minlength=len(keys))[np.argsort(first_place)])
    mentions = Spans(start[rows], stop[rows], score[rows])
    first = rows[bounds[:-1]]
    return Candidates(batch, mentions, is_acronym[rows], bounds, hashes[first], term[first])


def _with_terms(
    batch: TokenBatch, listed: Matches, hashes: Hashes, score: Floats, is_acronym: Bools
) -> tuple[Ints, Ints, Hashes, Ints, Floats, Bools]:
    """The columns of `batch.phrases` and then of any listed spans that are no phrases, each term under one hash."""
    start, stop, _ = batch.phrases
    rows, is_phrase = locate(batch.span_identity(start, stop), batch.span_identity(listed.start, listed.stop))
    extra = np.flatnonzero(~is_phrase)
    rows[extra] = len(start) + np.arange(len(extra))
    start, stop = np.concatenate([start, listed.start[extra]]), np.concatenate([stop, listed.stop[extra]])
    hashes = np.concatenate([hashes, batch.span_hashes(listed.start[extra], listed.stop[extra])])
    score, is_acronym = np.pad(score, (0, len(extra))), np.pad(is_acronym, (0, len(extra)))
    # An acronym already has the hash of its long form, so a term that is either of them takes in both.
    local = batch.localize(hashes, batch.document[start])
    known, first = np.unique(local[rows], return_index=True)
    which, is_term = locate(known, local)
    match = first[which]
    score[rows] = CERTAIN
    score[is_term & is_acronym] = CERTAIN
    hashes = np.where(is_term, listed.label_hash[match], hashes)
    return start, stop, hashes, np.where(is_term, listed.term[match], UNLISTED), score, is_acronym


def _expand_acronyms(batch: TokenBatch) -> tuple[Hashes, Bools]:
    """The hash of each of `batch.phrases`, an acronym taking that of its first expansion in the document."""
    start, stop, hashes = batch.phrases
    is_acronym = np.zeros(len(start), bool)
    introduced = np.array(list(acronyms(batch)), np.int64).reshape(-1, 3)
    if not len(introduced):
        return hashes, is_acronym
    is_short = batch.looks_like_acronym
    position, long_start, long_stop = introduced[np.argsort(introduced[:, 0], kind="stable")].T
    short = batch.localize(batch.span_hashes(position, position + 1), batch.document[position])
    short, first = np.unique(short, return_index=True)
    rows = np.flatnonzero((stop - start == 1) & is_short[start])
    which, known = locate(short, batch.localize(hashes[rows], batch.document[start[rows]]))
    hashes = hashes.copy()
    hashes[rows[known]] = batch.span_hashes(long_start, long_stop)[first[which[known]]]
    is_acronym[rows[known]] = True
    return hashes, is_acronym


def _join_compounds(batch: TokenBatch, hashes: Hashes, proposed: Ints) -> Hashes:
    """Where a document has both `hash map` and `hashmap`, the second takes the hash of the first."""
    start, stop, _ = batch.phrases
    keys = [word.key for word in batch.words]
    single = {key: form for form, key in enumerate(keys) if " " not in key}
    rows = proposed[stop[proposed] - start[proposed] <= 2]
    first = batch.form_id[start[rows]]
    second = np.where(stop[rows] - start[rows] == 2, batch.form_id[start[rows] + 1], PADDING)
    is_hyphenated = np.array([" " in key for key in keys])
    is_compound = (second != PADDING) | is_hyphenated[first]
    pairs = zip(first[is_compound].tolist(), second[is_compound].tolist(), strict=True)
    closed = np.array([single.get((keys[one] + keys[two]).replace(" ", ""), PADDING) for one, two in pairs], np.int64)
    rows, closed = rows[is_compound][closed != PADDING], closed[closed != PADDING]
    if not len(rows):
        return hashes
    known, which = np.unique(batch.localize(batch.form_hashes[closed], batch.document[start[rows]]), return_index=True)
    place, is_closed = locate(known, batch.localize(hashes, batch.document[start]))
    return np.where(is_closed, hashes[rows[which[place]]], hashes)
