"""Each document's labels as spans of tokens that do not overlap, and the tags that they allow."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from keyconcept.arrays import Bools, Hashes, Ints, expand
from keyconcept.errors import InputError
from keyconcept.models.tags import BEGIN, END, LONGEST_LABEL, OUTSIDE, SINGLE, TAG_COUNT
from keyconcept.readers.examples import Example
from keyconcept.text.batch import TokenBatch
from keyconcept.text.language import Language
from keyconcept.text.phrase_tables import PhraseCounts
from keyconcept.training.labels import before_brackets, concept_spans, count_labels, phrase_spans, span_tags

_OVERLAPS_SHOWN = 5


@dataclass(frozen=True)
class MarkedDocument:
    example: Example
    batch: TokenBatch  # of this document alone
    start: Ints
    stop: Ints

    @classmethod
    def of(cls, example: Example, language: Language) -> "MarkedDocument":
        """A document with phrases and no spans has them projected onto every occurrence."""
        batch = TokenBatch([example.document], language)
        found = (phrase_spans if example.spans is None else concept_spans)(batch, [example])
        tags = np.where(batch.in_title, OUTSIDE, span_tags(batch, *found))
        start, stop = np.flatnonzero(np.isin(tags, (SINGLE, BEGIN))), np.flatnonzero(np.isin(tags, (SINGLE, END))) + 1
        if example.spans is None:
            spans = tuple(zip(batch.start[start].tolist(), batch.end[stop - 1].tolist(), strict=True))
            example = replace(example, spans=spans, phrases=None)
        return cls(example, batch, start, before_brackets(batch, start, stop))

    @cached_property
    def terms(self) -> Hashes:
        return np.unique(self.batch.span_hashes(self.start, self.stop))

    @cached_property
    def repeats(self) -> Ints:
        """The tokens of the unmarked occurrences of marked terms."""
        tokens = expand(*self.batch.find(self.terms, LONGEST_LABEL, local=False))
        return np.setdiff1d(tokens[~self.batch.in_title[tokens]], expand(self.start, self.stop))

    def allowed_tags(self, sentences: Ints) -> Bools:
        """Token × tag. Any tag is allowed in a span that runs over a sentence's end, and in an unmarked repeat."""
        allowed = span_tags(self.batch, self.start, self.stop)[:, None] == np.arange(TAG_COUNT)
        cuts = np.unique(sentences)
        is_cut = np.searchsorted(cuts, self.start, "right") != np.searchsorted(cuts, self.stop, "left")
        allowed[expand(self.start[is_cut], self.stop[is_cut])] = True
        allowed[self.repeats] = True
        return allowed


def check_overlaps(examples: Sequence[Example], *, keep_longest: bool) -> list[str]:
    """A token has one tag, so spans that overlap stop the run, unless the user lets the longest stay."""
    found = []
    for example in examples:
        furthest = (0, 0)
        for span in example.spans or ():
            if span[0] < furthest[1]:
                pair = (
                    f"[{start}, {end}] {example.document.text[start:end][:60]!r}" for start, end in (span, furthest)
                )
                found.append(f"{example.place_of(span)}: {' overlaps '.join(pair)}")
            furthest = max(furthest, span, key=lambda each: each[1])
    shown = "; ".join(found[:_OVERLAPS_SHOWN]) + (f"; {len(found):,} in all" if len(found) > 1 else "")
    if found and not keep_longest:
        raise InputError(f"{shown}. Mend the spans, or add --keep-longest")
    return [f"Of spans that overlap, the longest is kept. {shown}"] if found else []


def check_reach(documents: Sequence[MarkedDocument]) -> list[str]:
    """What the labels will not teach, or no result can hold."""
    beyond, total = [], 0
    for marked in documents:
        possible, spans = marked.batch.phrases, list(zip(marked.start.tolist(), marked.stop.tolist(), strict=True))
        phrases = set(zip(possible[0].tolist(), possible[1].tolist(), strict=True))
        beyond += [marked.batch.written(*span) for span in spans if span not in phrases]
        total += len(spans)
    if not total:
        raise InputError("no label covers a whole word of a text, and the tagger does not learn from titles")
    rule = "a concept has at most seven words, no punctuation, and no stop word at an end"
    if len(beyond) == total:
        raise InputError(f"no label could ever be found, such as {beyond[0][:80]!r}: {rule}")
    findings = [f"{len(beyond):,} labels can never be found, such as {beyond[0][:80]!r}: {rule}."] if beyond else []
    if empty := sum(not len(marked.start) for marked in documents):
        findings.append(f"{empty:,} documents have no label, and count as holding no concept.")
    return findings


def term_memory(documents: Sequence[MarkedDocument]) -> PhraseCounts:
    """For each marked term, the documents that hold it and those that mark it."""
    marked_terms = np.concatenate([marked.terms for marked in documents])
    terms, batches = np.unique(marked_terms), (marked.batch for marked in documents)
    seen = [np.unique(batch.span_hashes(*batch.find(terms, LONGEST_LABEL, local=False))) for batch in batches]
    return PhraseCounts.of(*count_labels(np.concatenate(seen), marked_terms))
