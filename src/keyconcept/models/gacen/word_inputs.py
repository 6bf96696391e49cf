"""Words as static vectors, for the BiLSTM."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from keyconcept.models.embedding import Embedding, input_rows
from keyconcept.models.gacen.minibatch import padded


class StaticWords(nn.Module):
    """The vectors stay as they are. Training moves the `tuned` words by learning an offset for each."""

    def __init__(self, embedding: Embedding, tuned: Sequence[str] = ()) -> None:
        super().__init__()
        self.embedding, self.tuned = embedding, list(tuned)
        self.width = embedding.embed(["a"]).shape[1]
        self._tuned_rows = {word: row for row, word in enumerate(tuned, 1)}
        zeros = torch.zeros(len(tuned) + 1, self.width)
        self.offsets = nn.Embedding.from_pretrained(zeros, freeze=not tuned, padding_idx=0, sparse=True)

    def forward(self, texts: list[list[str]]) -> Tensor:
        rows = {"": 0}
        tokens = padded(np.array([rows.setdefault(form, len(rows)) for form in text]) for text in texts)
        device = self.offsets.weight.device
        vectors = torch.from_numpy(input_rows(self.embedding, list(rows), spelling=False)).to(device)
        if self.tuned:
            tuned = [self._tuned_rows.get(form.lower(), 0) for form in rows]
            vectors = vectors + self.offsets(torch.tensor(tuned, device=device))
        return nn.functional.embedding(torch.from_numpy(tokens).to(device), vectors)
