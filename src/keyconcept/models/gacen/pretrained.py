"""Words as read by a Hugging Face encoder. It is stored as plain settings and arrays, so it loads offline."""

import json
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError
from torch import Tensor, nn

from keyconcept.errors import ModelError, require
from keyconcept.models.gacen.minibatch import padded

_MOST_PIECES = 500


class PretrainedWords(nn.Module):
    """A word is the mean of its pieces' states."""

    def __init__(self, model: Any, tokenizer: str) -> None:
        super().__init__()
        self.model, self.tokenizer_json = model, tokenizer
        self.width: int = model.config.hidden_size
        # Few pieces occur in a small corpus, and moving those alone would part them from the rest.
        model.get_input_embeddings().requires_grad_(False)
        self._tokenizer = require("tokenizers", extra="train").Tokenizer.from_str(tokenizer)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        sample = self._tokenizer.encode("a")
        first, last = np.flatnonzero(np.array(sample.special_tokens_mask) == 0)[[0, -1]]
        self._opening, self._closing, self._stand_in = sample.ids[:first], sample.ids[last + 1 :], [sample.ids[last]]
        positions = getattr(model.config, "max_position_embeddings", _MOST_PIECES)
        self._room = min(_MOST_PIECES, positions - 4)

    @classmethod
    def download(cls, name: str) -> "PretrainedWords":
        """From the hub, or from a folder."""
        transformers = require("transformers", extra="train")
        try:
            model = transformers.AutoModel.from_pretrained(name, dtype=torch.float32)
            tokenizer = transformers.AutoTokenizer.from_pretrained(name)
            description = tokenizer.backend_tokenizer.to_str()
        except (OSError, ValueError, AttributeError, RuntimeError, SafetensorError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise ModelError(f"{name}: cannot be loaded as a Hugging Face encoder ({cause})") from error
        if model.config.is_encoder_decoder:
            raise ModelError(f"{name}: has a decoder too. Choose an encoder, such as a BERT or a RoBERTa")
        if len(tokenizer) <= len(tokenizer.all_special_ids):
            raise ModelError(f"{name}: has no tokenizer. Save the tokenizer into the same folder")
        return cls(model, description)

    @classmethod
    def blank(cls, settings: dict[str, Any], tokenizer: str) -> "PretrainedWords":
        """With weights still to be loaded."""
        transformers = require("transformers", extra="train")
        config = transformers.AutoConfig.for_model(**settings)
        return cls(transformers.AutoModel.from_config(config, dtype=torch.float32), tokenizer)

    @property
    def settings(self) -> dict[str, Any]:
        return json.loads(self.model.config.to_json_string())

    def forward(self, texts: list[list[str]]) -> Tensor:
        # The space tells tokenizers such as RoBERTa's that a word begins.
        pieces = {
            form: self._tokenizer.encode(" " + form.encode(errors="replace").decode(), add_special_tokens=False).ids
            for form in {form for text in texts for form in text}
        }
        ids, owners = [], []
        for text in texts:
            split = [pieces[form] or self._stand_in for form in text]
            if sum(map(len, split)) > self._room:  # shorten the words, and so keep every one of them
                split = [word[: self._room // len(text)] for word in split]
            ids.append(np.concatenate([self._opening, *split, self._closing]).astype(np.int64))
            inner = np.repeat(np.arange(len(text)) + 1, list(map(len, split)))
            owners.append(np.pad(inner, (len(self._opening), len(self._closing))))
        tokens, owner, mask = (
            torch.from_numpy(padded(rows)).to(self.model.device) for rows in (ids, owners, map(np.ones_like, ids))
        )
        states = self.model(input_ids=tokens, attention_mask=mask).last_hidden_state
        words = torch.arange(1, max(map(len, texts)) + 1, device=owner.device)
        belongs = (owner[:, None, :] == words[:, None]).to(states)
        return belongs @ states / belongs.sum(dim=2, keepdim=True).clamp(min=1)
