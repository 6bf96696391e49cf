"""The tagger in torch. `models.fast.tagger` runs the same network in NumPy."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from keyconcept.arrays import Ints
from keyconcept.models.exact import stored_weights
from keyconcept.models.fast.tagger import Tagger, TaggerShape
from keyconcept.models.shapes import SHAPE_WIDTH, shapes
from keyconcept.models.word_table import WordTable
from keyconcept.text.batch import PADDING
from keyconcept.training.loop import dropout

_DROPOUT = 0.1


def encoder_weights(inputs: int, width: int, layers: int) -> dict[str, Tensor]:
    return {
        "input": torch.randn(inputs, width) * 0.5 / inputs**0.5,
        "input_bias": torch.zeros(width),
        "layers": torch.randn(layers, 3, width, width) * 0.5 / (3 * width) ** 0.5,
        "layer_biases": torch.zeros(layers, width),
    }


def encoded(
    embedded: Tensor,
    form_id: Ints,
    weights: nn.ParameterDict,
    dilations: Sequence[int],
    drop: Callable[[Tensor], Tensor],
) -> Tensor:
    """A run of tokens after the residual layers."""
    is_token = torch.from_numpy(form_id != PADDING)[:, None]
    states = embedded * is_token
    for layer, bias, step in zip(weights["layers"], weights["layer_biases"], dilations, strict=True):
        padded = functional.pad(drop(states), (0, 0, step, step))
        context = torch.cat([padded[: -2 * step], padded[step:-step], padded[2 * step :]], dim=1)
        states = (states + torch.addmm(bias, context, layer.flatten(0, 1)).relu()) * is_token
    return states


class TaggerNetwork(nn.Module):
    def __init__(
        self, table: WordTable, width: int = 128, shape: TaggerShape | None = None, *, train_table: bool = False
    ) -> None:
        super().__init__()
        self.table, self.shape = table, shape or TaggerShape()
        layers, outputs = len(self.shape.dilations), sum(self.shape.outputs.values())
        self.meaning = torch.from_numpy(table.rows("meaning"))
        self.syntax = nn.Parameter(torch.from_numpy(table.rows("syntax")), requires_grad=train_table)
        inputs = 2 * self.syntax.shape[1] + self.meaning.shape[1] + SHAPE_WIDTH
        output = {"output": torch.zeros(width, outputs), "output_bias": torch.zeros(outputs)}
        self.weights = nn.ParameterDict(encoder_weights(inputs, width, layers) | output)

    @classmethod
    def from_tagger(cls, tagger: Tagger) -> "TaggerNetwork":
        network = cls(tagger.table, len(tagger.arrays["input_bias"]), tagger.shape)
        network.weights.load_state_dict({name: torch.tensor(array).float() for name, array in tagger.arrays.items()})
        return network.eval()

    def to_tagger(self) -> Tagger:
        table = self.table
        if self.syntax.requires_grad:
            table = WordTable.quantize(table.pieces.names, self.meaning.numpy(), self.syntax.detach().numpy())
        return Tagger(
            table, {name: stored_weights(weight.detach().numpy()) for name, weight in self.weights.items()}, self.shape
        )

    def forward(self, forms: Sequence[str], form_id: Ints) -> tuple[Tensor, ...]:
        """The logits of each output, for a run of tokens."""
        used, row = np.unique(form_id, return_inverse=True)
        embedded = functional.embedding(torch.from_numpy(row), self._embed([forms[form] for form in used]))
        states = encoded(embedded, form_id, self.weights, self.shape.dilations, self._drop)
        logits = torch.addmm(self.weights["output_bias"], self._drop(states), self.weights["output"])
        return tuple(logits.float().split(list(self.shape.outputs.values()), dim=1))

    def _embed(self, forms: list[str]) -> Tensor:
        rows, bounds = map(torch.from_numpy, self.table.pieces.of_forms(forms))
        inputs = [
            functional.embedding_bag(rows, self.syntax, bounds[:-1]),
            functional.embedding(rows[bounds[1:] - 1], self.syntax),
            functional.embedding_bag(rows, self.meaning, bounds[:-1]),
            torch.from_numpy(shapes(forms)),
        ]
        return torch.addmm(self.weights["input_bias"], torch.cat(inputs, dim=1), self.weights["input"])

    def _drop(self, states: Tensor) -> Tensor:
        return dropout(states, _DROPOUT) if self.training else states
