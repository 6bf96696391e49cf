"""Run the network over documents: the CRF's marginals score the mentions, and the attentions explain them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from keyconcept.arrays import Floats, Ints, expand
from keyconcept.models.gacen import crf
from keyconcept.models.gacen.clue_finder import NONE
from keyconcept.models.gacen.guide import Guide, Guided
from keyconcept.models.gacen.minibatch import Minibatch
from keyconcept.models.gacen.network import GacenNetwork
from keyconcept.models.tags import TAG_COUNT
from keyconcept.records import AttendedWord, Clue, Explanation
from keyconcept.stages.detect import Detection
from keyconcept.text.batch import GAP, TokenBatch

CANDIDATE_PROBABILITY = 0.02
# Below `CERTAIN`, which is for phrases that a model knows.
_HIGHEST_PROBABILITY = 0.9999
_MOST_TOKENS, _MOST_PADDING = 2048, 60


@dataclass(frozen=True)
class _NetworkOutput:
    factors: Floats  # token × tag
    attention: Floats  # token × (topic, position); NaN for one that is switched off
    transitions: Floats

    def span_probabilities(self, start: Ints, stop: Ints) -> Floats:
        return np.minimum(crf.span_marginals(self.factors, self.transitions, start, stop), _HIGHEST_PROBABILITY)


@dataclass(frozen=True)
class GacenDetection(Detection):
    batch: TokenBatch
    documents: list[Guided]
    clues: Sequence[str]
    output: _NetworkOutput

    def explain(self, start: int, stop: int) -> Explanation:
        batch, attention = self.batch, self.output.attention
        number = int(batch.document[start])
        # A guided document's positions are those of a batch that holds it alone.
        document, shift = self.documents[number], int(batch.title_start[number]) - GAP
        sentence = document.sentences[np.searchsorted(document.sentences[:, 0], start - shift, "right") - 1]
        first, last = (sentence + shift).tolist()
        topic, position = _rounded(attention[start:stop].sum(axis=0))
        return Explanation(
            probability=round(float(self.output.span_probabilities(np.array([start]), np.array([stop]))[0]), 4),
            clue=self._nearest_clue(document, start - shift, stop - shift),
            topic_attention=topic,
            position_attention=position,
            sentence=tuple(
                AttendedWord(int(batch.start[token]), int(batch.end[token]), *_rounded(attention[token]))
                for token in range(first, last)
            ),
        )

    def _nearest_clue(self, document: Guided, start: int, stop: int) -> Clue | None:
        """To either end of the mention."""
        batch, matches = document.batch, document.matches
        near = min(start, stop - 1, key=lambda token: _distance(document, token))
        if matches.clue[near] == NONE:
            return None
        begin, end = int(batch.start[matches.start[near]]), int(batch.end[matches.stop[near] - 1])
        listed, similarity = self.clues[matches.clue[near]], round(float(matches.similarity[near]), 2)
        return Clue(begin, end, batch.documents[0].text[begin:end], listed=listed, similarity=similarity)


@dataclass(frozen=True, eq=False)
class GacenDetector:
    guide: Guide
    network: GacenNetwork
    threshold: float

    def detect(self, batch: TokenBatch, documents: list[Guided] | None = None) -> GacenDetection:
        """`documents` spares the guide's work, for training that reads one batch again after every epoch."""
        documents = documents or self.guide.prepare_each(batch)
        output, (start, stop, _) = self._read(batch, documents), batch.phrases
        score = output.span_probabilities(start, stop)
        likely = np.flatnonzero(score >= CANDIDATE_PROBABILITY)
        clues = self.guide.finder.clues
        return GacenDetection(start[likely], stop[likely], score[likely], batch, documents, clues, output)

    def score_spans(self, batch: TokenBatch, start: Ints, stop: Ints) -> Floats:
        return self._read(batch, self.guide.prepare_each(batch)).span_probabilities(start, stop)

    def _read(self, batch: TokenBatch, documents: list[Guided]) -> _NetworkOutput:
        factors, attention = np.zeros((len(batch), TAG_COUNT)), np.full((len(batch), 2), np.nan, np.float32)
        output = _NetworkOutput(factors, attention, self.network.transitions.detach().cpu().numpy())
        for document, shift in zip(documents, batch.title_start - GAP, strict=True):
            for ranges in _alike(document.sentences):
                self._read_sentences(document, ranges, output, expand(*ranges.T) + shift)
        return output

    @torch.no_grad()
    def _read_sentences(self, document: Guided, ranges: Ints, into: _NetworkOutput, tokens: Ints) -> None:
        minibatch = Minibatch.of(self.guide, [(document, start, stop) for start, stop in ranges.tolist()])
        output, lengths = self.network(minibatch), minibatch.sentences.lengths
        is_token = np.arange(lengths.max()) < lengths[:, None]
        lattice = crf.Lattice.of(output.emissions.cpu().numpy(), into.transitions, lengths)
        into.factors[tokens] = lattice.span_factors()[is_token]
        for column, weights in enumerate((output.topic_attention, output.position_attention)):
            if weights is not None:
                into.attention[tokens, column] = weights.cpu().numpy()[is_token]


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
