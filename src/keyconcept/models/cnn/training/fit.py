"""Train and validate the network (sections 4 and 5.1)."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from keyconcept.arrays import Bools, Floats
from keyconcept.evaluation.metrics import Counts
from keyconcept.models.cnn.training.network import NgramNetwork
from keyconcept.models.cnn.training.samples import Samples
from keyconcept.models.cnn.training.settings import Settings
from keyconcept.models.cnn.training.shards import Shards
from keyconcept.progress import track
from keyconcept.training.loop import fast_matrix_products
from keyconcept.training.workspace import replacing

_PREDICTION_BATCH = 1024
# Below this many filters the products are too small for bfloat16 to pay.
_WIDE = 32


def word_table(vectors: Floats) -> Tensor:
    """The input row of each word of the vocabulary, on the GPU if there is one. Training runs where this lies."""
    return torch.from_numpy(vectors).to("cuda" if torch.cuda.is_available() else "cpu")


def fit(
    settings: Settings,
    table: Tensor,
    shards: Shards,
    *,
    checkpoint: Path | None = None,
    after_shard: Callable[[NgramNetwork], None] | None = None,
) -> NgramNetwork:
    """Adam on cross-entropy, the rate falling to zero. Resuming from `checkpoint` gives the same network."""
    torch.manual_seed(settings.seed)
    network = NgramNetwork(settings.architecture, table.shape[1], settings.dropout).to(table.device)
    optimizer = torch.optim.Adam(network.parameters(), fused=True)
    done, parts = 0, len(shards.files)
    if checkpoint and checkpoint.exists():
        state = torch.load(checkpoint, map_location="cpu", weights_only=True)
        network.load_state_dict(state["network"])
        optimizer.load_state_dict(state["optimizer"])
        done = state["done"]

    total = settings.epochs * parts
    for turn in track(range(done, total), "Training the network", total - done):
        # Every epoch takes the shards, and the samples in each, in a new order.
        order = np.random.default_rng([settings.seed, turn // parts]).permutation(parts)
        random = np.random.default_rng([settings.seed, turn, 1])
        torch.manual_seed(random.integers(2**32))
        samples = shards.load(order[turn % parts])
        samples = samples[random.permutation(len(samples))]
        network.train()
        for step, (matrices, labels) in enumerate(_batches(samples, table, settings.batch_size)):
            share = (turn + step * settings.batch_size / len(samples)) / total
            optimizer.param_groups[0]["lr"] = settings.rate * (1 - share)
            with fast_matrix_products(settings.architecture.vertical_filters >= _WIDE):
                logits = network(matrices)
            optimizer.zero_grad()
            (functional.cross_entropy(logits, labels) + network.penalty(settings.l1, settings.l2)).backward()
            optimizer.step()
        if checkpoint:
            with replacing(checkpoint) as scratch:
                torch.save(
                    {"network": network.state_dict(), "optimizer": optimizer.state_dict(), "done": turn + 1}, scratch
                )
        if after_shard:
            after_shard(network)
    return network.eval()


def _batches(samples: Samples, table: Tensor, size: int) -> Iterator[tuple[Tensor, Tensor]]:
    words, labels = (
        torch.tensor(samples[name].astype(np.int64), device=table.device) for name in ("words", "is_title")
    )
    for begin in range(0, len(samples), size):
        yield functional.embedding(words[begin : begin + size], table), labels[begin : begin + size]


@torch.no_grad()
def predict(network: NgramNetwork, table: Tensor, samples: Samples) -> Floats:
    network.eval()
    logits = (network(matrices) for matrices, _ in _batches(samples, table, _PREDICTION_BATCH))
    return np.concatenate([np.zeros(0), *(part.softmax(dim=1)[:, 1].cpu().numpy() for part in logits)])


def confusion(accepted: Bools, samples: Samples) -> Counts:
    return Counts(int((accepted & samples["is_title"]).sum()), int(accepted.sum()), int(samples["is_title"].sum()))


def measure(network: NgramNetwork, table: Tensor, shards: Shards) -> Counts:
    return sum((confusion(predict(network, table, samples) >= 0.5, samples) for samples in shards), Counts())


def validate(
    settings: Settings, table: Tensor, shards: Shards, fold: int, folds: int, checkpoint: Path | None = None
) -> Counts:
    """One run of k-fold validation."""
    training, validation = shards.split(fold, folds)
    return measure(fit(settings, table, training, checkpoint=checkpoint), table, validation)
