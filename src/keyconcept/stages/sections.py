"""Read a long document a section at a time: to keep its minor terms, or to keep memory bounded."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from keyconcept.arrays import Floats, Hashes, locate
from keyconcept.stages.detect import Detection, Detector
from keyconcept.stages.group import Candidates, group
from keyconcept.stages.rank import Ranker, checked_scores
from keyconcept.stages.select import WEAKEST_SCORE
from keyconcept.text.acronyms import acronyms
from keyconcept.text.batch import Phrases, Span, TokenBatch
from keyconcept.text.tokens import BREAK

_SECTION_TOKENS = 900
_SECTIONS_PER_BATCH = 30
# A model holds hundreds of bytes for each token that it reads. A document longer than this is read in parts.
MOST_TOKENS_AT_ONCE = 1_500_000
_PART_TOKENS = 250_000


def best_section_scores(candidates: Candidates, scores: Floats, detector: Detector, ranker: Ranker) -> Floats:
    """In a long document, each candidate's best score in any section. Over a whole book, counts drown all else."""
    batch, scores = candidates.batch, scores.copy()
    for document in np.flatnonzero(batch.body_stop - batch.body_start > 2 * _SECTION_TOKENS).tolist():
        rows = np.flatnonzero(candidates.document == document)
        rows = rows[np.argsort(candidates.hashes[rows])]
        hashes, sections = candidates.hashes[rows], _sections(batch, document, _SECTION_TOKENS)
        scores[rows] = 0
        for first in range(0, len(sections), _SECTIONS_PER_BATCH):
            excerpts = batch.excerpts(document, sections[first : first + _SECTIONS_PER_BATCH])
            found, found_scores = _ranked(excerpts, detector, ranker)
            which, is_known = locate(hashes, found.hashes)
            np.maximum.at(scores, rows[which[is_known]], found_scores[is_known])
    return scores


@dataclass(frozen=True)
class MeanScores:
    """A ranker that gives each phrase its mean score over the parts of a document."""

    hashes: Hashes  # sorted
    scores: Floats

    def score(self, candidates: Candidates, detection: Detection) -> Floats:
        rows, is_known = locate(self.hashes, candidates.hashes)
        scores = np.zeros(len(candidates))
        scores[is_known] = self.scores[rows[is_known]]
        return scores


def read_in_parts(batch: TokenBatch, detector: Detector, ranker: Ranker) -> tuple[TokenBatch, Detection, MeanScores]:
    """Detect and rank in a batch of one very long document. The batch comes back with only the phrases that matter."""
    starts, stops, confidences, hashes, scores = [], [], [], [], []
    for part, origin, is_new in _parts(batch):
        candidates, part_scores = _ranked(part, detector, ranker)
        matters = (part_scores > WEAKEST_SCORE) | candidates.accepted(detector.threshold)
        mentions = candidates.mentions
        kept = np.repeat(matters, candidates.counts) & (mentions.score > 0) & is_new[mentions.start]
        starts.append(origin[mentions.start[kept]])
        stops.append(origin[mentions.stop[kept] - 1] + 1)
        confidences.append(mentions.score[kept])
        hashes.append(candidates.hashes[matters])
        scores.append(part_scores[matters])
    detection = Detection(np.concatenate(starts), np.concatenate(stops), np.concatenate(confidences))
    distinct, which = np.unique(np.concatenate(hashes), return_inverse=True)
    means = np.bincount(which, np.concatenate(scores)).astype(np.float64) / len(scores)
    return batch.with_phrases(_occurrences(batch, distinct)), detection, MeanScores(distinct, means)


def _occurrences(batch: TokenBatch, hashes: Hashes) -> Phrases:
    """Every occurrence of these phrases, of whatever may be an acronym, and of what acronyms stand for."""
    _, long_start, long_stop = np.array(list(acronyms(batch)), np.int64).reshape(-1, 3).T
    wanted = np.union1d(hashes, batch.span_hashes(long_start, long_stop))
    found = []
    for part, origin, is_new in _parts(batch):
        start, stop, part_hashes = part.phrases
        is_acronym = (stop - start == 1) & part.looks_like_acronym[start]
        kept = (locate(wanted, part_hashes)[1] | is_acronym) & is_new[start]
        found.append((origin[start[kept]], origin[stop[kept] - 1] + 1, part_hashes[kept]))
    start, stop, found_hashes = map(np.concatenate, zip(*found, strict=True))
    order = np.argsort(batch.span_identity(start, stop))
    return Phrases(start[order], stop[order], found_hashes[order])


def _parts(batch: TokenBatch) -> Iterator[tuple[TokenBatch, np.ndarray, np.ndarray]]:
    """Each part with the title, its tokens' positions in `batch`, and which of its tokens no earlier part had."""
    for number, (start, stop) in enumerate(_sections(batch, 0, _PART_TOKENS)):
        part = batch.excerpts(0, [(start, stop)], with_title=True)
        origin = np.arange(len(part)) + np.where(part.in_title, 0, start - part.body_start[0])
        yield part, origin, ~part.in_title | (number == 0)


def _ranked(batch: TokenBatch, detector: Detector, ranker: Ranker) -> tuple[Candidates, Floats]:
    detection = detector.detect(batch)
    candidates = group(batch, detection)
    return candidates, checked_scores(ranker, candidates, detection)


def _sections(batch: TokenBatch, document: int, size: int) -> list[Span]:
    """Of about `size` tokens, cut between paragraphs where one ends nearby."""
    first, last = int(batch.body_start[document]), int(batch.body_stop[document])
    cuts = np.linspace(first, last, max((last - first) // size, 1) + 1).astype(int)[1:]
    breaks = np.append(first + np.flatnonzero(batch.is_any_of([BREAK])[first:last]) + 1, last)
    next_breaks = breaks[np.searchsorted(breaks, cuts)]
    return list(pairwise([first, *np.where(next_breaks - cuts < size // 2, next_breaks, cuts).tolist()]))
