"""The network of Figure 1, in the paper's order: encoder, two attentions, their mix, and the CRF's scores."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from keyconcept.arrays import Bools
from keyconcept.models.gacen import crf
from keyconcept.models.gacen.architecture import Architecture
from keyconcept.models.gacen.minibatch import Minibatch, Texts
from keyconcept.models.gacen.pretrained import PretrainedWords
from keyconcept.models.gacen.word_inputs import StaticWords
from keyconcept.models.tags import OUTSIDE, TAG_COUNT

_FURTHEST = 30
_NO_CLUE = 2 * _FURTHEST + 1
_POSITION_WIDTH = 30
_ATTENTION_WIDTH = 64
_INITIAL_RANGE = 0.1
_ATTENTION_GAIN = 3.0


@dataclass(frozen=True)
class Output:
    """Each is sentence × position. An attention that is switched off is None."""

    emissions: Tensor
    topic_attention: Tensor | None = None
    position_attention: Tensor | None = None


class BiLstm(nn.Module):
    """Equations 1 and 2. Each text is reversed within its own length, so no state has seen padding."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.onward, self.backward = (nn.LSTM(inputs, hidden // 2, batch_first=True) for _ in range(2))

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        texts, positions = (torch.arange(size, device=inputs.device) for size in inputs.shape[:2])
        mirror = texts[:, None] * len(positions) + (lengths[:, None] - 1 - positions) % len(positions)

        def mirrored(rows: Tensor) -> Tensor:
            return rows.flatten(0, 1).index_select(0, mirror.flatten()).view_as(rows)

        return torch.cat([self.onward(inputs)[0], mirrored(self.backward(mirrored(inputs))[0].contiguous())], dim=2)


class Attention(nn.Module):
    """Equations 7 and 10: a softmax over the sentence of v · tanh(W h + W' query)."""

    def __init__(self, width: int, query_width: int) -> None:
        super().__init__()
        self.of_state = nn.Linear(width, _ATTENTION_WIDTH, bias=False)
        self.of_query = nn.Linear(query_width, _ATTENTION_WIDTH, bias=False)
        self.score = nn.Linear(_ATTENTION_WIDTH, 1, bias=False)

    def start_curved(self) -> None:
        """With the paper's small first weights the tanh is linear, and the softmax then cancels the query."""
        for layer in (self.of_state, self.of_query):
            nn.init.normal_(layer.weight, std=_ATTENTION_GAIN / layer.in_features**0.5)

    def forward(self, states: Tensor, query: Tensor, is_padding: Tensor) -> Tensor:
        scores = self.score(torch.tanh(self.of_state(states) + self.of_query(query)))[..., 0]
        return scores.masked_fill(is_padding, -torch.inf).float().softmax(dim=1)


