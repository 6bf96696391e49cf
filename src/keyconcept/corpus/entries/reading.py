"""A document's findings for a book: the pipeline ranks each section, and every mention is noted with its evidence."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import numpy as np

from keyconcept.arrays import Bools, Hashes, Ints, expand, locate, offsets_of
from keyconcept.corpus.entries.findings import Acronyms, findings_of_mentions
from keyconcept.corpus.entries.mentions import Mentions
from keyconcept.corpus.findings import Finding
from keyconcept.models.books.cues import read_cues
from keyconcept.models.books.definer import LearnedDefiner
from keyconcept.models.books.prose import Prose
from keyconcept.models.fast.detector import FastDetection
from keyconcept.records import Definition, Document
from keyconcept.stages.define import checked_definitions
from keyconcept.stages.detect import Detection
from keyconcept.stages.group import UNLISTED
from keyconcept.stages.pipeline import Pipeline
from keyconcept.text import roles
from keyconcept.text.batch import Span, TokenBatch
from keyconcept.text.clues.positions import begins_sentence
from keyconcept.text.tokens import BREAK

# What lies under one heading is cut up if it is much longer than this.
_SECTION_TOKENS = 900
_TOKENS_PER_PASS = 100_000
# A model without the learned definer is asked for the definitions of the phrases that score this in some section.
_WEAKEST_DEFINED = 0.04
# In a text shorter than this, counts and scores say little, so every phrase that it defines is an entry.
SHORT_TEXT_TOKENS = 3000
_NO_RANK = 1000


class Occurrences(NamedTuple):
    """Every phrase of a document, proposed or not, since another document may make an entry of it."""

    hash: Hashes
    begin: Ints
    end: Ints


@dataclass(frozen=True)
class Reading:
    document: Document
    mentions: Mentions | None  # None if the document has no words
    occurrences: Occurrences
    section_sizes: Ints
    findings: dict[int, Finding]  # by the hash that their mentions have
    # By the hash of their phrase, from a definer other than the learned one.
    definitions: dict[int, Definition]


def read_documents(pipeline: Pipeline, batch: TokenBatch) -> Iterator[Reading]:
    return (_read(pipeline, batch.alone(number)) for number in range(len(batch.documents)))


def _read(pipeline: Pipeline, batch: TokenBatch) -> Reading:
    sections, introduced = _sections(batch), Acronyms(batch)
    nowhere = np.zeros(0, np.int32)
    parts, phrases = [], [Occurrences(np.zeros(0, np.uint64), nowhere, nowhere)]
    definitions: dict[int, Definition] = {}
    for _, numbers in groupby(range(len(sections)), lambda number: sections[number][0] // _TOKENS_PER_PASS):
        first, *others = numbers
        spans = sections[first : first + 1 + len(others)]
        excerpts = batch.excerpts(0, spans)
        found = _mentions(pipeline, excerpts)
        shift = np.array(spans)[:, 0] - excerpts.body_start
        hashes = introduced.spelled_out(found.hash, found.is_short_form)
        parts.append(
            replace(found, hash=hashes, section=found.section + first, position=found.position + shift[found.section])
        )
        start, stop, hashes = excerpts.phrases
        characters = excerpts.start[start].astype(np.int32), excerpts.end[stop - 1].astype(np.int32)
        phrases.append(Occurrences(introduced.spelled_out(hashes, _is_short_form(excerpts, start, stop)), *characters))
    mentions = Mentions.join(parts) if parts else None
    occurrences = Occurrences(*map(np.concatenate, zip(*phrases, strict=True)))
    if mentions and not mentions.cues:
        definitions = _definitions(pipeline, batch, mentions, occurrences)
    sizes = np.array([stop - start for start, stop in sections], np.int64)
    terms = pipeline.vocabulary.terms if pipeline.vocabulary else []
    findings = findings_of_mentions(batch, mentions, introduced, terms) if mentions else {}
    return Reading(batch.documents[0], mentions, occurrences, sizes, findings, definitions)


def _sections(batch: TokenBatch) -> list[Span]:
    """Cut at each heading, and then between paragraphs wherever a section is long."""
    first, last = int(batch.body_start[0]), int(batch.body_stop[0])
    headings = [start for start, _ in batch.documents[0].layout.headings]
    bounds = np.unique([first, *(first + np.searchsorted(batch.start[first:last], headings)), last]).tolist()
    openings = np.append(np.flatnonzero(batch.is_any_of([BREAK])) + 1, len(batch))
    cuts = set(bounds)
    for start, stop in pairwise(bounds):
        if (pieces := (stop - start) // _SECTION_TOKENS) > 1:
            even = np.linspace(start, stop, pieces + 1).astype(int)[1:-1]
            later = openings[np.searchsorted(openings, even)]
            cuts.update(np.where(later - even < _SECTION_TOKENS // 2, later, even).tolist())
    return list(pairwise(sorted(cuts)))


def _is_short_form(batch: TokenBatch, start: Ints, stop: Ints) -> Bools:
    return (stop - start == 1) & batch.looks_like_acronym[start]


def _mentions(pipeline: Pipeline, batch: TokenBatch) -> Mentions:
    """Each document of this batch is a section."""
    detection, prose = pipeline.detector.detect(batch), Prose(batch)
    candidates, scores = pipeline.ranked(batch, detection)
    order, ranks = np.lexsort((-scores, candidates.document)), np.zeros(len(scores), np.int64)
    ranks[order] = np.arange(len(order)) - np.searchsorted(candidates.document[order], candidates.document[order])

    proposed, marked = candidates.mentions, prose.marked
    marked_identity = batch.span_identity(marked.start, marked.stop)
    announced = prose.announced() if batch.language.is_english else np.zeros(0, np.int64)
    announced_identity = batch.span_identity(batch.phrases.start[announced], batch.phrases.stop[announced])
    extra = np.setdiff1d(
        np.append(marked_identity, announced_identity), batch.span_identity(proposed.start, proposed.stop)
    )
    extra_start = extra % len(batch)
    extra_stop = extra_start + extra // len(batch)
    start, stop = np.append(proposed.start, extra_start), np.append(proposed.stop, extra_stop)

    def with_extras(of_candidates: np.ndarray, of_extras: Any) -> np.ndarray:
        extras = np.broadcast_to(np.asarray(of_extras, of_candidates.dtype), len(extra))
        return np.append(np.repeat(of_candidates, candidates.counts), extras)

    hashes = with_extras(candidates.hashes, batch.span_hashes(extra_start, extra_stop))
    confidence = np.pad(proposed.score, (0, len(extra)))
    is_proposed = (confidence > 0) | locate(announced_identity, batch.span_identity(start, stop))[1]
    style, begin, end = prose.styles(start, stop), batch.start[start], batch.end[stop - 1]
    own, is_marked = locate(marked_identity, batch.span_identity(start, stop))
    begin[is_marked], end[is_marked] = marked.begin[own[is_marked]], marked.end[own[is_marked]]
    # A phrase that the detector passed over here is mostly a part of another, and only counts as an occurrence.
    rows = np.flatnonzero((is_proposed | is_marked) & ~_is_excluded(pipeline, batch, start, stop, hashes))
    rows = rows[np.lexsort((stop[rows], start[rows]))]
    start, stop = start[rows], stop[rows]

    heading_words = offsets_of(prose.in_heading & batch.has_role(roles.STARTS))
    section = batch.document[start]
    in_section = heading_words[batch.body_stop] - heading_words[batch.body_start]
    cues = None
    if isinstance(pipeline.definer, LearnedDefiner) and isinstance(detection, FastDetection):
        cues = read_cues(prose, detection.tagged, pipeline.definer.context, start, stop, style[rows])
    return Mentions(
        hash=hashes[rows],
        document=np.zeros(len(rows), np.int32),
        section=section,
        position=start,
        length=(stop - start).astype(np.int16),
        begin=begin[rows],
        end=end[rows],
        block=prose.blocks(start, stop).astype(np.int32),
        listed=with_extras(candidates.term, UNLISTED)[rows],
        score=with_extras(scores, 0)[rows],
        rank=with_extras(ranks, _NO_RANK)[rows],
        style=style[rows].astype(np.int8),
        is_proposed=is_proposed[rows],
        is_accepted=confidence[rows] >= pipeline.detector.threshold,
        is_emphasised=prose.is_emphasised[start] | prose.is_emphasised[stop - 1],
        in_heading=prose.in_heading[start],
        fills_heading=prose.in_heading[start] & (heading_words[stop] - heading_words[start] == in_section[section]),
        is_capitalised=np.array([form[:1].isupper() for form in batch.forms])[batch.form_id[start]],
        case_is_forced=(prose.in_heading | begins_sentence(batch))[start] | (prose.sentences(start, stop)[0] == start),
        is_short_form=_is_short_form(batch, start, stop),
        cues=cues,
    )


def _is_excluded(pipeline: Pipeline, batch: TokenBatch, start: Ints, stop: Ints, hashes: Hashes) -> Bools:
    """The pieces of an excluded phrase should not come up in its place."""
    if not len(pipeline.excluded):
        return np.zeros(len(start), bool)
    is_hit = locate(pipeline.excluded, batch.span_hashes(start, stop))[1]
    reach = np.zeros(len(batch), np.int64)
    np.maximum.at(reach, expand(start[is_hit], stop[is_hit]), np.repeat(stop[is_hit], (stop - start)[is_hit]))
    return np.isin(hashes, hashes[is_hit]) | (stop <= reach[start])


def _definitions(
    pipeline: Pipeline, batch: TokenBatch, mentions: Mentions, occurrences: Occurrences
) -> dict[int, Definition]:
    """Over the whole document, since it matters to the patterns which mention is the first."""
    is_wanted = (mentions.score >= _WEAKEST_DEFINED) | (len(batch) < SHORT_TEXT_TOKENS) | (mentions.listed != UNLISTED)
    wanted = mentions.select(is_wanted)
    is_term = np.isin(occurrences.hash, wanted.hash)
    start, stop, _ = batch.align(0, np.column_stack([occurrences.begin[is_term], occurrences.end[is_term]]))
    hashes = np.append(occurrences.hash[is_term], wanted.hash)
    start, stop = np.append(start, wanted.position), np.append(stop, wanted.position + wanted.length)
    spans: defaultdict[int, set[Span]] = defaultdict(set)
    for term, span in zip(hashes.tolist(), zip(start.tolist(), stop.tolist(), strict=True), strict=True):
        spans[term].add(span)
    detection = Detection(wanted.position, wanted.position + wanted.length, wanted.score)
    found = checked_definitions(pipeline.definer, batch, list(map(sorted, spans.values())), detection)
    return {term: definition for term, definition in zip(spans, found, strict=True) if definition}
