"""Run a model over a labelled corpus and count what it gets right."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Set
from itertools import tee

from keyconcept.errors import InputError
from keyconcept.evaluation.metrics import Counts, ranked_counts, set_counts, span_counts
from keyconcept.extractor import Extractor
from keyconcept.models.model import Model
from keyconcept.readers.examples import Example


def evaluate(
    model: Model, examples: Iterable[Example], *, k: int = 10, seen: Set[str] | None = None
) -> dict[str, Counts]:
    """Counts by measure. `seen` holds the stems of the training concepts."""
    gold, *copies = tee(examples, 3)
    results = (
        Extractor(model, top_n=top_n).extract_many(example.document for example in copy)
        for top_n, copy in zip((k, None), copies, strict=True)
    )
    totals: defaultdict[str, Counts] = defaultdict(Counts)
    unlabelled = []
    for example, best, accepted in zip(gold, *results, strict=True):
        if example.phrases is None and example.spans is None:
            unlabelled.append(example.where)
            continue
        totals[f"top {k}"] += ranked_counts((concept.text for concept in best), example, k)
        totals["set"] += set_counts(accepted, example)
        if example.spans is not None:
            totals["spans"] += span_counts(accepted, example)
        if seen is not None:
            totals["unseen"] += set_counts(accepted, example, seen)
    if unlabelled and not totals:
        raise InputError(f'{unlabelled[0]}: no labels. Give "keyphrases", "concepts", "tags" or "spans"')
    if unlabelled:
        warnings.warn(
            f"{len(unlabelled)} documents have no labels and are left out, first {unlabelled[0]}", stacklevel=1
        )
    return dict(totals)
