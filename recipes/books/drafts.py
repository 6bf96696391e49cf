"""Fit the network that tells which entries an indexer would keep, on model-labelled drafts of indexes."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from keyconcept.arrays import Arrays
from keyconcept.corpus.concepts import gather
from keyconcept.corpus.entries.choosing import evidence_of, keeping_features, marked_probabilities
from keyconcept.corpus.entries.reading import Reading
from keyconcept.corpus.entries.terms import terms_of
from keyconcept.corpus.identity import concept_key
from keyconcept.models.books.weights import joined, part
from keyconcept.models.perceptron import Perceptron
from keyconcept.stages.define import Definer
from recipes.books.networks import Rows, fit_ensemble

Draft = tuple[Sequence[Reading], Mapping[str, bool]]  # a work, and whether each of some terms is to be kept


def read_labels(path: Path) -> dict[str, dict[str, bool]]:
    """By source and term."""
    labels: defaultdict[str, dict[str, bool]] = defaultdict(dict)
    for row in map(json.loads, path.read_text("utf-8").splitlines()):
        labels[row["source"]][row["term"]] = row["keep"]
    return labels


def rows_of(draft: Draft, definer: Definer, networks: Arrays) -> Iterator[tuple[str, Rows]]:
    """For each network that can read the work, with the prefix of its name."""
    readings, labels = draft
    terms = terms_of(gather(each for it in readings for each in it.findings.values()), list(enumerate(readings)))
    assert terms
    by_key = {concept_key(term, terms.concepts[0].language): is_kept for term, is_kept in labels.items()}
    judged = np.array([number for number, concept in enumerate(terms.concepts) if concept.key in by_key])
    target = np.array([by_key[terms.concepts[number].key] for number in judged], np.float32)
    general = replace(terms, mentions=replace(terms.mentions, cues=None))
    for prefix, its_terms in [("", terms)] * bool(terms.mentions.cues) + [("general_", general)]:
        evidence = evidence_of(its_terms, definer)
        marked = marked_probabilities(evidence, None if prefix else Perceptron(part(networks, "marked")))
        probabilities = Perceptron(part(networks, f"{prefix}terms"))(evidence.of_terms(marked))
        yield prefix, Rows(keeping_features(evidence, marked, probabilities, judged), target, np.ones(len(target)))


def fit_keeping(drafts: Sequence[Draft], definer: Definer, networks: Arrays, *, steps: int, seed: int) -> Arrays:
    rows = defaultdict(list)
    for prefix, its_rows in (each for draft in drafts for each in rows_of(draft, definer, networks)):
        rows[f"{prefix}kept"].append(its_rows)
    return joined(
        **{name: fit_ensemble(Rows.join(its), units=16, steps=steps, seed=seed) for name, its in rows.items()}
    )
