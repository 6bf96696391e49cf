"""The soft matching module (section 4.2)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

_WIDTH = 96


class SoftMatcher(nn.Module):
    def __init__(self, vector_width: int, window: int = 3, anchors: Sequence[Sequence[str]] = ()) -> None:
        super().__init__()
        self.window, self.anchors = window, list(anchors)
        self.project = nn.Linear(vector_width + len(anchors), _WIDTH)
        self.lstm = nn.LSTM(_WIDTH, _WIDTH // 2, batch_first=True, bidirectional=True)
        self.attend = nn.Linear(_WIDTH, 1)
        self.diagonal = nn.Parameter(torch.ones(_WIDTH))  # D of equation 3
        contexts = window * (window + 1) // 2
        self.context_weights = nn.Parameter(torch.full((contexts,), 10 / contexts))  # v of equation 4
        self.bias = nn.Parameter(torch.tensor(-5.0))

    def encode(self, table: Tensor, windows: Tensor) -> Tensor:
        """Unit vectors for windows of one size, given as rows of the projected `table`. Repeats are encoded once."""
        key = windows[:, 0]
        for column in windows.T[1:]:
            key = (key * len(table) + column).unique(return_inverse=True)[1]
        distinct, which = key.unique(return_inverse=True)
        unique = windows.new_empty(len(distinct), windows.shape[1]).index_copy(0, which, windows)
        # With plain indexing, threads would add up the gradients in an order that varies from run to run.
        states = self.lstm(functional.embedding(unique, table))[0]
        pooled = (self.attend(states).softmax(dim=1) * states).sum(dim=1)
        return functional.embedding(which, functional.normalize(pooled * self.diagonal))

    def encode_queries(self, vectors: Tensor, queries: list[list[int]]) -> Tensor:
        table = self.project(vectors)
        encoded = table.new_zeros(len(queries), _WIDTH)
        for size in sorted(set(map(len, queries))):
            rows = [row for row, query in enumerate(queries) if len(query) == size]
            encoded[rows] = self.encode(table, torch.tensor([queries[row] for row in rows], device=table.device))
        return encoded

    def forward(self, vectors: Tensor, tokens: Tensor, queries: Tensor) -> Tensor:
        """Equations 3 and 4 as logits, token × query. `tokens` are rows of `vectors`, whose row 0 is padding.

        A weighted sum of cosines is linear in the contexts' unit vectors, so those are summed first.
        """
        table, weights = self.project(vectors), iter(self.context_weights)
        summed = table.new_zeros(len(tokens), _WIDTH)
        for size in range(1, self.window + 1):
            contexts = self.encode(table, functional.pad(tokens, (size - 1, size - 1)).unfold(0, size, 1))
            for shift in range(size):
                summed = summed + next(weights) * contexts[shift : shift + len(tokens)]
        return summed @ queries.T + self.bias
