"""Run the network over documents: the CRF's marginals score the mentions, and the attentions explain them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch

from keyconcept.arrays import Floats, Ints, expand
from keyconcept.models.detector import Spans
from keyconcept.models.gacen import crf
from keyconcept.models.gacen.clue_finder import NONE
from keyconcept.models.gacen.guide import Guide, Guided
from keyconcept.models.gacen.minibatch import Minibatch
from keyconcept.models.gacen.network import GacenNetwork
from keyconcept.models.tags import TAG_COUNT
from keyconcept.records import AttendedWord, Clue, Explanation
from keyconcept.text.batch import GAP, TokenBatch

CANDIDATE_PROBABILITY = 0.02
# Below `CERTAIN`, which is for phrases that a model knows.
_SUREST = 0.9999
_MOST_TOKENS, _MOST_PADDING = 2048, 60


@dataclass(frozen=True)
class _Reading:
    factors: Floats  # token × tag
    attention: Floats  # token × (topic, position); NaN for one that is switched off


@dataclass(frozen=True, eq=False)
class GacenDetector:
    guide: Guide
    network: GacenNetwork
    threshold: float

    def detect(self, batch: TokenBatch) -> Spans:
        start, stop, _ = batch.phrases
        score = self.score_spans(batch, start, stop)
        likely = np.flatnonzero(score >= CANDIDATE_PROBABILITY)
        return Spans(start[likely], stop[likely], score[likely])

    def score_spans(self, batch: TokenBatch, start: Ints, stop: Ints) -> Floats:
        transitions = self.network.transitions.detach().cpu().numpy()
        return np.minimum(crf.span_marginals(self._read(batch).factors, transitions, start, stop), _SUREST)

    def explain(self, batch: TokenBatch, start: int, stop: int) -> Explanation:
        number = int(batch.document[start])
        document, shift = guided(self.guide, batch)[number], int(batch.title_start[number]) - GAP
        sentence = document.sentences[np.searchsorted(document.sentences[:, 0], start - shift, "right") - 1]
        first, last = (sentence + shift).tolist()
        attention, clue, matches = self._read(batch).attention, None, document.matches
        # The clue nearest to either end of the mention.
        near = min(start - shift, stop - 1 - shift, key=lambda token: _distance(document, token))
        if matches.clue[near] != NONE:
            begin, end = int(batch.start[matches.start[near] + shift]), int(batch.end[matches.stop[near] - 1 + shift])
            listed, similarity = self.guide.finder.clues[matches.clue[near]], round(float(matches.similarity[near]), 2)
            clue = Clue(begin, end, batch.documents[number].text[begin:end], listed=listed, similarity=similarity)
        topic, position = _rounded(attention[start:stop].sum(axis=0))
        return Explanation(
            probability=round(float(self.score_spans(batch, np.array([start]), np.array([stop]))[0]), 4),
            clue=clue,
            topic_attention=topic,
            position_attention=position,
            sentence=tuple(
                AttendedWord(int(batch.start[token]), int(batch.end[token]), *_rounded(attention[token]))
                for token in range(first, last)
            ),
        )

    def _read(self, batch: TokenBatch) -> _Reading:
        if self.network not in batch.memo:
            reading = _Reading(np.zeros((len(batch), TAG_COUNT)), np.full((len(batch), 2), np.nan, np.float32))
            for document, shift in zip(guided(self.guide, batch), batch.title_start - GAP, strict=True):
                for ranges in _alike(document.sentences):
                    self._read_sentences(document, ranges, reading, expand(*ranges.T) + shift)
            batch.memo[self.network] = reading
        return batch.memo[self.network]

    @torch.no_grad()
    def _read_sentences(self, document: Guided, ranges: Ints, reading: _Reading, tokens: Ints) -> None:
        minibatch = Minibatch.of(self.guide, [(document, start, stop) for start, stop in ranges.tolist()])
        output, lengths = self.network(minibatch), minibatch.sentences.lengths
        real = np.arange(lengths.max()) < lengths[:, None]
        lattice = crf.Lattice.of(output.emissions.cpu().numpy(), self.network.transitions.cpu().numpy(), lengths)
        reading.factors[tokens] = lattice.span_factors()[real]
        for column, weights in enumerate((output.topic_attention, output.position_attention)):
            if weights is not None:
                reading.attention[tokens, column] = weights.cpu().numpy()[real]


def guided(guide: Guide, batch: TokenBatch) -> list[Guided]:
    """Kept with the batch, since training reads its dev documents after every epoch."""
    if guide not in batch.memo:
        batch.memo[guide] = list(map(guide.prepare, batch.documents))
    return batch.memo[guide]


def _alike(sentences: Ints) -> Iterator[Ints]:
    """The sentences in groups of about one length, so that little of a minibatch is padding."""
    ordered = sentences[np.argsort(sentences[:, 1] - sentences[:, 0], kind="stable")]
    begin = tokens = 0
    for row, length in enumerate(np.diff(ordered)[:, 0].tolist()):
        if (row - begin) * length - tokens > _MOST_PADDING or tokens + length > _MOST_TOKENS:
            yield ordered[begin:row]
            begin, tokens = row, 0
        tokens += length
    if tokens:
        yield ordered[begin:]


def _distance(document: Guided, token: int) -> int:
    return max(int(document.matches.start[token]) - token, token - int(document.matches.stop[token]) + 1)


def _rounded(weights: Floats) -> list[float | None]:
    return [None if np.isnan(weight) else round(weight, 4) for weight in weights.tolist()]
