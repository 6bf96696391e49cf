"""The six corpora, and everything about each that all its runs share."""

import os
import pickle
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.gacen.books import read_books
from benchmarks.gacen.synonyms import pairs
from benchmarks.vectors import vector_file
from keyconcept.models import catalog, embedding
from keyconcept.models.gacen.clue_finder import ClueFinder
from keyconcept.models.gacen.guide import Guide
from keyconcept.models.gacen.training import clues
from keyconcept.models.gacen.training.dev import DevSet
from keyconcept.models.gacen.training.fit import TrainingExample, training_examples
from keyconcept.models.gacen.training.guidance import fit_guide
from keyconcept.models.gacen.training.marks import MarkedDocument
from keyconcept.models.gacen.training.settings import Guidance
from keyconcept.readers.examples import Example, read_examples
from keyconcept.text.clues.paraphrases import english_paraphrases
from keyconcept.training.checks import check_labels
from keyconcept.training.labels import in_batches
from keyconcept.training.vectors import load_vectors

# Each corpus's list of clue words, and its number of topics by section 5.3.
CORPORA = {
    "ecoen": ("lectures", 50),
    "acm": ("papers", 100),
    "maths": ("textbooks", 50),
    "textbooks": ("textbooks", 50),
    "books": ("textbooks", 50),
    "scienceie": ("papers", 50),
}
# The hints come from `fast`, so every system reads its tokens.
LANGUAGE = catalog.load("fast").language
_ABSTRACTS = 20_000
_PARTS = ("train", "dev", "test")


@dataclass(frozen=True)
class Prepared:
    """A corpus as one guide sees it."""

    guide: Guide
    training_set: list[TrainingExample]
    dev: DevSet
    test: DevSet


@dataclass(frozen=True)
class Corpus:
    name: str
    data: Path
    work: Path
    vectors: str
    acm_share: float  # of each of its three parts

    @cached_property
    def parts(self) -> tuple[list[Example], list[Example], list[Example]]:
        """Training, dev and test."""
        if self.name == "acm":
            return self._kept("parts", self._project_keywords)
        if self.name == "books":
            return tuple(read_books(self.data / "books" / part) for part in _PARTS)
        folder = self.data / "spans" / self.name
        return tuple(list(read_examples(folder / f"{part}.jsonl.gz")) for part in _PARTS)

    def _project_keywords(self) -> tuple[list[Example], ...]:
        abstracts = Random(0).sample(list(read_examples(self.data / "keyphrases/acm/train.jsonl.gz")), _ABSTRACTS)
        pooled = sorted(
            {phrase for example in abstracts for phrase in example.gold_phrases if LANGUAGE.phrase_forms(phrase)}
        )
        parts = []
        for start, share in ((0, 0.7), (0.7, 0.1), (0.8, 0.2)):
            part = abstracts[round(start * _ABSTRACTS) :][: round(share * self.acm_share * _ABSTRACTS)]
            projected = check_labels([Example(example.document) for example in part], pooled, LANGUAGE).examples
            parts.append([MarkedDocument.of(example, LANGUAGE).example for example in projected])
        return tuple(parts)

    @cached_property
    def training(self) -> list[MarkedDocument]:
        return [MarkedDocument.of(example, LANGUAGE) for example in self.parts[0]]

    @cached_property
    def wide_vectors(self) -> embedding.Embedding:
        def load() -> embedding.Embedding:
            forms = {form: 1 for part in self.parts for batch, _ in in_batches(part, LANGUAGE) for form in batch.forms}
            paraphrases = english_paraphrases()
            phrases = chain(self.clues, *paraphrases.groups, paraphrases.decoys, (pair.sentence for pair in pairs()))
            forms |= {form: 1 for phrase in phrases for form in LANGUAGE.phrase_forms(phrase)}
            return load_vectors(vector_file(self.vectors, forms, self.work / f"{self.name}-vectors.bin"), forms)

        return self._kept("vectors", load)

    @property
    def clues(self) -> list[str]:
        return clues.read_clues(CORPORA[self.name][0])

    def published_guide(self, training: list[MarkedDocument]) -> Guide:
        wanted = Guidance(CORPORA[self.name][1], hints=False)
        return self._kept(
            f"guide-{len(training)}", lambda: fit_guide(training, self.clues, self.wide_vectors, wanted, seed=0)
        )

    def prepared(self, guidance: str, data_share: float = 1.0, clue_share: float = 1.0) -> Prepared:
        """`guidance` is `none`, `soft`, `exact` or `hints`."""

        def prepare() -> Prepared:
            training = _share(self.training, data_share)
            guide = self._guide(guidance, training, clue_share)
            dev_sets = [DevSet(part, training) for part in self.parts[1:]]
            for dev_set in dev_sets:
                dev_set.prepare(guide)
            return Prepared(guide, training_examples(guide, training), *dev_sets)

        return self._kept(f"{guidance}-{data_share}-{clue_share}", prepare)

    def _guide(self, guidance: str, training: list[MarkedDocument], clue_share: float) -> Guide:
        if guidance == "none":
            return Guide(LANGUAGE, ClueFinder([], LANGUAGE, self.wide_vectors, None))
        if guidance == "hints":
            both = list(dict.fromkeys([*clues.mine_clues(training), *self.clues]))
            return fit_guide(training, both, embedding.bundled(), Guidance(CORPORA[self.name][1]), seed=0)
        guide = self.published_guide(training)
        listed = _share(self.clues, clue_share)
        matcher = None if guidance == "exact" else guide.finder.matcher
        return replace(guide, finder=replace(guide.finder, clues=listed, matcher=matcher))

    def _kept(self, name: str, compute: Callable[[], Any]) -> Any:
        file = self.work / f"{self.name}-{name}.pickle"
        if not file.exists():
            scratch = file.with_suffix(f".{os.getpid()}")  # another process may be making the same file
            scratch.write_bytes(pickle.dumps(compute()))
            scratch.replace(file)
        return pickle.loads(file.read_bytes())


def _share(items: list, share: float) -> list:
    """A smaller share lies inside every larger one."""
    order = Random(0).sample(range(len(items)), len(items))
    return [items[row] for row in sorted(order[: round(share * len(items))])]