class GacenNetwork(nn.Module):
    def __init__(
        self, architecture: Architecture, words: StaticWords | PretrainedWords, extras: int, dropout: float = 0.0
    ) -> None:
        """`extras` is the width of the topics and hints that go with each word."""
        super().__init__()
        self.architecture, hidden = architecture, architecture.hidden
        width = hidden if architecture.recurrent else words.width + hidden * bool(extras)
        self.lstm = BiLstm(words.width + extras, hidden) if architecture.recurrent else None
        self.blend = nn.Linear(words.width + extras, hidden) if extras and not architecture.recurrent else None
        self.topic_attention = Attention(width, width) if architecture.topic_attention else None
        self.position_attention = None
        if architecture.position_attention:
            self.position_attention = Attention(width, width + _POSITION_WIDTH)
            self.positions = nn.Embedding(_NO_CLUE + 1, _POSITION_WIDTH)
            self.no_clue = nn.Parameter(torch.empty(width))
        self.emit = nn.Linear(width * (2 if self.topic_attention or self.position_attention else 1), TAG_COUNT)
        self.transitions = nn.Parameter(torch.empty(TAG_COUNT, TAG_COUNT))
        for parameter in self.parameters():
            nn.init.uniform_(parameter, -_INITIAL_RANGE, _INITIAL_RANGE)
        for attention in filter(None, (self.topic_attention, self.position_attention)):
            attention.start_curved()
        self.words = words
        self._dropout_share = dropout

    def forward(self, minibatch: Minibatch) -> Output:
        states = self._encode(minibatch.sentences, self.words(minibatch.sentences.forms))
        positions = torch.arange(states.shape[1], device=states.device)
        is_padding = positions >= self._tensor(minibatch.sentences.lengths)[:, None]
        alpha = beta = None
        if self.topic_attention:
            titles = self._summarize(minibatch.titles).index_select(0, self._tensor(minibatch.title_of))
            alpha = self.topic_attention(states, titles[:, None], is_padding)
        if self.position_attention:
            beta = self.position_attention(states, self._clue_queries(minibatch, states, positions), is_padding)
        weights = alpha if beta is None else beta if alpha is None else beta.lerp(alpha, self.architecture.mix)
        if weights is not None:  # equations 6, 9 and 11
            states = torch.cat([states, weights[..., None] * states], dim=2)
        return Output(self.emit(states).float(), alpha, beta)

    def loss(self, minibatch: Minibatch, allowed: Bools, focus: float = 0.0) -> Tensor:
        """`focus` weighs a loss that the paper lacks: it draws both attentions to the concepts' words."""
        output = self(minibatch)
        loss = crf.negative_log_likelihood(output.emissions, self.transitions, minibatch.sentences.lengths, allowed)
        for weights in (output.topic_attention, output.position_attention) if focus else ():
            if weights is not None:
                in_concept = self._tensor(allowed.any(axis=2) & ~allowed[..., OUTSIDE])
                loss = loss - focus * (weights[in_concept] + 1e-9).log().sum()
        return loss

    def _encode(self, texts: Texts, words: Tensor) -> Tensor:
        inputs = self._dropout(torch.cat([words, self._tensor(texts.extras)], dim=2))
        if self.lstm:
            return self._dropout(self.lstm(inputs, self._tensor(texts.lengths)))
        return torch.cat([inputs[..., : self.words.width], self.blend(inputs).tanh()], dim=2) if self.blend else inputs

    def _dropout(self, rows: Tensor) -> Tensor:
        """torch's own draws its mask several times more slowly on a CPU."""
        if not self.training or not self._dropout_share:
            return rows
        return rows * ((torch.rand(rows.shape, device=rows.device) >= self._dropout_share) / (1 - self._dropout_share))

    def _summarize(self, titles: Texts) -> Tensor:
        """The query of equation 7: the BiLSTM's last state in each direction, or else the mean state."""
        # Learning through the titles too would cost a pretrained encoder a quarter more.
        with torch.set_grad_enabled(torch.is_grad_enabled() and isinstance(self.words, StaticWords)):
            words = self.words(titles.forms)
        states, lengths = self._encode(titles, words), self._tensor(titles.lengths)
        rows = torch.arange(len(states), device=states.device)
        if not self.lstm:
            return states.cumsum(dim=1)[rows, lengths - 1] / lengths[:, None]
        onward, backward = states.chunk(2, dim=2)
        return torch.cat([onward[rows, lengths - 1], backward[:, 0]], dim=1)

    def _clue_queries(self, minibatch: Minibatch, states: Tensor, positions: Tensor) -> Tensor:
        """For each token, the mean state of its nearest clue, and its position by equation 8."""
        start, stop = self._tensor(minibatch.clue_start).long(), self._tensor(minibatch.clue_stop).long()
        in_clue = ((positions >= start[..., None]) & (positions < stop[..., None])).to(states)
        mean = in_clue @ states / (stop - start).clamp(min=1)[..., None]
        distance = (positions - start).clamp(-_FURTHEST, 0) + (positions - stop + 1).clamp(0, _FURTHEST)
        has_clue = stop > start
        position = self.positions(torch.where(has_clue, distance + _FURTHEST, _NO_CLUE))
        return torch.cat([torch.where(has_clue[..., None], mean, self.no_clue), position], dim=2)

    def _tensor(self, array: object) -> Tensor:
        return torch.as_tensor(array, device=self.transitions.device)
