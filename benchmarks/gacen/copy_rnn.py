"""CopyRNN (Meng et al. 2017): a decoder writes one phrase, choosing each word from a vocabulary or copying it.

It reads a text in passages, since sections are many times longer than the abstracts that it was made for. Only phrases
that are in the passage are decoded, as no other could be right here.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from keyconcept.arrays import Floats, Ints
from keyconcept.models.embedding import Embedding
from keyconcept.models.gacen.minibatch import padded
from keyconcept.models.gacen.network import BiLstm
from keyconcept.models.gacen.training.marks import MarkedDocument
from keyconcept.models.gacen.word_inputs import StaticWords
from keyconcept.stages.detect import Detection
from keyconcept.text.batch import TokenBatch
from keyconcept.text.sentences import sentences
from keyconcept.training import loop

_HIDDEN, _VOCABULARY, _DROPOUT = 200, 2000, 0.3
_PASSAGE_TOKENS, _PASSAGES_AT_ONCE = 80, 16
_BEAM, _LONGEST = 16, 5
_END, _UNKNOWN = 0, 1
# The most passages without a concept that an epoch takes for each with one.
_NEGATIVES = 1

Phrase = tuple[str, ...]


@dataclass(frozen=True)
class Passage:
    forms: list[str]
    phrases: list[Phrase]  # to write; the empty one says that there is none


def _passage_ranges(batch: TokenBatch, document: int) -> Iterator[tuple[int, int]]:
    ranges = sentences(batch, document).tolist()
    first = ranges[0][0] if ranges else 0
    for (_, stop), following in zip(ranges, [*ranges[1:], None], strict=False):
        if not following or following[1] - first > _PASSAGE_TOKENS:
            yield first, stop
            first = following[0] if following else 0


def _lower(forms: Sequence[str]) -> Phrase:
    return tuple(map(str.lower, forms))


class CopyRnn(nn.Module):
    def __init__(self, vectors: Embedding, vocabulary: Sequence[str]) -> None:
        super().__init__()
        self.words, self.dropout = StaticWords(vectors), nn.Dropout(_DROPOUT)
        self.rows = {word: row for row, word in enumerate(vocabulary, _UNKNOWN + 1)}
        self.encoder = BiLstm(self.words.width, _HIDDEN)
        self.bridge = nn.Linear(_HIDDEN, _HIDDEN)
        self.decoder = nn.LSTM(self.words.width, _HIDDEN, batch_first=True)
        self.attention_keys, self.copy_keys = nn.Linear(_HIDDEN, _HIDDEN), nn.Linear(_HIDDEN, _HIDDEN)
        self.blend = nn.Linear(2 * _HIDDEN, _HIDDEN)
        self.generate = nn.Linear(_HIDDEN, len(vocabulary) + _UNKNOWN + 1)

    def encode(self, texts: list[list[str]]) -> Tensor:
        return self.dropout(self.encoder(self.dropout(self.words(texts)), torch.tensor(list(map(len, texts)))))

    def decode(self, states: Tensor, passages: Sequence[Passage]) -> list[tuple[Tensor, Tensor]]:
        """For each passage, the probabilities of vocabulary rows and of its positions, phrase × step. They sum to 1."""
        lengths, counts = [len(each.forms) for each in passages], [len(each.phrases) for each in passages]

        def unpadded(rows: Tensor) -> list[Tensor]:
            return [row[:length] for row, length in zip(rows.unbind(), lengths, strict=True)]

        values, keys, copy_keys = map(unpadded, (states, self.attention_keys(states), self.copy_keys(states).tanh()))
        start = self.bridge(torch.stack([each.mean(dim=0) for each in values])).tanh()
        start = start.repeat_interleave(torch.tensor(counts), dim=0)[None]
        inputs = self.words([["", *phrase] for passage in passages for phrase in passage.phrases])
        steps = self.decoder(inputs, (start, torch.zeros_like(start)))[0]
        attended = zip(steps.split(counts), keys, values, strict=True)
        context = torch.cat([(own @ key.T).softmax(dim=2) @ value for own, key, value in attended])
        output = self.dropout(self.blend(torch.cat([steps, context], dim=2)).tanh())
        parts = zip(self.generate(output).split(counts), output.split(counts), copy_keys, strict=True)
        return [
            torch.cat([written, own @ key.T], dim=2).softmax(dim=2).split([written.shape[2], len(key)], dim=2)
            for written, own, key in parts
        ]

    def next_word(self, passage: Passage, written: Tensor, copied: Tensor) -> Tensor:
        """Phrase × step: the probability that its next word, or its end, is written or copied."""
        numbers = {form: number for number, form in enumerate(_lower(passage.forms), 1)}
        rows = padded(np.array([*(self.rows.get(word, _UNKNOWN) for word in each), _END]) for each in passage.phrases)
        wanted = padded(np.array([*(numbers[word] for word in each), 0]) for each in passage.phrases)
        is_wanted = wanted[..., None] == np.array([numbers[form] for form in _lower(passage.forms)])
        by_writing = written.gather(2, torch.from_numpy(rows)[..., None])[..., 0] * torch.from_numpy(rows != _UNKNOWN)
        return by_writing + (copied[:, : rows.shape[1]] * torch.from_numpy(is_wanted)).sum(dim=2)

    def loss(self, passages: Sequence[Passage]) -> Tensor:
        decoded, losses = self.decode(self.encode([passage.forms for passage in passages]), passages), []
        for passage, (written, copied) in zip(passages, decoded, strict=True):
            next_word = self.next_word(passage, written, copied)
            is_step = torch.arange(next_word.shape[1]) <= torch.tensor(list(map(len, passage.phrases)))[:, None]
            losses.append(-(next_word[is_step] + 1e-9).log().sum())
        return torch.stack(losses).mean()

    def span_probabilities(self, texts: list[list[str]]) -> Iterator[Floats]:
        """For each passage, start × length. Only the likeliest first words are gone on from."""
        states = self.encode(texts)
        openings = self.decode(states, [Passage(forms, [()]) for forms in texts])
        starts = [self._likeliest_starts(forms, *opening) for forms, opening in zip(texts, openings, strict=True)]
        passages = [
            Passage(forms, [_lower(forms[at : at + _LONGEST]) for at in own])
            for forms, own in zip(texts, starts, strict=True)
        ]
        for passage, own, (written, copied) in zip(passages, starts, self.decode(states, passages), strict=True):
            so_far = self.next_word(passage, written, copied).cumprod(dim=1)[:, :-1]
            found = np.zeros((len(passage.forms), _LONGEST + 1), np.float32)
            found[own, 1 : so_far.shape[1] + 1] = (so_far * written[:, 1 : so_far.shape[1] + 1, _END]).numpy()
            yield found

    def _likeliest_starts(self, forms: list[str], written: Tensor, copied: Tensor) -> Ints:
        words, of_rows = np.array(_lower(forms)), written[0, 0].numpy()
        by_writing = np.array([of_rows[self.rows[word]] if word in self.rows else 0 for word in words])
        return np.argsort(-((words[:, None] == words) @ copied[0, 0].numpy() + by_writing), kind="stable")[:_BEAM]


@dataclass(frozen=True)
class CopyRnnDetector:
    network: CopyRnn
    threshold: float = 1e-7

    @torch.no_grad()
    def detect(self, batch: TokenBatch) -> Detection:
        probability = np.zeros((len(batch), _LONGEST + 2), np.float32)
        passage_stop: Ints = np.zeros(len(batch), np.int64)
        ranges = [each for document in range(len(batch.documents)) for each in _passage_ranges(batch, document)]
        for at in range(0, len(ranges), _PASSAGES_AT_ONCE):
            some = ranges[at : at + _PASSAGES_AT_ONCE]
            texts = [batch.span_forms(*each) for each in some]
            for (first, last), found in zip(some, self.network.span_probabilities(texts), strict=True):
                probability[first:last, :-1], passage_stop[first:last] = found, last
        start, stop, _ = batch.phrases
        score = probability[start, np.minimum(stop - start, _LONGEST + 1)] * (stop <= passage_stop[start])
        found = score >= self.threshold
        return Detection(start[found], stop[found], score[found])


def train(documents: Sequence[MarkedDocument], vectors: Embedding, epochs: int) -> CopyRnnDetector:
    passages = []
    for marked in documents:
        for first, last in _passage_ranges(marked.batch, 0):
            inside = (marked.start >= first) & (marked.stop <= last)
            spans = zip(marked.start[inside], marked.stop[inside], strict=True)
            phrases = list(dict.fromkeys(_lower(marked.batch.span_forms(*span)) for span in spans))
            passages.append(Passage(marked.batch.span_forms(first, last), phrases or [()]))
    counts = Counter(word for passage in passages for phrase in passage.phrases for word in phrase)
    torch.manual_seed(0)
    network = CopyRnn(vectors, [word for word, count in counts.most_common(_VOCABULARY) if count > 1])
    loop.fit(network, _minibatches(passages, epochs), network.loss, rate=2e-3, weight_decay=0.01, label="CopyRNN")
    return CopyRnnDetector(network)


def _minibatches(passages: list[Passage], epochs: int) -> list[list[Passage]]:
    random, has_concept = np.random.default_rng(0), np.array([bool(passage.phrases[0]) for passage in passages])
    rows = []
    for _ in range(epochs):
        negatives = random.permutation(np.flatnonzero(~has_concept))[: _NEGATIVES * has_concept.sum()]
        rows += random.permutation(np.append(np.flatnonzero(has_concept), negatives)).tolist()
    return [
        [passages[row] for row in rows[at : at + _PASSAGES_AT_ONCE]] for at in range(0, len(rows), _PASSAGES_AT_ONCE)
    ]
