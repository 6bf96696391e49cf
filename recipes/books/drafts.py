"""Fit the networks that learn from model-labelled drafts: which entries to keep, and which sentences define."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from keyconcept.arrays import Arrays
from keyconcept.corpus.concepts import gather
from keyconcept.corpus.entries.choosing import evidence_of, keeping_features, marked_probabilities
from keyconcept.corpus.entries.reading import Reading
from keyconcept.corpus.entries.terms import Terms, terms_of
from keyconcept.corpus.entries.verdicts import REVISERS
from keyconcept.corpus.identity import concept_key
from keyconcept.models.books.judge import DEFINES
from keyconcept.models.books.weights import joined, part
from keyconcept.models.perceptron import Perceptron
from keyconcept.stages.define import Definer
from recipes.books.entries import excerpt
from recipes.books.labelled import json_lines
from recipes.books.networks import Rows, fit_ensemble
from recipes.judge.sentences import TARGETS, UNKNOWN, Verdicts

_CHAPTER_SECTIONS = 12
# Its chapters, each read alone, together count for this much of a book.
_CHAPTER_WEIGHT = 0.5


@dataclass(frozen=True)
class Draft:
    readings: Sequence[Reading]
    is_kept: Mapping[str, bool]  # by term
    verdicts: Mapping[str, Verdicts]  # by the id of their document

    def terms(self) -> Terms | None:
        findings = (each for reading in self.readings for each in reading.findings.values())
        return terms_of(gather(findings), list(enumerate(self.readings)))

    def chapters(self) -> Iterator["Draft"]:
        for reading in self.readings:
            for first in range(0, len(reading.section_sizes), _CHAPTER_SECTIONS):
                yield replace(self, readings=[excerpt(reading, first, first + _CHAPTER_SECTIONS)])


def read_kept(path: Path) -> dict[str, dict[str, bool]]:
    """By source and term."""
    labels: defaultdict[str, dict[str, bool]] = defaultdict(dict)
    for row in json_lines(path):
        labels[row["source"]][row["term"]] = row["keep"]
    return labels


def keeping_rows(draft: Draft, definer: Definer, networks: Arrays) -> Iterator[tuple[str, Rows]]:
    """With the name of their network, as are those below."""
    terms = draft.terms()
    assert terms
    by_key = {concept_key(term, terms.concepts[0].language): is_kept for term, is_kept in draft.is_kept.items()}
    judged = np.array([number for number, concept in enumerate(terms.concepts) if concept.key in by_key])
    target = np.array([by_key[terms.concepts[number].key] for number in judged], np.float32)
    general = replace(terms, mentions=replace(terms.mentions, cues=None))
    for prefix, its_terms in (("", terms), ("general_", general)):
        evidence = evidence_of(its_terms, definer)
        marked = marked_probabilities(evidence, None if prefix else Perceptron(part(networks, "marked")))
        probabilities = Perceptron(part(networks, f"{prefix}terms"))(evidence.of_terms(marked))
        columns = keeping_features(evidence, marked, probabilities, judged)
        yield f"{prefix}kept", Rows(columns, target, np.ones(len(target)))


def verdict_rows(draft: Draft, definer: Definer, weight: float) -> Iterator[tuple[str, Rows]]:
    if not (terms := draft.terms()):
        return
    mentions, of_documents = terms.mentions, [draft.verdicts.get(it.document.id, {}) for it in terms.readings]
    places = zip(mentions.document.tolist(), mentions.begin.tolist(), mentions.end.tolist(), strict=True)
    verdicts = [of_documents[document].get((begin, end)) for document, begin, end in places]
    if not len(rows := np.flatnonzero([verdict is not None for verdict in verdicts])):
        return
    assert mentions.cues
    columns = evidence_of(terms, definer).of_mentions(rows, mentions.cues)
    targets = np.array([TARGETS[verdicts[row]] for row in rows], np.float32)
    for output, name in REVISERS.items():
        is_known = targets[:, output] != UNKNOWN
        yield name, Rows(columns[is_known], targets[is_known, output], np.full(is_known.sum(), weight))


def fit_on_drafts(drafts: Sequence[Draft], definer: Definer, networks: Arrays, *, steps: int, seed: int) -> Arrays:
    rows = defaultdict(list)
    for draft in drafts:
        of_chapters = (each for it in draft.chapters() for each in verdict_rows(it, definer, _CHAPTER_WEIGHT))
        for name, its in (*keeping_rows(draft, definer, networks), *verdict_rows(draft, definer, 1), *of_chapters):
            rows[name].append(its)
    fitted = {}
    for name, its in rows.items():
        units, its_steps = (32, steps) if name == REVISERS[DEFINES] else (16, steps // 2)
        fitted[name] = fit_ensemble(Rows.join(its), units=units, steps=its_steps, seed=seed)
    return joined(**fitted)
