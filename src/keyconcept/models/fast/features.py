"""What the learned ranker knows of a candidate. Each feature gives a few columns, with one row for each candidate.

A folder names its features. Saved weights depend on every column, so a feature never changes: add a new one instead.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from keyconcept.arrays import Floats, Ints, distinct, expand, mean_ranges, offsets_of, reduce_ranges, unit_rows
from keyconcept.models.fast.lexicon import Lexicon
from keyconcept.models.fast.tagger import TaggerOutput
from keyconcept.models.places import place_columns
from keyconcept.models.shapes import CAPITAL, DIGIT, HYPHEN, UPPER
from keyconcept.models.tags import OUTSIDE
from keyconcept.stages.group import Candidates
from keyconcept.text import roles
from keyconcept.text.batch import TokenBatch
from keyconcept.text.clues import positions

VERSION_1_FEATURES = ("places", "spelling", "tagging", "clues", "words", "labels", "topic")
_OPENING_TOKENS = 60


@dataclass(frozen=True)
class Evidence:
    """What features are made from."""

    candidates: Candidates
    tagged: TaggerOutput
    lexicon: Lexicon

    @cached_property
    def probabilities(self) -> Floats:
        """Mention × head."""
        return self.tagged.span_probabilities(self.candidates.mentions.start, self.candidates.mentions.stop)


def feature_matrix(evidence: Evidence, features: Sequence[str]) -> Floats:
    columns = (column for name in features for column in FEATURES[name](evidence))
    return np.hstack([column.reshape(len(evidence.candidates), -1) for column in columns], dtype=np.float32)


def _spelling(evidence: Evidence) -> list[np.ndarray]:
    """Its length, its capitals, digits and hyphens, and whether it holds a stop word."""
    candidates, tagged = evidence.candidates, evidence.tagged
    batch, (start, stop) = candidates.batch, candidates.spelled_out
    flags = tagged.shapes[:, [CAPITAL, UPPER, DIGIT, HYPHEN]].take(batch.form_id, axis=0)
    return [
        np.minimum(stop - start, 5)[:, None] == np.arange(1, 6),
        np.log(np.minimum(batch.end[stop - 1] - batch.start[start], 60)),
        mean_ranges(flags, start, stop),
        reduce_ranges(np.logical_or, ~batch.has_role(roles.STARTS), start, stop),
    ]


def _tagging(evidence: Evidence) -> list[np.ndarray]:
    """What each head makes of its mentions, and the word classes of its ends."""
    candidates, tagged, probabilities = evidence.candidates, evidence.tagged, evidence.probabilities
    start, stop = candidates.spelled_out
    total = candidates.reduce(np.add, probabilities)
    last = candidates.mentions.stop - 1
    kinds = np.hstack([tagged.word_class.take(last, axis=0), tagged.entity_kind.take(last, axis=0)[:, 1:]])
    return [
        np.sqrt(candidates.reduce(np.maximum, probabilities)),
        np.sqrt(total / candidates.counts[:, None]),
        np.log1p(total),
        mean_ranges(1 - tagged.tags[OUTSIDE], start, stop),
        candidates.reduce(np.add, kinds) / candidates.counts[:, None],
        tagged.word_class[start],
    ]


def _clues(evidence: Evidence) -> list[np.ndarray]:
    """Whether any mention stands where a term is named or explained."""
    candidates = evidence.candidates
    batch, start, stop = candidates.batch, candidates.mentions.start, candidates.mentions.stop
    is_subject = positions.begins_subject(batch)[start]
    found = [
        positions.follows_clue(batch)[start],
        positions.begins_explanation(batch)[stop],
        positions.begins_copula(batch)[stop] & is_subject,
        batch.is_any_of("(")[stop],
        is_subject,
    ]
    # A clue counts as far as the span is a whole phrase.
    weighted = np.stack(found, axis=1) * evidence.probabilities[:, [evidence.tagged.heads.index("noun_phrase")]]
    return [candidates.reduce(np.maximum, weighted)]


def _words(evidence: Evidence) -> list[np.ndarray]:
    """How the candidate's words fare on their own, in this document and at large."""
    candidates, lexicon = evidence.candidates, evidence.lexicon
    batch, (start, stop) = candidates.batch, candidates.spelled_out
    hashes = batch.form_hashes
    local = batch.localize(hashes[batch.form_id], batch.document)
    first, word, count = distinct(local)
    is_content = batch.has_role(roles.STARTS)
    articles, in_lower_case = lexicon.words.lookup(hashes).take(batch.form_id, axis=0).T
    rarity = np.log(30_000 / (articles + 2))
    frequency = np.log(count)[word] * is_content
    values = np.stack(
        [
            frequency,
            rarity,
            frequency * rarity,
            batch.in_title[first][word] & is_content,
            np.log(np.maximum(first[word] - batch.body_start[batch.document], 0) + 5),
            (in_lower_case + 0.5) / (articles + 1),
        ],
        axis=1,
        dtype=np.float32,
    )
    counted = values[:, :3].copy()
    return [
        mean_ranges(values, start, stop),
        reduce_ranges(np.maximum, counted, start, stop),
        reduce_ranges(np.minimum, counted, start, stop),
        counted[stop - 1],
    ]


