"""The judge in torch. `models.books.judge` runs the same network in NumPy."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from keyconcept.arrays import Arrays, Floats, Ints, expand, offsets_of
from keyconcept.models.books.judge import DILATIONS, OUTPUTS, Judge, Sentences, fixed_inputs
from keyconcept.models.exact import stored_weights
from keyconcept.models.fast.training.network import encoded, encoder_weights
from keyconcept.models.word_table import WordTable
from keyconcept.text.batch import GAP
from keyconcept.training.loop import dropout, fit
from recipes.judge.sentences import UNKNOWN, Window

_WIDTH, _UNITS, _OWN_WORDS, _OWN_WIDTH = 64, 96, 2500, 24
_SENTENCES_A_STEP = 64
_OUTPUT_WEIGHTS = torch.tensor([0.5, 1, 0.5, 0.5])
# The head takes its inputs as they are, but for this scale, which keeps them within a perceptron's range.
_STATE_SCALE = 2


def masked_loss(logits: Tensor, targets: Tensor) -> Tensor:
    losses = functional.binary_cross_entropy_with_logits(logits, targets.clamp(min=0), reduction="none")
    return (losses * (targets != UNKNOWN) * _OUTPUT_WEIGHTS).sum() / len(logits)


def laid_out(windows: Sequence[Window]) -> tuple[list[str], Ints, Sentences]:
    """As one run of tokens, with padding between the windows."""
    runs = [[*[""] * GAP, *window.forms] for window in windows]
    numbers = {form: number for number, form in enumerate(dict.fromkeys(chain([""], *runs)))}
    form_id = np.fromiter(map(numbers.__getitem__, chain(*runs, [""] * GAP)), np.int64)
    begins = offsets_of(np.array(list(map(len, runs))))[:-1] + GAP
    return list(numbers), form_id, Sentences(*(np.array([window.places for window in windows]) + begins[:, None]).T)


def fit_student(table: WordTable, windows: Sequence[Window], targets: Floats, shares: Floats, steps: int) -> Arrays:
    """`shares` are of the draws."""
    torch.manual_seed(0)
    forms, form_id, sentences = laid_out(windows)
    lower = [form.lower() for form in forms]
    words = [word for word, _ in Counter(lower[form] for form in form_id[::3] if form).most_common(_OWN_WORDS)]
    rows = {word: row for row, word in enumerate(words, 1)}
    own_row, fixed = torch.tensor([rows.get(word, 0) for word in lower]), torch.from_numpy(fixed_inputs(table, forms))
    weights = nn.ParameterDict(encoder_weights(fixed.shape[1] + _OWN_WIDTH, _WIDTH, len(DILATIONS)))
    own = nn.Embedding.from_pretrained(0.1 * torch.randn(len(words) + 1, _OWN_WIDTH), freeze=False)
    columns = _WIDTH * (len(sentences.single_tokens) + len(sentences.pooled_ranges)) + sentences.lengths.shape[1]
    hidden, output = nn.Linear(columns, _UNITS), nn.Linear(_UNITS, len(OUTPUTS))
    begins = np.append(0, sentences.sequel[:-1])

    def loss(drawn: Ints) -> Tensor:
        first, last = begins[drawn], sentences.sequel[drawn] + 1
        ids, shift = form_id[expand(first, last)], offsets_of(last - first)[:-1] - first
        used, row = np.unique(ids, return_inverse=True)
        inputs = torch.cat([dropout(fixed[used], 0.1), own(own_row[used] * (torch.rand(len(used)) > 0.1))], dim=1)
        embedded = functional.embedding(torch.from_numpy(row), inputs @ weights["input"] + weights["input_bias"])
        states = encoded(embedded, ids, weights, DILATIONS, lambda states: dropout(states, 0.1))
        some = Sentences(*(column[drawn] + shift for column in sentences))
        parts = [*(states[at] for at in some.single_tokens), *(_pooled(states, *span) for span in some.pooled_ranges)]
        given = torch.cat([*parts, torch.from_numpy(some.lengths)], dim=1) / _STATE_SCALE
        logits = output(dropout(hidden(dropout(given.clamp(-8, 8), 0.1)).relu(), 0.1))
        return masked_loss(logits, torch.from_numpy(targets[drawn]))

    draws = np.random.default_rng(0).choice(len(windows), (steps, _SENTENCES_A_STEP), p=shares / shares.sum())
    fit(nn.ModuleList([weights, own, hidden, output]), list(draws), loss, rate=4e-3, weight_decay=0.1, label="Judge")
    layers = {
        "hidden": hidden.weight.T,
        "hidden_bias": hidden.bias,
        "output": output.weight.T,
        "output_bias": output.bias,
    }
    encoder, head = (
        {name: stored_weights(it.detach().numpy()) for name, it in part.items()} for part in (weights, layers)
    )
    scaling = {"mean": np.zeros(columns, np.float16), "deviation": np.full(columns, _STATE_SCALE, np.float16)}
    return Judge.stored(words, own.weight.detach().numpy(), encoder, head | scaling)


def _pooled(states: Tensor, start: Ints, stop: Ints) -> Tensor:
    tokens, bounds = torch.from_numpy(expand(start, stop)), torch.from_numpy(offsets_of(stop - start)[:-1])
    return functional.embedding_bag(tokens, states, bounds, mode="max")
