"""The public encoder, a BERT that is not shipped. A test holds its layers to the results of `transformers`."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import safetensors.numpy
from tokenizers import Tokenizer

from keyconcept.arrays import Arrays, Floats, Ints
from keyconcept.errors import ModelError
from keyconcept.models.accurate import encoder_files
from keyconcept.models.accurate.encoder_files import CONFIG, TOKENIZER, WEIGHTS
from keyconcept.models.accurate.layers import attention, gelu, layer_norm, linear
from keyconcept.models.accurate.pieces import Window

# The matrices of one layer, by their names in the weights.
MATRICES = (
    *(f"attention.self.{part}" for part in ("query", "key", "value")),
    *("attention.output.dense", "intermediate.dense", "output.dense"),
)


@dataclass(frozen=True, eq=False)
class Encoder:
    name: str  # on the Hugging Face hub, or a folder
    checksums: dict[str, str]  # of its files
    tokenizer: Tokenizer
    config: dict[str, Any]
    weights: Arrays

    @property
    def width(self) -> int:
        return int(self.config["hidden_size"])

    @property
    def layers(self) -> int:
        return int(self.config["num_hidden_layers"])

    @property
    def settings(self) -> dict[str, Any]:
        """The arguments of `load_encoder` that give it again."""
        others = {file: self.checksums[file] for file in (CONFIG, TOKENIZER)}
        return {"name": self.name, "sha256": self.checksums[WEIGHTS], "other_files": others}

    def read(self, title: Window, window: Window, layers: int) -> Floats:
        """The states after so many layers, of the window read after the title, with marks around each."""
        opening, closing = ([self.tokenizer.token_to_id(mark)] for mark in ("[CLS]", "[SEP]"))
        states = self.embed(np.concatenate([opening, title.ids, closing, window.ids, closing]))
        for layer in range(layers):
            states = self.layer(layer, states, self.weights)
        return states

    def embed(self, ids: Ints) -> Floats:
        words, kinds, places = (
            self.weights[f"embeddings.{table}_embeddings.weight"] for table in ("word", "token_type", "position")
        )
        return self._normalize("embeddings.LayerNorm", words[ids] + kinds[0] + places[: len(ids)])

    def layer(self, number: int, states: Floats, weights: Arrays) -> Floats:
        """From a vector for each piece of one window to the next layer's. `weights` are its own, or updated ones."""
        prefix = f"encoder.layer.{number}"
        query, key, value = (linear(weights, f"{prefix}.{matrix}", states) for matrix in MATRICES[:3])
        attended = attention(query, key, value, self.config["num_attention_heads"])
        states = states + linear(weights, f"{prefix}.attention.output.dense", attended)
        states = self._normalize(f"{prefix}.attention.output.LayerNorm", states)
        states += linear(
            weights, f"{prefix}.output.dense", gelu(linear(weights, f"{prefix}.intermediate.dense", states))
        )
        return self._normalize(f"{prefix}.output.LayerNorm", states)

    def _normalize(self, name: str, states: Floats) -> Floats:
        return layer_norm(self.weights, name, states, self.config["layer_norm_eps"])

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process reads the files itself."""
        return load_encoder, tuple(self.settings.values())


def load_encoder(name: str, sha256: str | None = None, other_files: Mapping[str, str] | None = None) -> Encoder:
    """`sha256` is the checksum that its weights must have, and `other_files` has those of the rest."""
    expected = {**(other_files or {}), **({WEIGHTS: sha256} if sha256 else {})}
    return _loaded(name, encoder_files.local_folder(name), tuple(expected.items()))


@cache
def _loaded(name: str, folder: str | None, expected: tuple[tuple[str, str], ...]) -> Encoder:
    files = encoder_files.read_files(name, folder, dict(expected))
    try:
        config, tokenizer = json.loads(files[CONFIG]), Tokenizer.from_str(files[TOKENIZER].decode())
        weights = {key: it.astype(np.float32, copy=False) for key, it in safetensors.numpy.load(files[WEIGHTS]).items()}
    except Exception as error:  # `tokenizers` raises no narrower kind
        remedy = encoder_files.remedy(name)
        raise ModelError(f"{folder or name}: cannot be read as an encoder ({error}). {remedy}") from error
    # Products are faster with the matrices laid out by column.
    weights |= {key: np.asfortranarray(it) for key, it in weights.items() if key.startswith("encoder.")}
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # so that a text's own `[SEP]` stays text
    known = dict(expected)
    checksums = {file: known.get(file) or encoder_files.checksum(data) for file, data in files.items()}
    return Encoder(name, checksums, tokenizer, config, weights)
