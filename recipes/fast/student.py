"""Teach a narrow tagger to give the outputs of the wide one, which learns better from labels but costs more."""

import random
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from keyconcept import Document
from keyconcept.models.fast.tagger import Tagger
from keyconcept.models.fast.training.network import TaggerNetwork
from keyconcept.text.batch import PADDING, TokenBatch
from keyconcept.training.loop import fit
from recipes.fast.corpora import Corpora

WIDTH = 80
_PIECE_CHARS, _STEP_PIECES = 1500, 16
_PASSES = 2


def narrowed(teacher: Tagger, data: Corpora, seed: int, width: int = WIDTH) -> Tagger:
    torch.manual_seed(seed)
    labelled = (data.terms + data.index_terms + data.for_ranker.get("semeval2010", [])) * 2
    pieces = list(_pieces([example.document for example in data.linked + data.unlinked + data.keywords + labelled]))
    steps = []
    for each in range(_PASSES):
        random.Random(seed + each).shuffle(pieces)
        steps += [pieces[first : first + _STEP_PIECES] for first in range(0, len(pieces), _STEP_PIECES)]
    student = _pruned(teacher, width)

    def loss(documents: list[Document]) -> Tensor:
        batch = TokenBatch(documents)
        reading, is_token = teacher.read(batch), torch.from_numpy(batch.form_id != PADDING)
        wanted = [
            *(reading.tags[:, :, head].T for head in range(len(reading.heads))),
            reading.word_class,
            reading.entity_kind,
        ]
        # Without dropout: there is more text than this network could learn by heart.
        logits = student.eval()(batch.forms, batch.form_id)
        costs = (
            functional.cross_entropy(a, torch.tensor(b), reduction="none") for a, b in zip(logits, wanted, strict=True)
        )
        return sum(costs, torch.zeros(()))[is_token].mean()

    fit(student, steps, loss, rate=3e-3, weight_decay=0.005, label="Narrowing the tagger")
    return student.to_tagger()


def _pieces(documents: Sequence[Document]) -> Iterator[Document]:
    for document in documents:
        text, start = document.text, 0
        while start < len(text):
            end = text.find(". ", start + _PIECE_CHARS) + 1 or len(text)
            yield Document(text[start:end], title="" if start else document.title)
            start = end


def _pruned(teacher: Tagger, width: int) -> TaggerNetwork:
    """Starts from the teacher's channels that the outputs lean on most."""
    weights = {name: array.astype(np.float32) for name, array in teacher.arrays.items()}
    read = np.square(weights["output"]).sum(axis=1) + np.square(weights["layers"]).sum(axis=(0, 1, 3)) / 5
    kept = np.argsort(-read)[:width]
    pruned = {
        "input": weights["input"][:, kept],
        "input_bias": weights["input_bias"][kept],
        "layers": weights["layers"][:, :, kept][..., kept],
        "layer_biases": weights["layer_biases"][:, kept],
        "output": weights["output"][kept],
        "output_bias": weights["output_bias"],
    }
    return TaggerNetwork.from_tagger(Tagger(teacher.table, pruned, teacher.shape))
