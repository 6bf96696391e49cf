"""The joint-layer RNN of Zhang et al. (2016): one layer says which words are in a concept, and a second tags them."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from keyconcept.arrays import Bools
from keyconcept.models.gacen.minibatch import Minibatch
from keyconcept.models.gacen.network import Output
from keyconcept.models.gacen.word_inputs import StaticWords
from keyconcept.models.tags import OUTSIDE, TAG_COUNT

_HIDDEN = 100
_FIRST_LAYERS_SHARE = 0.5


class JointLayerRnn(nn.Module):
    """LSTM cells over windows of three words. Its tags are read out like the CRF's, with no learned transitions."""

    def __init__(self, words: StaticWords, dropout: float) -> None:
        super().__init__()
        self.words, self.dropout = words, nn.Dropout(dropout)
        self.first = nn.LSTM(3 * words.width, _HIDDEN, batch_first=True)
        self.second = nn.LSTM(_HIDDEN, _HIDDEN, batch_first=True)
        self.in_concept, self.tag = nn.Linear(_HIDDEN, 2), nn.Linear(_HIDDEN, TAG_COUNT)
        self.register_buffer("transitions", torch.zeros(TAG_COUNT, TAG_COUNT))

    def _layers(self, minibatch: Minibatch) -> tuple[Tensor, Tensor]:
        vectors = functional.pad(self.dropout(self.words(minibatch.sentences.forms)), (0, 0, 1, 1))
        first = self.dropout(self.first(vectors.unfold(1, 3, 1).flatten(2))[0])
        return self.in_concept(first).log_softmax(dim=2), self.tag(self.second(first)[0]).log_softmax(dim=2)

    def forward(self, minibatch: Minibatch) -> Output:
        return Output(self._layers(minibatch)[1])

    def loss(self, minibatch: Minibatch, allowed: Bools, focus: float) -> Tensor:
        in_concept, tags = self._layers(minibatch)
        is_labelled = torch.as_tensor(allowed.sum(axis=2) == 1, device=tags.device)
        gold = torch.as_tensor(allowed.argmax(axis=2), device=tags.device)[is_labelled]
        first = functional.nll_loss(in_concept[is_labelled], (gold != OUTSIDE).long(), reduction="sum")
        second = functional.nll_loss(tags[is_labelled], gold, reduction="sum")
        return _FIRST_LAYERS_SHARE * first + (1 - _FIRST_LAYERS_SHARE) * second
