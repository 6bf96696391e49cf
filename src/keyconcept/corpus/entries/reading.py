"""A document's findings for a book: the pipeline ranks each section, and every mention is noted with its evidence."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, groupby, pairwise
from typing import Any, NamedTuple

import numpy as np

from keyconcept.arrays import Bools, Hashes, Ints, expand, locate, offsets_of
from keyconcept.corpus.entries import names
from keyconcept.corpus.entries.findings import Acronyms, findings_of_mentions
from keyconcept.corpus.entries.mentions import Mentions
from keyconcept.corpus.entries.names import Person
from keyconcept.corpus.entries.uncited import uncited_ranges
from keyconcept.corpus.findings import Finding
from keyconcept.lazy_regex import lazy_regex
from keyconcept.models.books.cues import read_cues
from keyconcept.models.books.definer import LearnedDefiner
from keyconcept.models.books.judge import Judge
from keyconcept.models.books.prose import Prose
from keyconcept.models.catalog import bundled_judge
from keyconcept.models.fast.detector import FastDetection
from keyconcept.models.fast.references import in_reference_list
from keyconcept.records import Document, Range, is_within
from keyconcept.stages.group import UNLISTED
from keyconcept.stages.pipeline import Pipeline
from keyconcept.text import roles
from keyconcept.text.batch import Span, TokenBatch
from keyconcept.text.clues.positions import begins_sentence
from keyconcept.text.tokens import BREAK

# What lies under one heading is cut up if it is much longer than this.
_OTHER_SCRIPT = lazy_regex(r"(?!\p{Latin})\p{L}")
_SECTION_TOKENS = 900
_TOKENS_PER_PASS = 100_000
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
    people: dict[int, Person]  # likewise


def read_documents(pipeline: Pipeline, batch: TokenBatch) -> Iterator[Reading]:
    return (_read(pipeline, batch.alone(number)) for number in range(len(batch.documents)))


def _read(pipeline: Pipeline, batch: TokenBatch) -> Reading:
    sections, introduced = _cited_sections(batch), Acronyms(batch)
    nowhere = np.zeros(0, np.int32)
    parts, phrases = [], [Occurrences(np.zeros(0, np.uint64), nowhere, nowhere)]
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
    mentions, people = _with_people(pipeline, batch, mentions) if mentions else (None, {})
    sizes = np.array([stop - start for start, stop in sections], np.int64)
    terms = pipeline.vocabulary.terms if pipeline.vocabulary else []
    findings = findings_of_mentions(batch, mentions, introduced, terms, people) if mentions else {}
    return Reading(batch.documents[0], mentions or None, occurrences, sizes, findings, people)


def _with_people(pipeline: Pipeline, batch: TokenBatch, mentions: Mentions) -> tuple[Mentions, dict[int, Person]]:
    """All the mentions of a person get the hash of the full name.

    Names that the user listed or excluded take part, or a namesake would inherit the bare surnames.
    """
    start, stop, rows = mentions.position, mentions.position + mentions.length, np.flatnonzero(mentions.is_name)
    written = batch.written_spans(start[rows], stop[rows]) if len(rows) else []
    meant = names.people(written, mentions.as_person[rows].tolist(), mentions.begin[rows].tolist())
    hash_of = {person: batch.language.phrase_hash(person.name) for person in set(meant) if person}
    hashes = mentions.hash.copy()
    for row, name, person in zip(rows.tolist(), written, meant, strict=True):
        if person and mentions.listed[row] != UNLISTED and name == person.name:
            hash_of[person] = int(hashes[row])  # a vocabulary may give it as another label's alias
    for row, person in zip(rows.tolist(), meant, strict=True):
        if person and mentions.listed[row] == UNLISTED:
            hashes[row] = hash_of[person]
    is_excluded = _is_excluded(pipeline, batch, start, stop, mentions.hash)
    is_excluded |= (hashes != mentions.hash) & np.isin(hashes, pipeline.excluded)
    people = {its_hash: person for person, its_hash in sorted(hash_of.items())}
    return replace(mentions, hash=hashes).select(~(mentions.is_name & is_excluded)), people


def _cited_sections(batch: TokenBatch) -> list[Span]:
    uncited = uncited_ranges(batch.documents[0])
    return [span for span in _sections(batch, uncited) if not is_within(uncited, int(batch.start[span[0]]))]


def _sections(batch: TokenBatch, uncited: Iterable[Range]) -> list[Span]:
    """Cut at each heading and around what is `uncited`, and then between paragraphs wherever a section is long."""
    first, last = int(batch.body_start[0]), int(batch.body_stop[0])
    edges = [*(start for start, _ in batch.documents[0].layout.headings), *chain.from_iterable(uncited)]
    bounds = np.unique([first, *(first + np.searchsorted(batch.start[first:last], edges)), last]).tolist()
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
    is_forced = prose.in_heading | begins_sentence(batch)
    tagged = detection.tagged if isinstance(detection, FastDetection) and batch.language.is_english else None
    name_identity = batch.span_identity(*names.name_spans(batch, tagged, is_forced)) if tagged else announced[:0]
    others = np.concatenate([marked_identity, announced_identity, name_identity])
    extra = np.setdiff1d(others, batch.span_identity(proposed.start, proposed.stop))
    extra_start = extra % len(batch)
    extra_stop = extra_start + extra // len(batch)
    start, stop = np.append(proposed.start, extra_start), np.append(proposed.stop, extra_stop)

    def with_extras(of_candidates: np.ndarray, of_extras: Any) -> np.ndarray:
        extras = np.broadcast_to(np.asarray(of_extras, of_candidates.dtype), len(extra))
        return np.append(np.repeat(of_candidates, candidates.counts), extras)

    hashes = with_extras(candidates.hashes, batch.span_hashes(extra_start, extra_stop))
    confidence = np.pad(proposed.score, (0, len(extra)))
    is_proposed = (confidence > 0) | locate(announced_identity, batch.span_identity(start, stop))[1]
    is_name = np.isin(batch.span_identity(start, stop), name_identity) & ~prose.in_heading[start]
    style, begin, end = prose.styles(start, stop), batch.start[start], batch.end[stop - 1]
    own, is_marked = locate(marked_identity, batch.span_identity(start, stop))
    begin[is_marked], end[is_marked] = marked.begin[own[is_marked]], marked.end[own[is_marked]]
    # A phrase that the detector passed over here is mostly a part of another, and only counts as an occurrence.
    as_person = names.as_person(tagged, start, stop) if tagged else np.zeros(len(start))
    is_wanted = is_proposed & ~_lies_within(batch, start, stop, is_name & (as_person > 0.5)) | is_marked | is_name
    is_wanted &= is_marked | ~in_reference_list(batch)[start]
    is_wanted &= ~_is_gloss(batch, start)
    is_wanted &= is_name | ~_is_excluded(pipeline, batch, start, stop, hashes)  # see `_with_people`
    rows = np.flatnonzero(is_wanted)
    rows = rows[np.lexsort((stop[rows], start[rows]))]
    start, stop = start[rows], stop[rows]

    heading_words = offsets_of(prose.in_heading & batch.has_role(roles.STARTS))
    section = batch.document[start]
    in_section = heading_words[batch.body_stop] - heading_words[batch.body_start]
    cues = None
    if isinstance(pipeline.definer, LearnedDefiner) and tagged:
        cues = read_cues(prose, tagged, pipeline.definer.context, start, stop, style[rows])
    return Mentions(
        hash=hashes[rows],
        document=np.zeros(len(rows), np.int32),
        section=section,
        position=start,
        length=(stop - start).astype(np.int16),
        begin=begin[rows],
        end=end[rows],
        block=prose.block_numbers(start),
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
        case_is_forced=is_forced[start] | (prose.sentences(start, stop)[0] == start),
        is_short_form=_is_short_form(batch, start, stop),
        is_name=is_name[rows],
        as_person=as_person[rows],
        verdicts=(pipeline.definer if isinstance(pipeline.definer, Judge) else bundled_judge())(prose, start, stop),
        cues=cues,
    )


def _is_gloss(batch: TokenBatch, start: Ints) -> Bools:
    """Latin letters in brackets, after a word of another script, only translate that word: 超参数（hyperparameter）."""
    if batch.language.is_english:
        return np.zeros(len(start), bool)
    is_latin = np.array([form.isascii() for form in batch.forms])[batch.form_id]
    is_other = np.array([bool(_OTHER_SCRIPT.match(form)) for form in batch.forms])[batch.form_id]
    run_start = np.maximum.accumulate(np.where(is_latin & batch.has_role(roles.WORD), 0, np.arange(len(batch))))[start]
    follows_word = batch.is_any_of("(（")[run_start] & is_other[run_start - 1]
    return is_latin[start] & follows_word & ~batch.looks_like_acronym[start]


def _lies_within(batch: TokenBatch, start: Ints, stop: Ints, is_outer: Bools) -> Bools:
    """For each span, whether it is one of the outer ones or a part of one."""
    reach = np.zeros(len(batch), np.int64)
    np.maximum.at(reach, expand(start[is_outer], stop[is_outer]), np.repeat(stop[is_outer], (stop - start)[is_outer]))
    return stop <= reach[start]


def _is_excluded(pipeline: Pipeline, batch: TokenBatch, start: Ints, stop: Ints, hashes: Hashes) -> Bools:
    """The pieces of an excluded phrase should not come up in its place."""
    if not len(pipeline.excluded):
        return np.zeros(len(start), bool)
    is_hit = pipeline.is_excluded_span(batch, start, stop)
    is_other_form = np.isin(hashes, hashes[is_hit]) & ~np.isin(hashes, pipeline.excluded_as_words)
    return is_other_form | _lies_within(batch, start, stop, is_hit)
