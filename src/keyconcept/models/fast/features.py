"""What the learned ranker knows of a candidate. Each feature gives a few columns, with one row for each candidate.

A folder names its features. Saved weights depend on every column, so a feature never changes: add a new one instead.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from keyconcept.arrays import Bools, Floats, Ints, distinct, expand, mean_ranges, offsets_of, reduce_ranges, unit_rows
from keyconcept.lazy_regex import lazy_regex
from keyconcept.models.fast.lexicon import Lexicon
from keyconcept.models.fast.references import in_reference_list
from keyconcept.models.fast.surroundings import layout_columns, neighbour_columns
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
_KATAKANA = lazy_regex(r"[\p{Katakana}ー]")
_ROWS_PER_PASS = 512
# Word vectors have their most telling dimensions first.
_PHRASE_DIMENSIONS, _DOCUMENT_DIMENSIONS = 128, 24
# Training scales every column to a deviation of 1, unless it is as small as this makes a vector's. So many columns
# would otherwise drown the rest.
_VECTOR_SCALE = 0.1


@dataclass(frozen=True)
class FeatureInputs:
    """What features are made from."""

    candidates: Candidates
    tagged: TaggerOutput
    lexicon: Lexicon
    # For each token, if the detector has already looked for reference lists.
    in_references: Bools | None = None

    @cached_property
    def phrase_meaning(self) -> tuple[Floats, Floats]:
        """The sum of each candidate's word vectors, and its length."""
        start, stop = self.candidates.spelled_out
        rows, bounds = self.candidates.batch.form_id[expand(start, stop)], offsets_of(stop - start)
        phrase = reduce_ranges(np.add, self.tagged.meaning, bounds[:-1], bounds[1:], rows)
        return phrase, np.sqrt(np.einsum("ij,ij->i", phrase, phrase)) + 1e-6

    @cached_property
    def document_meaning(self) -> Floats:
        """Of unit length, for each document."""
        batch = self.candidates.batch
        return unit_rows(_summed_meaning(batch, self.tagged.meaning, batch.title_start, batch.body_stop))

    @cached_property
    def probabilities(self) -> Floats:
        """Mention × head."""
        return self.tagged.span_probabilities(self.candidates.mentions.start, self.candidates.mentions.stop)


def feature_matrix(inputs: FeatureInputs, features: Sequence[str]) -> Floats:
    columns = (column for name in features for column in FEATURES[name](inputs))
    blocks = [column.reshape(len(inputs.candidates), -1) for column in columns]
    # Some rows at a time, or each narrow block would draw the whole matrix through the processor's cache.
    matrix = np.empty((len(inputs.candidates), sum(block.shape[1] for block in blocks)), np.float32)
    for first in range(0, len(matrix), _ROWS_PER_PASS):
        rows = slice(first, first + _ROWS_PER_PASS)
        np.concatenate([block[rows] for block in blocks], axis=1, out=matrix[rows])
    return matrix


def _spelling(inputs: FeatureInputs) -> list[np.ndarray]:
    """Its length, its capitals, digits and hyphens, and whether it holds a stop word."""
    candidates, tagged = inputs.candidates, inputs.tagged
    batch, (start, stop) = candidates.batch, candidates.spelled_out
    flags = tagged.shapes[:, [CAPITAL, UPPER, DIGIT, HYPHEN]].take(batch.form_id, axis=0)
    return [
        np.minimum(stop - start, 5)[:, None] == np.arange(1, 6),
        np.log(np.minimum(batch.end[stop - 1] - batch.start[start], 60)),
        mean_ranges(flags, start, stop),
        reduce_ranges(np.logical_or, ~batch.has_role(roles.STARTS), start, stop),
    ]


def _tagging(inputs: FeatureInputs) -> list[np.ndarray]:
    """What each head makes of its mentions, and the word classes of its ends."""
    candidates, tagged, probabilities = inputs.candidates, inputs.tagged, inputs.probabilities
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


def _clues(inputs: FeatureInputs) -> list[np.ndarray]:
    """Whether any mention stands where a term is named or explained."""
    candidates = inputs.candidates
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
    weighted = np.stack(found, axis=1) * inputs.probabilities[:, [inputs.tagged.heads.index("noun_phrase")]]
    return [candidates.reduce(np.maximum, weighted)]


def _words(inputs: FeatureInputs) -> list[np.ndarray]:
    """How the candidate's words fare on their own, in this document and at large."""
    candidates, lexicon = inputs.candidates, inputs.lexicon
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


def _weights(inputs: FeatureInputs) -> list[np.ndarray]:
    """As `_words`, for a model that has no lexicon. The length of a word's vector tells how rare it is."""
    candidates, meaning = inputs.candidates, inputs.tagged.meaning
    batch, (start, stop) = candidates.batch, candidates.spelled_out
    first, word, count = distinct(batch.localize(batch.form_hashes[batch.form_id], batch.document))
    weight = np.sqrt(np.sqrt(np.einsum("ij,ij->i", meaning, meaning))).take(batch.form_id)
    frequency = np.log(count)[word]
    place = np.log(np.maximum(first[word] - batch.body_start[batch.document], 0) + 5)
    columns = [frequency, weight, frequency * weight, batch.in_title[first][word] * weight, place]
    values = np.stack(columns, axis=1, dtype=np.float32)
    extremes = [reduce_ranges(operation, values, start, stop) for operation in (np.maximum, np.minimum)]
    return [mean_ranges(values, start, stop), *extremes, values[start], values[stop - 1]]


