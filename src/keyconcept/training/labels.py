"""Put gold spans and phrases onto tokens."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from keyconcept.arrays import Hashes, Ints
from keyconcept.models.tags import OUTSIDE, tags_of_span
from keyconcept.pipeline import batches
from keyconcept.readers.examples import Example
from keyconcept.text.batch import PADDING, TokenBatch
from keyconcept.text.keys import hashes_of

IGNORED = -1
LONGEST_LABEL = 10


def in_batches(examples: Sequence[Example], language: str = "en") -> Iterator[tuple[TokenBatch, Sequence[Example]]]:
    done = 0
    for documents in batches(example.document for example in examples):
        yield TokenBatch(documents, language), examples[done : done + len(documents)]
        done += len(documents)


def gold_hashes(batch: TokenBatch, examples: Sequence[Example]) -> Hashes:
    """The localized hashes of every document's gold phrases, sorted."""
    each = [hashes_of(example.gold_phrases, batch.language) for example in examples]
    return np.unique(batch.localize(np.concatenate(each), np.repeat(np.arange(len(each)), list(map(len, each)))))


def phrase_spans(batch: TokenBatch, examples: Sequence[Example]) -> tuple[Ints, Ints]:
    """Every occurrence of each document's gold phrases."""
    return batch.find(gold_hashes(batch, examples), LONGEST_LABEL, local=True)


def marked_spans(batch: TokenBatch, ranges: Iterable[Sequence[tuple[int, int]] | Ints]) -> tuple[Ints, Ints]:
    """The tokens that each document's character ranges touch."""
    aligned = [batch.align(index, np.array(each, np.int64).reshape(-1, 2)) for index, each in enumerate(ranges)]
    start, stop = np.concatenate([part[0] for part in aligned]), np.concatenate([part[1] for part in aligned])
    return start[stop > start], stop[stop > start]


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
