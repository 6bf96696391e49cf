"""Inputs that the paper lacks: a word's spelling, its part in the document, and what labels and `fast` say of it.

A folder names its hints. Saved weights depend on every column, so a hint never changes: add a new one instead.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from keyconcept.arrays import Floats, Hashes, Ints, expand, locate
from keyconcept.models.fast.model import FastModel
from keyconcept.models.gacen.clue_finder import NONE, Matches
from keyconcept.models.shapes import shapes
from keyconcept.models.tags import BEGIN, END, INSIDE, LONGEST_LABEL, SINGLE
from keyconcept.stages.group import group
from keyconcept.text.batch import PADDING, TokenBatch
from keyconcept.text.phrase_tables import PhraseCounts

LABEL_HINTS = ("document", "clues", "memory")
_FAST_SPAN_VALUES = 5


class HintSources(NamedTuple):
    batch: TokenBatch  # of one document
    matches: Matches
    memory: PhraseCounts | None
    own_terms: Hashes | None
    fast_model: FastModel | None


def by_place(size: int, start: Ints, stop: Ints, values: Floats) -> Floats:
    """Spans' values on their tokens: the highest of each, apart for single, first, inner and last tokens."""
    token, owner = expand(start, stop), np.repeat(np.arange(len(start)), stop - start)
    opens, closes = token == start[owner], token == stop[owner] - 1
    tag = np.select([opens & closes, opens, closes], [SINGLE, BEGIN, END], INSIDE)
    spread = np.zeros((size, 4, values.shape[1]), np.float32)
    np.maximum.at(spread, (token, tag - 1), values[owner].astype(np.float32))
    return spread.reshape(size, -1)


def document_hints(batch: TokenBatch) -> Floats:
    """For the word, and the pairs and triples that it begins and ends: are they new, frequent, and in the title?"""
    columns = [shapes(batch.forms)[batch.form_id]]
    place = np.maximum(np.arange(len(batch)) - batch.body_start[0], 0)
    columns.append(np.stack([np.log1p(place) / 4, place / max(place[-1], 1)], axis=1))
    for length, start, hashes in batch.ngrams(3, inside=batch.form_id != PADDING):
        in_title, body = batch.in_title[start], start[~batch.in_title[start]]
        _, first, which, counts = np.unique(hashes[~in_title], True, True, True)
        values = np.zeros((len(batch), 4), np.float32)
        values[body, 0] = body[first][which] == body
        values[body, 1] = np.log(counts)[which] / 2
        values[body, 2] = np.log1p(body - body[first][which]) / 4
        values[start, 3] = np.isin(hashes, hashes[in_title])
        columns += [values] if length == 1 else [values, np.roll(values, length - 1, axis=0)]
    return np.hstack(columns)


def clue_hints(matches: Matches) -> Floats:
    token = np.arange(len(matches.clue))
    distances = token - matches.stop + 1, matches.start - token
    closeness = [np.where(distance > 0, 1 / np.maximum(distance, 1), 0) for distance in distances]
    inside = (distances[0] <= 0) & (distances[1] <= 0)
    return np.stack([*closeness, inside], axis=1) * (matches.clue != NONE)[:, None]


def memory_hints(batch: TokenBatch, memory: PhraseCounts | None, own_terms: Hashes | None) -> Floats:
    """`memory` counts the training documents that hold each labelled term, and those that label it.

    A training document gives `own_terms`, which are left out. The network then meets new terms as often in training
    as it will in use, and learns both to trust the memory and to go beyond it.
    """
    assert memory
    found = []
    for length, start, hashes in batch.ngrams(LONGEST_LABEL, inside=batch.form_id != PADDING):
        seen, labelled = memory.lookup(hashes).T
        if own_terms is not None:
            seen, labelled = seen - 1, labelled - locate(own_terms, hashes)[1]
        rows = np.flatnonzero((labelled > 0) & batch.has_key[start] & batch.has_key[start + length - 1])
        found.append(np.stack([start[rows], start[rows] + length, seen[rows], labelled[rows]], axis=1))
    start, stop, seen, labelled = np.concatenate(found).astype(np.int64).T

    is_longest, done = np.zeros(len(start), bool), 0
    for row in np.lexsort((-stop, start)).tolist():
        if start[row] >= done:
            is_longest[row], done = True, stop[row]
    share = labelled / (np.maximum(seen, labelled) + 0.5)
    values = np.stack([share, 2 * is_longest, 2 * is_longest * share, np.log1p(labelled) / 2], axis=1)
    return by_place(len(batch), start, stop, values)


def fast_hints(batch: TokenBatch, model: FastModel | None) -> Floats:
    """What a `fast` model makes of each token, and of the candidates that hold it."""
    assert model
    detection, lexicon = model.detector.detect(batch), model.ranker.lexicon
    tagged, candidates = detection.tagged, group(batch, detection)
    articles, in_lower_case = lexicon.words.lookup(batch.form_hashes)[batch.form_id].T
    words = np.stack([2 - np.log1p(articles) / 4, (in_lower_case + 0.5) / (articles + 1)], axis=1)
    start, stop = candidates.mentions.start, candidates.mentions.stop
    values = np.zeros((0, _FAST_SPAN_VALUES))
    if len(candidates):
        owner = np.repeat(np.arange(len(candidates)), candidates.counts)
        score = 2 * np.sqrt(model.ranker.score(candidates, detection))[owner]
        is_whole = tagged.span_probabilities(start, stop)[:, tagged.heads.index("noun_phrase")]
        is_first = np.diff(owner * 2 + ~batch.in_title[start], prepend=-1) != 0
        facts = [score, is_first, np.log(candidates.counts)[owner], lexicon.titles.contains(candidates.hashes)[owner]]
        values = np.stack([score, *(is_whole * fact for fact in facts)], axis=1)
    spans = by_place(len(batch), start, stop, values)
    return np.hstack([*tagged.tags[1:], tagged.word_class, tagged.entity_kind, words, spans])


HINTS: dict[str, Callable[[HintSources], Floats]] = {
    "document": lambda sources: document_hints(sources.batch),
    "clues": lambda sources: clue_hints(sources.matches),
    "memory": lambda sources: memory_hints(sources.batch, sources.memory, sources.own_terms),
    "fast": lambda sources: fast_hints(sources.batch, sources.fast_model),
}
