"""Pre-train the soft matcher to find spans drawn at random from the training text (equation 5)."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from keyconcept.models.embedding import Embedding, input_rows
from keyconcept.models.gacen.matcher import SoftMatcher
from keyconcept.progress import track
from keyconcept.text.batch import TokenBatch

PATIENCE, MOST_EPOCHS = 20, 100
_STEPS_PER_EPOCH, _PASSAGES, _PASSAGE_TOKENS, _LONGEST_QUERY = 3, 32, 16, 4
_RATE, _WEIGHTS_RATE = 3e-3, 0.1
_LEAST_GAIN = 0.01
# On the queries' vectors, whose entries are about 1 in size. Without it, hardly any near word reaches the threshold.
_NOISE = 0.6

Draw = tuple[Tensor, Tensor, list[list[int]], Tensor]  # vectors, tokens, queries, and token × query labels


def train_matcher(documents: Sequence[TokenBatch], embedding: Embedding, window: int, seed: int) -> SoftMatcher:
    """Until the loss on a fixed draw has not fallen for `PATIENCE` epochs. An epoch is a few fresh draws."""
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    documents = [batch for batch in documents if batch.body_stop[0] > batch.body_start[0]]
    matcher = SoftMatcher(embedding.embed(["a"]).shape[1], window)
    scalars = [matcher.context_weights, matcher.bias]
    layers = [parameter for parameter in matcher.parameters() if all(parameter is not each for each in scalars)]
    optimizer = torch.optim.Adam(layers, _RATE, fused=True)
    optimizer.add_param_group({"params": scalars, "lr": _WEIGHTS_RATE})
    watched, best, best_epoch = _draw(documents, embedding, random), np.inf, 0
    for epoch in track(range(MOST_EPOCHS), "Training the soft matcher"):
        for _ in range(_STEPS_PER_EPOCH):
            optimizer.zero_grad()
            _loss(matcher, _draw(documents, embedding, random)).backward()
            optimizer.step()
        with torch.no_grad():
            if (loss := float(_loss(matcher, watched))) < best * (1 - _LEAST_GAIN):
                best, best_epoch = loss, epoch
        if epoch - best_epoch >= PATIENCE:
            break
    return matcher.eval()


def _draw(documents: Sequence[TokenBatch], embedding: Embedding, random: np.random.Generator) -> Draw:
    """One query from each passage. The other passages are its counter-examples, as other sentences will be in use."""
    rows, tokens, queries = {"": 0}, [], []
    for batch in (documents[index] for index in random.integers(len(documents), size=_PASSAGES)):
        first, last = batch.body_start[0], batch.body_stop[0]
        start = random.integers(first, max(first, last - _PASSAGE_TOKENS) + 1)
        forms = batch.span_forms(start, min(start + _PASSAGE_TOKENS, last))
        passage = [rows.setdefault(form.lower(), len(rows)) for form in forms]
        size = random.integers(1, min(_LONGEST_QUERY, len(passage)) + 1)
        begin = random.integers(len(passage) - size + 1)
        queries.append(passage[begin : begin + size])
        tokens += [*passage, 0]
    run, labels = np.array(tokens), np.zeros((len(tokens), len(queries)), np.float32)
    for column, query in enumerate(queries):
        starts = np.flatnonzero((np.lib.stride_tricks.sliding_window_view(run, len(query)) == query).all(axis=1))
        labels[(starts[:, None] + np.arange(len(query))).ravel(), column] = 1
    vectors = input_rows(embedding, list(rows), spelling=False)
    return torch.from_numpy(vectors), torch.from_numpy(run), queries, torch.from_numpy(labels)


def _loss(matcher: SoftMatcher, draw: Draw) -> Tensor:
    vectors, tokens, queries, labels = draw
    noisy = vectors + _NOISE * torch.randn_like(vectors)
    logits = matcher(vectors, tokens, matcher.encode_queries(noisy, queries))
    return functional.binary_cross_entropy_with_logits(logits, labels)
