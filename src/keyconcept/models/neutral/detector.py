"""Score a run of words by how its ends and its neighbours are used, and by how firmly it holds together."""

from dataclasses import dataclass

import numpy as np

from keyconcept.arrays import Floats, Ints, reduce_ranges
from keyconcept.models.neutral.usage import FREQUENCY, IS_CONTENT, LETTERS, Usage, WordCounts, read_usage
from keyconcept.models.perceptron import Perceptron
from keyconcept.stages.detect import Detection
from keyconcept.text import roles
from keyconcept.text.batch import TokenBatch

_CANDIDATE_PROBABILITY = 0.03
_MOST_WORDS = 4
_SPANS_PER_PASS = 50_000


@dataclass(frozen=True)
class NeutralDetection(Detection):
    usage: Usage


@dataclass(frozen=True)
class NeutralDetector:
    known: dict[str, WordCounts]  # by language
    network: Perceptron
    threshold: float

    def detect(self, batch: TokenBatch) -> NeutralDetection:
        usage, (start, stop) = read_usage(batch, self.known.get(batch.language.code)), possible_spans(batch)
        score = self._scores(batch, usage, start, stop)
        likely = score >= _CANDIDATE_PROBABILITY
        return NeutralDetection(start[likely], stop[likely], score[likely], usage)

    def score_spans(self, batch: TokenBatch, start: Ints, stop: Ints) -> Floats:
        return self._scores(batch, read_usage(batch, self.known.get(batch.language.code)), start, stop)

    def _scores(self, batch: TokenBatch, usage: Usage, start: Ints, stop: Ints) -> Floats:
        repeats = count_repeats(batch, start, stop)
        parts = (slice(begin, begin + _SPANS_PER_PASS) for begin in range(0, len(start), _SPANS_PER_PASS))
        scores = [self.network(span_features(usage, start[part], stop[part], repeats[part])) for part in parts]
        return np.concatenate([np.zeros(0, np.float32), *scores])


def possible_spans(batch: TokenBatch) -> tuple[Ints, Ints]:
    """Phrases of a few words, in which a determiner may only follow a link: `droits de l'homme`."""
    start, stop, _ = batch.phrases
    listed = batch.language.function_words
    is_content = batch.has_role(roles.STARTS)
    is_link = batch.is_any_of(listed.links | {link.replace("'", "’") for link in listed.links})
    is_number = batch.has_role(roles.ENDS) & ~is_content
    is_stray = ~(is_content | is_link | is_number | np.roll(is_link, 1))
    content, strays = (np.concatenate([[0], np.cumsum(flags)]) for flags in (is_content, is_stray))
    fits = (strays[stop] == strays[start]) & (content[stop] - content[start] <= _MOST_WORDS)
    return start[fits], stop[fits]


def count_repeats(batch: TokenBatch, start: Ints, stop: Ints) -> Floats:
    """How often each span occurs in its document, and how often with the same token before it, and after it."""
    columns = []
    for first, last in ((start, stop), (start - 1, stop), (start, stop + 1)):
        local = batch.localize(batch.span_hashes(first, last), batch.document[start])
        _, which, counts = np.unique(local, return_inverse=True, return_counts=True)
        columns.append(counts[which])
    return np.log(np.stack(columns, axis=1), dtype=np.float32)


def span_features(usage: Usage, start: Ints, stop: Ints, repeats: Floats) -> Floats:
    tokens, count = usage.tokens, repeats[:, 0]
    size = reduce_ranges(np.add, tokens[:, IS_CONTENT], start, stop)
    letters = reduce_ranges(np.add, np.exp(tokens[:, LETTERS]) * tokens[:, IS_CONTENT], start, stop)
    # A neighbour that is always there belongs to the term.
    neighbours = tokens[np.stack([start - 1, stop], axis=1), IS_CONTENT]
    columns = [
        *(tokens[place] for place in (start - 1, start, stop - 1, stop)),
        np.minimum(size, 3)[:, None] == np.arange(1, 4),
        np.log1p(letters),
        count,
        (repeats[:, 1:] - count[:, None]) * neighbours,
        repeats[:, 1:] * neighbours,
        tokens[start, FREQUENCY] - count,
        tokens[stop - 1, FREQUENCY] - count,
    ]
    return np.column_stack(columns).astype(np.float32)
