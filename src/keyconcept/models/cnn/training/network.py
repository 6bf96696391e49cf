"""The network of section 3.1 in torch. `models.cnn.classifier` runs the same network in NumPy."""

from functools import reduce

import torch
from torch import Tensor, nn
from torch.nn import functional

from keyconcept.arrays import Arrays
from keyconcept.models.cnn.architecture import NGRAM_WORDS, POOL, Architecture
from keyconcept.models.exact import stored_weights
from keyconcept.training.loop import dropout

# Two ReLU units can both die, and cut their branch off for good. They start well inside their active range.
_REDUCTION_BIAS, _REDUCTION_GAIN = 1.0, 0.5


class NgramNetwork(nn.Module):
    def __init__(self, architecture: Architecture, width: int, dropout_share: float = 0.0) -> None:
        super().__init__()
        self.architecture = architecture
        self.dropout_share = dropout_share
        self.weights = nn.ParameterDict()
        for path, sizes in architecture.paths.items():
            count = architecture.vertical_filters if path == "v" else architecture.horizontal_filters
            for size in sizes:
                rows, columns = (size, width) if path == "v" else (NGRAM_WORDS, size)
                positions = (NGRAM_WORDS if path == "v" else width) - size + 1
                self.weights[f"{path}{size}_filter"] = torch.randn(rows, columns, count) * 0.5 / (rows * columns) ** 0.5
                self.weights[f"{path}{size}_filter_bias"] = torch.full((count,), 1 / count)
                self._add_dense(f"{path}{size}", -(-positions // POOL) * count, architecture.reduction)
            self._add_dense(path, len(sizes) * architecture.reduction, architecture.reduction)
        self._add_dense("output", len(architecture.paths) * architecture.reduction, 2)

    def _add_dense(self, name: str, inputs: int, units: int) -> None:
        weights = torch.randn(inputs, units)
        weights = (weights - weights.mean(dim=0)) * _REDUCTION_GAIN / inputs**0.5
        self.weights[f"{name}_dense"] = weights
        self.weights[f"{name}_dense_bias"] = torch.full((units,), _REDUCTION_BIAS * 2 / units)

    def forward(self, matrices: Tensor) -> Tensor:
        """Two logits for each input matrix (n-gram × word × dimension)."""
        joined = []
        for path, sizes in self.architecture.paths.items():
            outputs = self._vertical(matrices, sizes) if path == "v" else self._horizontal(matrices, sizes)
            reduced = []
            for size, output in zip(sizes, outputs, strict=True):
                pooled = (_max_pool(output) + self.weights[f"{path}{size}_filter_bias"]).relu()
                pooled = dropout(pooled, self.dropout_share) if self.training else pooled
                reduced.append(self._dense(f"{path}{size}", pooled.flatten(1)).relu())
            joined.append(self._dense(path, torch.cat(reduced, dim=1)).relu())
        return self._dense("output", torch.cat(joined, dim=1)).float()

    def _vertical(self, matrices: Tensor, heights: tuple[int, ...]) -> list[Tensor]:
        """Figure 3. Each output is n-gram × position × filter."""
        words = matrices.flatten(0, 1)
        rows = words.norm(dim=1).nonzero()[:, 0]  # most of a matrix is padding
        filters = torch.cat([self.weights[f"v{height}_filter"] for height in heights])
        products = words[rows] @ filters.transpose(0, 1).flatten(1)
        products = products.new_zeros(len(words), products.shape[1]).index_copy(0, rows, products)
        by_row = iter(products.view(len(matrices), NGRAM_WORDS, len(filters), -1).unbind(dim=2))
        return [
            reduce(torch.add, (next(by_row).narrow(1, row, NGRAM_WORDS - height + 1) for row in range(height)))
            for height in heights
        ]

    def _horizontal(self, matrices: Tensor, sizes: tuple[int, ...]) -> list[Tensor]:
        """Figure 4. Sliding a wide filter is a product of spectra, which costs far less."""
        width = matrices.shape[2]
        spectra = torch.fft.rfft(matrices).permute(2, 0, 1).contiguous()
        filters = [torch.fft.rfft(self.weights[f"h{size}_filter"], n=width, dim=1) for size in sizes]
        products = spectra @ torch.cat(filters, dim=2).conj().transpose(0, 1).contiguous()
        slid = torch.fft.irfft(products.permute(1, 2, 0).contiguous(), n=width).chunk(len(sizes), dim=1)
        return [each[:, :, : width - size + 1].transpose(1, 2) for each, size in zip(slid, sizes, strict=True)]

    def _dense(self, name: str, inputs: Tensor) -> Tensor:
        return torch.addmm(self.weights[f"{name}_dense_bias"], inputs, self.weights[f"{name}_dense"])

    def penalty(self, l1: float, l2: float) -> Tensor | float:
        if not l1 and not l2:
            return 0.0
        weights = torch.cat([weight.flatten() for name, weight in self.weights.items() if not name.endswith("bias")])
        return l1 * weights.abs().sum() + l2 * weights.square().sum()

    def arrays(self) -> Arrays:
        return {name: stored_weights(weight.detach().cpu().numpy()) for name, weight in self.weights.items()}


def _max_pool(outputs: Tensor) -> Tensor:
    return functional.max_pool1d(outputs.transpose(1, 2), POOL, ceil_mode=True).transpose(1, 2)