def _rivals(inputs: FeatureInputs) -> list[np.ndarray]:
    """How it fares beside the candidates that share its words, and beside its document's best."""
    candidates, mentions = inputs.candidates, inputs.candidates.mentions
    total = np.log1p(candidates.reduce(np.add, mentions.score))
    tokens, length = expand(mentions.start, mentions.stop), mentions.stop - mentions.start
    columns = []
    for values in (np.sqrt(mentions.score), np.repeat(total, candidates.counts)):
        best = np.zeros(len(candidates.batch), np.float32)
        np.maximum.at(best, tokens, np.repeat(values, length))
        behind = np.maximum.reduceat(best[tokens], offsets_of(length)[:-1]) - values
        columns += [candidates.reduce(np.add, behind) / candidates.counts, candidates.reduce(np.minimum, behind)]
    best = np.zeros(len(candidates.batch.documents), np.float32)
    np.maximum.at(best, candidates.document, total)
    return [*columns, total - best[candidates.document]]


def _borders(inputs: FeatureInputs) -> list[np.ndarray]:
    """Whether it looks cut out of something longer, as where no space shows the ends of a word."""
    candidates, tagged, mentions = inputs.candidates, inputs.tagged, inputs.candidates.mentions
    batch, columns = candidates.batch, []
    is_word, in_term = batch.has_role(roles.WORD), 1 - tagged.tags[OUTSIDE, :, 0]
    is_katakana = np.array([bool(_KATAKANA.match(form)) for form in batch.forms])[batch.form_id]
    for own, other in ((mentions.start, mentions.start - 1), (mentions.stop - 1, mentions.stop)):
        is_joined = is_word[other] & (batch.end[np.minimum(own, other)] == batch.start[np.maximum(own, other)])
        is_letter = is_joined & (batch.end[other] - batch.start[other] == 1)
        beside = [is_word[other], is_joined, is_joined & is_katakana[own] & is_katakana[other]]
        beside += [in_term[other], in_term[other] * is_joined, in_term[other] * is_letter]
        values = np.stack(beside, axis=1, dtype=np.float32)
        lowest, highest = (candidates.reduce(each, batch.form_id[other]) for each in (np.minimum, np.maximum))
        is_always_same = (lowest == highest) & candidates.reduce(np.logical_and, is_word[other])
        columns += [candidates.reduce(np.minimum, values), is_always_same * np.log(candidates.counts)]
    return columns


def _labels(inputs: FeatureInputs) -> list[np.ndarray]:
    """Whether it is a Wikipedia title, and how often it was a keyword or a link in training."""
    candidates, lexicon = inputs.candidates, inputs.lexicon
    columns: list[np.ndarray] = [lexicon.titles.contains(candidates.hashes)]
    for table in (lexicon.keywords, lexicon.links):
        seen, chosen = table.lookup(candidates.hashes).T
        columns += [np.log1p(chosen), chosen / (seen + 2)]
    return columns


def _topic(inputs: FeatureInputs) -> list[np.ndarray]:
    """How near the candidate's meaning is to that of the document, its opening and its title."""
    candidates, tagged = inputs.candidates, inputs.tagged
    batch, (phrase, weight) = candidates.batch, inputs.phrase_meaning
    opening_stop = np.minimum(batch.body_start + _OPENING_TOKENS, batch.body_stop)
    parts = (_summed_meaning(batch, tagged.meaning, batch.title_start, end) for end in (opening_stop, batch.title_stop))
    columns = [np.log(weight + 0.05)]
    for topic in (inputs.document_meaning, *map(unit_rows, parts)):
        columns.append(np.einsum("ij,ij->i", phrase, topic.take(candidates.document, axis=0)) / weight)
    best = np.full(len(batch.documents), -1.0, np.float32)
    np.maximum.at(best, candidates.document, columns[1])
    return [*columns, columns[1] - best[candidates.document]]


def _neighbours(inputs: FeatureInputs) -> list[np.ndarray]:
    candidates, tagged, in_references = inputs.candidates, inputs.tagged, inputs.in_references
    if in_references is None:
        in_references = in_reference_list(candidates.batch)
    return neighbour_columns(candidates, tagged, in_references)


def _meaning(inputs: FeatureInputs) -> list[np.ndarray]:
    """The phrase's own vector, which tells `fridge` from `enchilada sauce`, and its document's."""
    phrase, length = inputs.phrase_meaning
    return [
        phrase[:, :_PHRASE_DIMENSIONS] * (_VECTOR_SCALE / length)[:, None],
        (_VECTOR_SCALE * inputs.document_meaning[:, :_DOCUMENT_DIMENSIONS]).take(inputs.candidates.document, axis=0),
    ]


def _summed_meaning(batch: TokenBatch, meaning: Floats, start: Ints, stop: Ints) -> Floats:
    sums = np.zeros((len(start), meaning.shape[1]), np.float32)
    for row, (first, last) in enumerate(zip(start.tolist(), stop.tolist(), strict=True)):
        for begin in range(first, last, 4096):
            sums[row] += np.add.reduce(meaning.take(batch.form_id[begin : min(begin + 4096, last)], axis=0))
    return sums


FEATURES: dict[str, Callable[[FeatureInputs], list[np.ndarray]]] = {
    "places": lambda inputs: place_columns(inputs.candidates),
    "spelling": _spelling,
    "tagging": _tagging,
    "clues": _clues,
    "words": _words,
    "labels": _labels,
    "topic": _topic,
    "layout": lambda inputs: layout_columns(inputs.candidates),
    "neighbours": _neighbours,
    "meaning": _meaning,
    "weights": _weights,
    "rivals": _rivals,
    "borders": _borders,
}
