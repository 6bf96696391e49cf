"""Put gold spans and phrases onto tokens."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from keyconcept.arrays import Hashes, Ints, locate
from keyconcept.models.tags import LONGEST_LABEL, OUTSIDE, tags_of_span
from keyconcept.readers.examples import Example
from keyconcept.records import Range
from keyconcept.text.batch import PADDING, TokenBatch, batches
from keyconcept.text.language import Language

IGNORED = -1
_HYPHENS = frozenset("-‐‑–")


def in_batches(examples: Sequence[Example], language: Language) -> Iterator[tuple[TokenBatch, Sequence[Example]]]:
    done = 0
    for documents in batches(example.document for example in examples):
        yield TokenBatch(documents, language), examples[done : done + len(documents)]
        done += len(documents)


def gold_hashes(batch: TokenBatch, examples: Sequence[Example]) -> Hashes:
    """The localized hashes of every document's gold phrases, sorted."""
    each = [batch.language.term_hashes(example.gold_phrases) for example in examples]
    return np.unique(batch.localize(np.concatenate(each), np.repeat(np.arange(len(each)), list(map(len, each)))))


def phrase_spans(batch: TokenBatch, examples: Sequence[Example]) -> tuple[Ints, Ints]:
    """Every occurrence of each document's gold phrases."""
    return batch.find(gold_hashes(batch, examples), LONGEST_LABEL, local=True)


def marked_spans(batch: TokenBatch, ranges: Iterable[Sequence[tuple[int, int]] | Ints]) -> tuple[Ints, Ints]:
    """The tokens that each document's character ranges touch."""
    aligned = [batch.align(index, np.array(each, np.int64).reshape(-1, 2)) for index, each in enumerate(ranges)]
    start, stop = np.concatenate([part[0] for part in aligned]), np.concatenate([part[1] for part in aligned])
    return start[stop > start], stop[stop > start]


def concept_spans(batch: TokenBatch, examples: Sequence[Example]) -> tuple[Ints, Ints]:
    """The tokens of the spans that people marked, as a concept would have them."""
    ranges = (_without_word_parts(batch, index, example.spans or ()) for index, example in enumerate(examples))
    start, stop = marked_spans(batch, ranges)
    return start, before_brackets(batch, start, stop)


def _without_word_parts(batch: TokenBatch, document: int, spans: Sequence[Range]) -> Ints:
    """A label on `terms` in `x-terms` does not make `x-terms` a concept."""
    ranges, text = np.array(spans, np.int64).reshape(-1, 2), batch.documents[document].text
    start, stop, is_exact = batch.align(document, ranges)
    at_hyphen = np.array([not _HYPHENS.isdisjoint(text[a - 1 : a] + text[b : b + 1]) for a, b in spans], bool)
    return ranges[is_exact | (stop - start > 1) | ~at_hyphen]


def before_brackets(batch: TokenBatch, start: Ints, stop: Ints) -> Ints:
    """No concept holds a bracket, so `price index (CPI)` and `print()` are taught without. `SU(2)` is not `SU`."""
    openings = np.append(np.flatnonzero(batch.is_any_of("(")), len(batch) - 2)
    opening = openings[np.searchsorted(openings, start, "right")]
    is_aside = (batch.start[opening] > batch.end[opening - 1]) | (opening + 2 == stop)
    is_aside |= batch.looks_like_acronym[opening + 1] & (opening + 3 == stop)
    return np.where((opening < stop) & is_aside & batch.is_any_of(")")[stop - 1], opening, stop)


def count_labels(seen: Hashes, labelled: Hashes) -> tuple[Hashes, Ints]:
    """For each phrase that is ever a label: the documents that hold it, and those of them labelled with it.

    Each argument has a phrase once for each document that holds it, or that is labelled with it.
    """
    labels, times_labelled = np.unique(labelled, return_counts=True)
    rows, is_label = locate(labels, seen)
    return labels, np.stack([np.bincount(rows[is_label], minlength=len(labels)), times_labelled], axis=1)


def span_tags(batch: TokenBatch, start: Ints, stop: Ints) -> Ints:
    """A tag for each token. Of spans that overlap, the longest stays."""
    tags = np.where(batch.form_id == PADDING, IGNORED, OUTSIDE).astype(np.int8)
    taken = bytearray(len(batch))
    order = np.lexsort((start, start - stop))
    for first, last in zip(start[order].tolist(), stop[order].tolist(), strict=True):
        if not any(taken[first:last]):
            taken[first:last] = b"\1" * (last - first)
            tags[first:last] = tags_of_span(last - first)
    return tags


def label_counts(batch: TokenBatch, examples: Sequence[Example]) -> tuple[Hashes, Ints]:
    """For each phrase that is ever a label: the documents that hold it, and those of them labelled with it."""
    start, _, hashes = batch.phrases
    local, first = np.unique(batch.localize(hashes, batch.document[start]), return_index=True)
    return count_labels(hashes[first], hashes[first][locate(gold_hashes(batch, examples), local)[1]])
