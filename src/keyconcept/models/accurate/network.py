"""The trained network, on NumPy: the encoder with its updates, and a head that scores candidates by their mentions.

`training/network.py` is the same network in torch, and a test holds the two together.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from keyconcept.arrays import Arrays, Floats, unit_rows
from keyconcept.models.accurate.encoder import MATRICES, Encoder
from keyconcept.models.accurate.inputs import NetworkInput
from keyconcept.models.accurate.layers import attention, gelu, layer_norm, linear
from keyconcept.models.accurate.pieces import PIECE_FLAGS, Window

ATTENTION_HEADS = 6


@dataclass(frozen=True)
class NetworkShape:
    # The encoder's lowest layers get no updates, so that training need not go back through them.
    frozen_layers: int = 2
    rank: int = 16
    head_width: int = 192
    head_layers: int = 2

    def updated_matrices(self, encoder: Encoder) -> dict[str, str]:
        """The name of each in the encoder, and of its update."""
        names = (
            f"layer.{layer}.{matrix}" for layer in range(self.frozen_layers, encoder.layers) for matrix in MATRICES
        )
        return {f"encoder.{name}": name.replace(".", "_") for name in names}


class Network:
    def __init__(self, encoder: Encoder, shape: NetworkShape, arrays: Arrays) -> None:
        """Raises `LookupError` or `ValueError` if the three do not fit."""
        self.encoder, self.shape, self.arrays = encoder, shape, arrays
        own = {name: array.astype(np.float32) for name, array in arrays.items()}
        self._head = {name.removeprefix("head."): array for name, array in own.items()}
        self._flag_vectors, self._updated = own["reader.flag_vectors"], dict(encoder.weights)
        updated = shape.updated_matrices(encoder)
        if len(updated) != sum(name.startswith("reader.up.") for name in own):
            raise ValueError("other layers were trained")
        for matrix, name in updated.items():
            down, up = own[f"reader.down.{name}"].astype(float), own[f"reader.up.{name}"].astype(float)
            if len(up) != shape.rank:
                raise ValueError(f"the rank is {len(up)}")
            self._updated[f"{matrix}.weight"] = (
                encoder.weights[f"{matrix}.weight"].T + (down @ up).astype(np.float32)
            ).T

    def __reduce__(self) -> tuple[Any, ...]:
        return Network, (self.encoder, self.shape, self.arrays)

    def __call__(self, given: NetworkInput) -> Floats:
        """Two logits for each candidate: that it is a key phrase, and that a reader would accept it as a tag."""
        candidates, head = self._candidates(self._states(given.title, given.windows), given), self._head
        # Candidates attend to each other, which lets `hash table` take the place of `table`.
        for layer, bias in enumerate(head["relation_bias"]):
            name = f"layers.{layer}"
            normal = layer_norm(head, f"{name}.norm1", candidates)
            projected = normal @ head[f"{name}.self_attn.in_proj_weight"].T + head[f"{name}.self_attn.in_proj_bias"]
            query, key, value = np.split(projected, 3, axis=1)
            attended = attention(query, key, value, ATTENTION_HEADS, bias.T[:, given.relations])
            candidates += linear(head, f"{name}.self_attn.out_proj", attended)
            inner = gelu(linear(head, f"{name}.linear1", layer_norm(head, f"{name}.norm2", candidates)))
            candidates += linear(head, f"{name}.linear2", inner)
        return linear(head, "output", layer_norm(head, "norm", candidates))

    def _states(self, title: Window, windows: list[Window]) -> Floats:
        """A vector for each piece of the title, and then of each window."""
        no_flags = np.zeros((1, len(PIECE_FLAGS)), bool)
        found: list[Floats] = []
        for window in windows:
            flags = np.vstack([no_flags, title.flags, no_flags, window.flags, no_flags]).astype(np.float32)
            states = self.encoder.read(title, window, self.shape.frozen_layers) + flags @ self._flag_vectors
            for layer in range(self.shape.frozen_layers, self.encoder.layers):
                states = self.encoder.layer(layer, states, self._updated)
            if not found:
                found.append(states[1 : 1 + len(title.ids)])
            found.append(states[2 + len(title.ids) : -1])
        return np.concatenate(found)

    def _candidates(self, states: Floats, given: NetworkInput) -> Floats:
        head, start, stop = self._head, given.start, given.stop
        sums = np.vstack([np.zeros_like(states[:1]), states.cumsum(axis=0)])
        spans = (sums[stop] - sums[start]) / (stop - start).astype(np.float32)[:, None]
        ends = linear(head, "first", states[start]) + linear(head, "last", states[stop - 1])
        mentions = gelu(ends + linear(head, "mean", spans))

        firsts = np.flatnonzero(np.diff(given.owner, prepend=-1))
        counts = np.bincount(given.owner).astype(np.float32)[:, None]
        phrases, topic = np.add.reduceat(spans, firsts) / counts, states.mean(axis=0)
        nearness = 4 * unit_rows(phrases) @ unit_rows(np.stack([topic, sums[len(given.title.ids)]])).T - 2
        pooled = np.hstack([np.add.reduceat(mentions, firsts) / counts, np.maximum.reduceat(mentions, firsts)])
        candidates = linear(head, "pooled", pooled) + linear(head, "features", np.hstack([given.features, nearness]))
        return candidates + linear(head, "topic", topic) + linear(head, "match", phrases * topic)
