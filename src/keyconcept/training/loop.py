"""The optimisation loop that the small networks share."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, TypeVar

import torch

from keyconcept.progress import track

Batch = TypeVar("Batch")
_WARM_UP = 0.05
_MASKS = 61


def fast_matrix_products(wanted: bool = True) -> AbstractContextManager[Any]:
    """Use bfloat16 where the processor has it: several times faster there, and much slower elsewhere."""
    native = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)()
    return torch.autocast("cpu", dtype=torch.bfloat16, enabled=native and wanted)


def dropout(rows: torch.Tensor, share: float) -> torch.Tensor:
    """Dropout with a few masks repeated down the rows: drawing one for each row costs more than a small layer."""
    masks = torch.nn.functional.dropout(rows.new_ones(_MASKS, *rows.shape[1:]), share)
    return rows * masks[torch.arange(len(rows), device=rows.device) % _MASKS]


def rate_share(progress: float) -> float:
    """A short warm-up, and then a linear fall to zero."""
    return min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))


def fit(
    network: torch.nn.Module,
    batches: Sequence[Batch],
    loss: Callable[[Batch], torch.Tensor],
    *,
    rate: float,
    weight_decay: float,
    label: str,
) -> None:
    parameters = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(parameters, lr=rate, weight_decay=weight_decay, fused=True)
    network.train()
    for step, batch in enumerate(track(batches, label, len(batches))):
        optimizer.param_groups[0]["lr"] = rate * rate_share((step + 0.5) / len(batches))
        optimizer.zero_grad()
        loss(batch).backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimizer.step()
    network.eval()
