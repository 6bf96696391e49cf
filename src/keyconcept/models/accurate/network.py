"""What is trained: low-rank updates to the encoder, and a head that scores candidates from their mentions' vectors."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from keyconcept.arrays import Arrays
from keyconcept.models.accurate.encoder import MATRICES, Encoder
from keyconcept.models.accurate.inputs import FEATURE_COUNT, RELATIONS, NetworkInput
from keyconcept.models.accurate.pieces import PIECE_FLAGS, Window

_ATTENTION_HEADS = 6
_DROPOUT = 0.1


@dataclass(frozen=True)
class NetworkShape:
    # The encoder's lowest layers get no updates, so that training need not go back through them.
    frozen_layers: int = 2
    rank: int = 16
    head_width: int = 192
    head_layers: int = 2


class Reader(nn.Module):
    """The encoder with an update of low rank to each matrix of its upper layers (Hu et al. 2021)."""

    def __init__(self, encoder: Encoder, shape: NetworkShape) -> None:
        super().__init__()
        self.encoder, self.frozen_layers = encoder, shape.frozen_layers
        self.flag_vectors = nn.Parameter(torch.zeros(len(PIECE_FLAGS), encoder.width))
        self.down, self.up = nn.ParameterDict(), nn.ParameterDict()
        for layer in range(shape.frozen_layers, encoder.layers):
            for name in (f"encoder.layer.{layer}.{matrix}" for matrix in MATRICES):
                outputs, inputs = encoder.weights[f"{name}.weight"].shape
                self.down[_parameter_name(name)] = torch.randn(inputs, shape.rank) / inputs**0.5
                self.up[_parameter_name(name)] = torch.zeros(shape.rank, outputs)

    def frozen_states(self, title: Window, windows: list[Window]) -> list[Tensor]:
        """Each window, read after the title, as far as the layers that training does not change."""
        opening, closing = ([self.encoder.tokenizer.token_to_id(mark)] for mark in ("[CLS]", "[SEP]"))
        found = []
        for window in windows:
            ids = np.concatenate([opening, title.ids, closing, window.ids, closing])
            states = self.encoder.embed(torch.from_numpy(ids))
            for layer in range(self.frozen_layers):
                states = self.encoder.layer(layer, states)
            found.append(states)
        return found

    def forward(self, title: Window, windows: list[Window], frozen: list[Tensor] | None = None) -> Tensor:
        """A vector for each piece of the title, and then of each window."""
        no_flags = np.zeros((1, len(PIECE_FLAGS)), bool)
        found: list[Tensor] = []
        for window, states in zip(windows, frozen or self.frozen_states(title, windows), strict=True):
            flags = torch.from_numpy(np.vstack([no_flags, title.flags, no_flags, window.flags, no_flags]))
            states = states.float() + flags.float() @ self.flag_vectors
            for layer in range(self.frozen_layers, self.encoder.layers):
                states = self.encoder.layer(layer, states, self._update)
            if not found:
                found.append(states[1 : 1 + len(title.ids)])
            found.append(states[2 + len(title.ids) : -1])
        return torch.cat(found)

    def _update(self, matrix: str, given: Tensor, output: Tensor) -> Tensor:
        name = _parameter_name(matrix)
        return output.addmm_(given @ self.down[name], self.up[name])


class Head(nn.Module):
    """Two logits for each candidate: that it is a key phrase, and that a reader would accept it as a tag.

    Candidates attend to each other, which lets `hash table` take the place of `table`.
    """

    def __init__(self, encoder_width: int, width: int, layers: int) -> None:
        super().__init__()
        self.first, self.last, self.mean, self.topic, self.match = (nn.Linear(encoder_width, width) for _ in range(5))
        self.pooled = nn.Linear(2 * width, width)
        self.features = nn.Linear(FEATURE_COUNT + 2, width)
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(width, _ATTENTION_HEADS, 2 * width, 0.0, "gelu", norm_first=True)
            for _ in range(layers)
        )
        # Most attention heads start out looking at one kind of relative, or else at the candidate itself.
        bias = torch.zeros(layers, len(RELATIONS), _ATTENTION_HEADS)
        for head, relation in enumerate(RELATIONS[2:]):
            bias[:, RELATIONS.index(relation), head] = 6
            bias[:, RELATIONS.index("same"), head] = 4
        self.relation_bias = nn.Parameter(bias)
        self.norm = nn.LayerNorm(width)
        self.output = nn.Linear(width, 2)
        self.output.bias.data = torch.tensor([-3.0, -2.0])

    def forward(self, states: Tensor, given: NetworkInput) -> Tensor:
        owner, start, stop = map(torch.from_numpy, (given.owner, given.start, given.stop))
        sums = functional.pad(states.cumsum(dim=0), (0, 0, 1, 0))
        spans = (functional.embedding(stop, sums) - functional.embedding(start, sums)) / (stop - start)[:, None]
        # Not plain indexing, whose gradients threads add up in an order that varies from run to run.
        first, last = functional.embedding(start, states), functional.embedding(stop - 1, states)
        mentions = functional.gelu(self.first(first) + self.last(last) + self.mean(spans))

        def by_candidate(values: Tensor, reduction: str) -> Tensor:
            empty = values.new_zeros(len(given.read), values.shape[1])
            return empty.scatter_reduce(0, owner[:, None].expand_as(values), values, reduction, include_self=False)

        phrases, topic, title = by_candidate(spans, "mean"), states.mean(dim=0), sums[len(given.title.ids)]
        nearness = [4 * functional.cosine_similarity(phrases, other[None]) - 2 for other in (topic, title)]
        features = torch.cat([torch.from_numpy(given.features), torch.stack(nearness, dim=1)], dim=1)
        pooled = torch.cat([by_candidate(mentions, "mean"), by_candidate(mentions, "amax")], dim=1)
        candidates = self.pooled(functional.dropout(pooled, _DROPOUT, self.training)) + self.features(features)
        candidates = candidates + self.topic(topic) + self.match(phrases * topic)
        relations = torch.from_numpy(given.relations).long()
        for layer, bias in zip(self.layers, self.relation_bias, strict=True):
            candidates = layer(candidates, functional.embedding(relations, bias).permute(2, 0, 1))
        return self.output(self.norm(candidates))


class Network(nn.Module):
    def __init__(self, encoder: Encoder, shape: NetworkShape) -> None:
        super().__init__()
        self.encoder, self.shape = encoder, shape
        self.reader, self.head = Reader(encoder, shape), Head(encoder.width, shape.head_width, shape.head_layers)

    @classmethod
    def from_arrays(cls, encoder: Encoder, shape: NetworkShape, arrays: Arrays) -> "Network":
        # Making a network draws its first weights, which must not move the caller's random state.
        with torch.random.fork_rng(devices=[]):
            network = cls(encoder, shape)
        network.load_state_dict({name: torch.tensor(array).float() for name, array in arrays.items()})
        return network.eval()

    @property
    def arrays(self) -> Arrays:
        return {name: tensor.half().numpy() for name, tensor in self.state_dict().items()}

    def as_saved(self) -> "Network":
        """A copy, with its weights rounded as a folder holds them."""
        return self.from_arrays(self.encoder, self.shape, self.arrays)

    def forward(self, given: NetworkInput, frozen: list[Tensor] | None = None) -> Tensor:
        return self.head(self.reader(given.title, given.windows, frozen), given)


def _parameter_name(matrix: str) -> str:
    return matrix.removeprefix("encoder.").replace(".", "_")
