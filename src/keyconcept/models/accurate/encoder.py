"""The public encoder, a BERT that is not shipped: where it is found, and how it is run.

Its layers are written out here because the trained updates go inside them, and because importing `transformers`
takes longer than tagging most inputs. A test holds them to that library's results.
"""

import hashlib
import json
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import safetensors.torch
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from keyconcept.errors import ModelError

FOLDER_VARIABLE = "KEYCONCEPT_ENCODER"
_CONFIG, _TOKENIZER, _WEIGHTS = _FILES = ("config.json", "tokenizer.json", "model.safetensors")
# The matrices of one layer, by their names in the weights.
MATRICES = (
    *(f"attention.self.{part}" for part in ("query", "key", "value")),
    *("attention.output.dense", "intermediate.dense", "output.dense"),
)
# Given a matrix's name, its input and its output, gives the output to use.
Update = Callable[[str, Tensor, Tensor], Tensor]


@dataclass(frozen=True, eq=False)
class Encoder:
    name: str  # on the Hugging Face hub, or a folder
    sha256: str  # of its weights. Updates that were trained on one encoder are noise to any other
    tokenizer: Tokenizer
    config: dict[str, Any]
    weights: dict[str, Tensor]

    @property
    def width(self) -> int:
        return int(self.config["hidden_size"])

    @property
    def layers(self) -> int:
        return int(self.config["num_hidden_layers"])

    def embed(self, ids: Tensor) -> Tensor:
        words, kinds, places = (
            self.weights[f"embeddings.{table}_embeddings.weight"] for table in ("word", "token_type", "position")
        )
        return self._normalize("embeddings.LayerNorm", words[ids] + kinds[0] + places[: len(ids)])

    def layer(self, number: int, states: Tensor, update: Update | None = None) -> Tensor:
        """From a vector for each piece of one window to the next layer's."""
        prefix = f"encoder.layer.{number}"

        def linear(matrix: str, given: Tensor) -> Tensor:
            name = f"{prefix}.{matrix}"
            output = functional.linear(given, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])
            return update(name, given, output) if update else output

        by_head = (1, len(states), self.config["num_attention_heads"], -1)
        query, key, value = (linear(matrix, states).view(by_head).transpose(1, 2) for matrix in MATRICES[:3])
        attended = functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).reshape(states.shape)
        states = states + linear("attention.output.dense", attended)
        states = self._normalize(f"{prefix}.attention.output.LayerNorm", states)
        states = states + linear("output.dense", functional.gelu(linear("intermediate.dense", states)))
        return self._normalize(f"{prefix}.output.LayerNorm", states)

    def _normalize(self, name: str, states: Tensor) -> Tensor:
        weight, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return functional.layer_norm(states, [self.width], weight, bias, self.config["layer_norm_eps"])

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process reads the files itself."""
        return load_encoder, (self.name, self.sha256)


def load_encoder(name: str, sha256: str | None = None) -> Encoder:
    """From the folder that the environment names, if any. Otherwise `name` is a folder, or is fetched once."""
    folder = os.environ.get(FOLDER_VARIABLE) or (name if Path(name).is_absolute() else None)
    files = [Path(folder).expanduser() / file if folder else _fetched(name, file) for file in _FILES]
    encoder = _read(name, *files)
    if sha256 not in (None, encoder.sha256):
        raise ModelError(f"{files[-1]}: not the weights that this model was trained on. {_remedy(name)}")
    return encoder


def _fetched(name: str, file: str) -> Path:
    if isinstance(cached := try_to_load_from_cache(name, file), str):
        return Path(cached)
    if file == _CONFIG:
        print(f"Fetching the encoder {name} from the Hugging Face hub. This is done once.", file=sys.stderr)
    try:
        return Path(hf_hub_download(name, file))
    except Exception as error:  # the client lets the errors of its HTTP library through
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(f"the encoder {name} could not be fetched ({cause}). {_remedy(name)}") from error


@cache
def _read(name: str, config_file: Path, tokenizer_file: Path, weights_file: Path) -> Encoder:
    try:
        config, data = json.loads(config_file.read_bytes()), weights_file.read_bytes()
        tokenizer = Tokenizer.from_str(tokenizer_file.read_text("utf-8"))
        weights = {key: tensor.float() for key, tensor in safetensors.torch.load(data).items()}
    except Exception as error:  # `tokenizers` raises no narrower kind
        raise ModelError(f"{config_file.parent}: cannot be read as an encoder ({error}). {_remedy(name)}") from error
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # so that a text's own `[SEP]` stays text
    return Encoder(name, hashlib.sha256(data).hexdigest(), tokenizer, config, weights)


def _remedy(name: str) -> str:
    return f"Copy {', '.join(_FILES)} of {name} into a folder, and set {FOLDER_VARIABLE} to that folder"
