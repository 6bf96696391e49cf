"""What is trained, in torch: low-rank updates to the encoder, and a head. `../network.py` runs them."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from keyconcept.models.accurate.encoder import MATRICES, Encoder
from keyconcept.models.accurate.inputs import FEATURE_COUNT, RELATIONS, NetworkInput
from keyconcept.models.accurate.network import ATTENTION_HEADS, Network, NetworkShape
from keyconcept.models.accurate.pieces import PIECE_FLAGS, Window

_DROPOUT = 0.1


class Reader(nn.Module):
    """The encoder with an update of low rank to each matrix of its upper layers (Hu et al. 2021)."""

    def __init__(self, encoder: Encoder, shape: NetworkShape) -> None:
        super().__init__()
        self.encoder, self.frozen_layers, self._updates = encoder, shape.frozen_layers, shape.updated_matrices(encoder)
        self._weights = {
            name: torch.tensor(it).contiguous() for name, it in encoder.weights.items() if name.startswith("encoder.")
        }
        self.flag_vectors = nn.Parameter(torch.zeros(len(PIECE_FLAGS), encoder.width))
        self.down, self.up = nn.ParameterDict(), nn.ParameterDict()
        for matrix, name in self._updates.items():
            outputs, inputs = encoder.weights[f"{matrix}.weight"].shape
            self.down[name] = torch.randn(inputs, shape.rank) / inputs**0.5
            self.up[name] = torch.zeros(shape.rank, outputs)

    def frozen_states(self, title: Window, windows: list[Window]) -> list[Tensor]:
        """Each window, as far as the layers that training does not change."""
        return [torch.from_numpy(self.encoder.read(title, window, self.frozen_layers)) for window in windows]

    def forward(self, title: Window, windows: list[Window], frozen: list[Tensor] | None = None) -> Tensor:
        """A vector for each piece of the title, and then of each window."""
        no_flags = np.zeros((1, len(PIECE_FLAGS)), bool)
        found: list[Tensor] = []
        for window, states in zip(windows, frozen or self.frozen_states(title, windows), strict=True):
            flags = torch.from_numpy(np.vstack([no_flags, title.flags, no_flags, window.flags, no_flags]))
            states = states.float() + flags.float() @ self.flag_vectors
            for layer in range(self.frozen_layers, self.encoder.layers):
                states = self._layer(f"encoder.layer.{layer}", states)
            if not found:
                found.append(states[1 : 1 + len(title.ids)])
            found.append(states[2 + len(title.ids) : -1])
        return torch.cat(found)

    def _layer(self, prefix: str, states: Tensor) -> Tensor:
        by_head = (1, len(states), self.encoder.config["num_attention_heads"], -1)
        query, key, value = (
            self._linear(f"{prefix}.{it}", states).view(by_head).transpose(1, 2) for it in MATRICES[:3]
        )
        attended = functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).reshape(states.shape)
        states = states + self._linear(f"{prefix}.attention.output.dense", attended)
        states = self._normalize(f"{prefix}.attention.output.LayerNorm", states)
        inner = functional.gelu(self._linear(f"{prefix}.intermediate.dense", states))
        return self._normalize(f"{prefix}.output.LayerNorm", states + self._linear(f"{prefix}.output.dense", inner))

    def _linear(self, matrix: str, given: Tensor) -> Tensor:
        output = functional.linear(given, self._weights[f"{matrix}.weight"], self._weights[f"{matrix}.bias"])
        return output.addmm_(given @ self.down[self._updates[matrix]], self.up[self._updates[matrix]])

    def _normalize(self, name: str, states: Tensor) -> Tensor:
        weight, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return functional.layer_norm(states, [self.encoder.width], weight, bias, self.encoder.config["layer_norm_eps"])


class Head(nn.Module):
    def __init__(self, encoder_width: int, width: int, layers: int) -> None:
        super().__init__()
        self.first, self.last, self.mean, self.topic, self.match = (nn.Linear(encoder_width, width) for _ in range(5))
        self.pooled = nn.Linear(2 * width, width)
        self.features = nn.Linear(FEATURE_COUNT + 2, width)
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(width, ATTENTION_HEADS, 2 * width, 0.0, "gelu", norm_first=True)
            for _ in range(layers)
        )
        # Most attention heads start out looking at one kind of relative, or else at the candidate itself.
        bias = torch.zeros(layers, len(RELATIONS), ATTENTION_HEADS)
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


class TrainableNetwork(nn.Module):
    def __init__(self, encoder: Encoder, shape: NetworkShape) -> None:
        super().__init__()
        self.encoder, self.shape = encoder, shape
        self.reader, self.head = Reader(encoder, shape), Head(encoder.width, shape.head_width, shape.head_layers)

    @classmethod
    def of(cls, network: Network) -> "TrainableNetwork":
        # Making a network draws its first weights, which must not move the caller's random state.
        with torch.random.fork_rng(devices=[]):
            trainable = cls(network.encoder, network.shape)
        trainable.load_state_dict({name: torch.tensor(array).float() for name, array in network.arrays.items()})
        return trainable.eval()

    def as_saved(self) -> Network:
        """With its weights rounded as a folder holds them."""
        return Network(self.encoder, self.shape, {name: it.half().numpy() for name, it in self.state_dict().items()})

    def forward(self, given: NetworkInput, frozen: list[Tensor] | None = None) -> Tensor:
        return self.head(self.reader(given.title, given.windows, frozen), given)
