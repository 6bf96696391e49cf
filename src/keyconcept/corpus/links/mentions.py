"""Find phrases in notes by their stems, so that `normalized` may lead to a note on normalization."""

import zlib
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass

import numpy as np

from keyconcept.arrays import Bools, Floats, Hashes, Ints, locate, unit_rows
from keyconcept.corpus.links.syntax import barred_ranges
from keyconcept.records import Document, Range
from keyconcept.text import roles
from keyconcept.text.batch import LONGEST_PHRASE, TokenBatch, batches
from keyconcept.text.function_words import function_words
from keyconcept.text.language import Language
from keyconcept.text.stems import snowball_stems

_MULTIPLIER = 0x9E3779B97F4A7C15
_WORD_BUCKETS = 2048


@dataclass(frozen=True)
class PhraseKeys:
    """For each of some phrases. One that cannot be looked for has a length of 0."""

    stems: Hashes
    keys: Hashes  # those that decide what is one concept
    lengths: Ints


@dataclass(frozen=True)
class Mentions:
    """In order of note, phrase and place."""

    note: Ints
    phrase: Ints
    start: Ints  # characters
    end: Ints
    keys: Hashes
    in_capitals: Bools
    is_free: Bools  # it is plain prose, outside headings and links
    is_covered: Bools  # by a longer mention of some note's name
    word_counts: Floats  # note × the hash of a stem


def keys_of(phrases: Sequence[str], language: Language) -> PhraseKeys:
    batch = _stemmed(plain := TokenBatch([Document(phrase) for phrase in phrases], language))
    start, stop = batch.body_start, np.minimum(batch.body_stop, batch.body_start + LONGEST_PHRASE + 1)
    stop_words = function_words(language.code)
    counting = np.array([any(map(str.isalpha, form)) and form not in stop_words for form in batch.lower_forms])
    counted = np.append(0, np.cumsum(counting[batch.form_id]))
    is_usable = (counted[stop] > counted[start]) & (stop - start <= LONGEST_PHRASE)
    is_usable &= np.array([len(phrase) > 1 for phrase in phrases], bool)
    return PhraseKeys(batch.span_hashes(start, stop), plain.span_hashes(start, stop), (stop - start) * is_usable)


def find(documents: Sequence[Document], language: Language, stems: Hashes, is_name: Bools) -> Mentions:
    """`stems` are the sorted hashes of the phrases."""
    parts, counts, done = [], [], 0
    for part in batches(documents):
        batch = _stemmed(plain := TokenBatch(part, language))
        start, stop, phrase = map(np.concatenate, zip(*_matches(batch, stems), strict=True))
        order = np.lexsort((start, phrase, batch.document[start]))
        start, stop, phrase = start[order], stop[order], phrase[order]
        is_barred = _is_barred(batch)
        is_free = ~is_barred[start] & ~is_barred[stop - 1]
        in_capitals = np.array([form[:2].isupper() for form in batch.forms])[batch.form_id[start]]
        places = (batch.document[start] + done, phrase, batch.start[start], batch.end[stop - 1])
        parts.append(
            (*places, plain.span_hashes(start, stop), in_capitals, is_free, _is_covered(start, stop, is_name[phrase]))
        )
        counts.append(_word_counts(batch))
        done += len(part)
    note, phrase, start, end, keys, in_capitals, is_free, is_covered = map(np.concatenate, zip(*parts, strict=True))
    return Mentions(note, phrase, start, end, keys, in_capitals, is_free, is_covered, np.concatenate(counts))


def word_vectors(counts: Floats) -> Floats:
    """TF-IDF, of length 1."""
    rarity = np.log((len(counts) + 1) / (np.count_nonzero(counts, axis=0) + 1)).astype(np.float32)
    return unit_rows(np.log1p(counts) * rarity)


def _stemmed(batch: TokenBatch) -> TokenBatch:
    """The same tokens, whose hashes are those of their stems. An acronym has no other forms."""
    keys, stemmed = [word.key for word in batch.words], copy(batch)
    stems = snowball_stems(keys, batch.language.code) or keys
    stems = [key if form.isupper() else stem for form, key, stem in zip(batch.forms, keys, stems, strict=True)]
    hashes, shifts = [], []
    for stem in stems:
        its_hash, shift = 0, 1
        for word in stem.encode(errors="replace").split():  # a key has a space for a hyphen
            its_hash, shift = (its_hash * _MULTIPLIER + zlib.crc32(word) + 1) % 2**64, shift * _MULTIPLIER % 2**64
        hashes.append(its_hash)
        shifts.append(shift)
    stemmed.form_hashes, stemmed.form_shifts = np.array(hashes, np.uint64), np.array(shifts, np.uint64)
    return stemmed


def _matches(batch: TokenBatch, stems: Hashes) -> Iterator[tuple[Ints, Ints, Ints]]:
    yield np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0, np.int64)
    inside = (batch.has_role(roles.WORD) | batch.is_any_of(["&", "/", "'s", "’s"])) & ~batch.in_title
    for length, start, hashes in batch.ngrams(LONGEST_PHRASE, inside=inside):
        phrase, is_found = locate(stems, hashes)
        is_found &= batch.has_key[start] & batch.has_key[start + length - 1]
        yield start[is_found], start[is_found] + length, phrase[is_found]


def _is_barred(batch: TokenBatch) -> Bools:
    is_barred = np.zeros(len(batch), bool)
    for document, first, last in zip(batch.documents, batch.body_start, batch.body_stop, strict=True):
        layout = document.layout
        ranges: list[Range] = [*layout.headings, *layout.links, *layout.terms, *barred_ranges(document.text)]
        for start, stop in np.searchsorted(batch.start[first:last], np.reshape(ranges, (-1, 2))).tolist():
            is_barred[first + start : first + stop] = True
    return is_barred


def _is_covered(start: Ints, stop: Ints, is_name: Bools) -> Bools:
    """Names may overlap, and the longest counts."""
    longest = np.zeros(stop.max(initial=0) + 1, np.int64)
    lengths = stop - start
    for step in range(LONGEST_PHRASE):
        rows = is_name & (lengths > step)
        np.maximum.at(longest, start[rows] + step, lengths[rows])
    return np.maximum(longest[start], longest[stop - 1]) > lengths


def _word_counts(batch: TokenBatch) -> Floats:
    counts = np.zeros((len(batch.documents), _WORD_BUCKETS), np.float32)
    words = np.flatnonzero(batch.has_role(roles.WORD))
    buckets = (batch.form_hashes % np.uint64(_WORD_BUCKETS)).astype(np.int64)
    np.add.at(counts, (batch.document[words], buckets[batch.form_id[words]]), 1)
    return counts