def _labels(evidence: Evidence) -> list[np.ndarray]:
    """Whether it is a Wikipedia title, and how often it was a keyword or a link in training."""
    candidates, lexicon = evidence.candidates, evidence.lexicon
    columns: list[np.ndarray] = [lexicon.titles.contains(candidates.hashes)]
    for table in (lexicon.keywords, lexicon.links):
        seen, chosen = table.lookup(candidates.hashes).T
        columns += [np.log1p(chosen), chosen / (seen + 2)]
    return columns


def _topic(evidence: Evidence) -> list[np.ndarray]:
    """How near the candidate's meaning is to that of the document, its opening and its title."""
    candidates, tagged = evidence.candidates, evidence.tagged
    batch, (start, stop) = candidates.batch, candidates.spelled_out
    rows, bounds = batch.form_id[expand(start, stop)], offsets_of(stop - start)
    phrase = reduce_ranges(np.add, tagged.meaning, bounds[:-1], bounds[1:], rows)
    weight = np.sqrt(np.einsum("ij,ij->i", phrase, phrase)) + 1e-6
    opening_stop = np.minimum(batch.body_start + _OPENING_TOKENS, batch.body_stop)
    columns = [np.log(weight + 0.05)]
    for part_stop in (batch.body_stop, opening_stop, batch.title_stop):
        topic = unit_rows(_summed_meaning(batch, tagged.meaning, batch.title_start, part_stop))
        columns.append(np.einsum("ij,ij->i", phrase, topic.take(candidates.document, axis=0)) / weight)
    best = np.full(len(batch.documents), -1.0, np.float32)
    np.maximum.at(best, candidates.document, columns[1])
    return [*columns, columns[1] - best[candidates.document]]


def _summed_meaning(batch: TokenBatch, meaning: Floats, start: Ints, stop: Ints) -> Floats:
    sums = np.zeros((len(start), meaning.shape[1]), np.float32)
    for row, (first, last) in enumerate(zip(start.tolist(), stop.tolist(), strict=True)):
        for begin in range(first, last, 4096):
            sums[row] += np.add.reduce(meaning.take(batch.form_id[begin : min(begin + 4096, last)], axis=0))
    return sums


FEATURES: dict[str, Callable[[Evidence], list[np.ndarray]]] = {
    "places": lambda evidence: place_columns(evidence.candidates),
    "spelling": _spelling,
    "tagging": _tagging,
    "clues": _clues,
    "words": _words,
    "labels": _labels,
    "topic": _topic,
}
