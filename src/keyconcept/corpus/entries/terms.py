"""The mentions of all the documents in one language, grouped by term and, within a term, by section."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from keyconcept.arrays import Bools, Hashes, Ints, locate, offsets_of
from keyconcept.corpus.concepts import Corpus, CorpusConcept
from keyconcept.corpus.entries.mentions import Mentions
from keyconcept.corpus.entries.names import Person
from keyconcept.corpus.entries.reading import Reading


@dataclass(frozen=True)
class Groups:
    """Runs of rows: group `i` owns the rows from `bounds[i]` to `bounds[i + 1]`."""

    bounds: Ints

    @classmethod
    def of(cls, *keys: np.ndarray) -> "Groups":
        """The runs in which no key changes."""
        changes = np.logical_or.reduce([key[1:] != key[:-1] for key in keys])
        return cls(np.concatenate([[0], np.flatnonzero(changes) + 1, [len(keys[0])]]))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @property
    def first(self) -> Ints:
        return self.bounds[:-1]

    @cached_property
    def sizes(self) -> Ints:
        return np.diff(self.bounds)

    @cached_property
    def owner(self) -> Ints:
        """For each row, its group."""
        return np.repeat(np.arange(len(self)), self.sizes)

    def rows(self, group: int) -> slice:
        return slice(*self.bounds[group : group + 2].tolist())

    def sum(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.first, dtype=np.float32)

    def max(self, values: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(values, self.first)

    def argmax(self, values: np.ndarray) -> Ints:
        """The row of each group's highest value, and of equal ones the first."""
        best = np.flatnonzero(values == self.max(values)[self.owner])
        return best[np.searchsorted(best, self.first)]

    def before(self, flags: Bools) -> Ints:
        """For each row, how many earlier rows of its group have the flag."""
        running = offsets_of(flags)
        return running[:-1] - running[self.first][self.owner]


@dataclass(frozen=True)
class Terms:
    """`mentions` are sorted by term, and then as the documents are read: written ones before captions."""

    mentions: Mentions
    readings: Sequence[Reading]  # in that order
    numbers: Ints  # of their documents in the book
    section_sizes: Ints
    # Every occurrence of a term, sorted by term: the term's number, its document's, a start and an end.
    occurrences: Ints
    concepts: Sequence[CorpusConcept]  # for each term

    @cached_property
    def by_term(self) -> Groups:
        return Groups.of(self.mentions.hash)

    @cached_property
    def by_place(self) -> Groups:
        """A place is a term in one section."""
        return Groups.of(self.mentions.hash, self.mentions.section)

    @cached_property
    def places_by_term(self) -> Groups:
        return Groups.of(self.mentions.hash[self.by_place.first])

    @cached_property
    def hashes(self) -> Hashes:
        return self.mentions.hash[self.by_term.first]

    @cached_property
    def people(self) -> dict[int, Person]:
        """By the number of their term."""
        known = {person.name: person for reading in self.readings for person in reading.people.values()}
        labels = enumerate(concept.written_label for concept in self.concepts)
        return {term: known[label] for term, label in labels if label in known}

    @cached_property
    def is_spoken(self) -> Bools:
        """For each mention."""
        return np.array(list(map(_is_spoken, self.readings)))[self.mentions.document]

    @cached_property
    def occurrence_bounds(self) -> Ints:
        return np.searchsorted(self.occurrences[:, 0], np.arange(len(self.by_term) + 1))

    def stretches(self, term: int) -> Ints:
        """All its occurrences, as `Book.stretches` holds them."""
        return self.occurrences[self.occurrence_bounds[term] : self.occurrence_bounds[term + 1], 1:]


def terms_of(corpus: Corpus, numbered: Sequence[tuple[int, Reading]]) -> Terms | None:
    """From the readings of one language, each with its document's number. None if they mention nothing."""
    numbered = sorted(numbered, key=lambda pair: _is_spoken(pair[1]))
    readings, numbers = [reading for _, reading in numbered], np.array([number for number, _ in numbered])
    common_hashes = _CommonHashes(corpus, readings)
    parts, found, sections, tokens = [], [], 0, 0
    for number, reading in enumerate(readings):
        if mentions := reading.mentions:
            mentions = replace(
                mentions,
                hash=common_hashes(mentions.hash),
                document=np.full(len(mentions), number, np.int32),
                section=mentions.section + sections,
                position=mentions.position - mentions.position[0] + tokens,
            )
            parts.append(mentions)
        found.append(common_hashes(reading.occurrences.hash))
        sections += len(reading.section_sizes)
        tokens = int((mentions.position + mentions.length).max()) if mentions else tokens
    if not any(parts):
        return None
    mentions = Mentions.join(parts)
    mentions = mentions.select(np.argsort(mentions.hash, kind="stable"))
    sizes = np.concatenate([reading.section_sizes for reading in readings])
    in_order = [common_hashes.concepts[its] for its in np.unique(mentions.hash).tolist()]
    return Terms(mentions, readings, numbers, sizes, _occurrences(mentions, readings, numbers, found), in_order)


class _CommonHashes:
    """Gives all the phrases of a concept one hash: that of the phrase that it is named for."""

    def __init__(self, corpus: Corpus, readings: Sequence[Reading]) -> None:
        self.of_concept: dict[CorpusConcept, int] = {}
        self.concepts: dict[int, CorpusConcept] = {}
        for its_hash, finding in (pair for reading in readings for pair in reading.findings.items()):
            concept = self.concepts.setdefault(its_hash, corpus.concept_of(finding))
            if concept not in self.of_concept or finding.key == concept.key:
                self.of_concept[concept] = its_hash
        self._changed = {its: one for its, concept in self.concepts.items() if (one := self.of_concept[concept]) != its}
        self._old, self._new = np.array(sorted(self._changed.items()), np.uint64).reshape(-1, 2).T

    def __call__(self, hashes: Hashes) -> Hashes:
        rows, is_changed = locate(self._old, hashes)
        return np.where(is_changed, self._new[rows], hashes) if self._changed else hashes


def _is_spoken(reading: Reading) -> bool:
    return any(landmark.time is not None for landmark in reading.document.layout.landmarks[:2])


def _occurrences(mentions: Mentions, readings: Sequence[Reading], numbers: Ints, hashes: Sequence[Hashes]) -> Ints:
    by_term = Groups.of(mentions.hash)
    tables = [np.column_stack([by_term.owner, numbers[mentions.document], mentions.begin, mentions.end])]
    known = mentions.hash[by_term.first]
    for number, reading, its_hashes in zip(numbers.tolist(), readings, hashes, strict=True):
        term, is_known = locate(known, its_hashes)
        _, begin, end = reading.occurrences
        tables.append(
            np.column_stack([term[is_known], np.full(is_known.sum(), number), begin[is_known], end[is_known]])
        )
    table = np.concatenate(tables, dtype=np.int32, casting="same_kind")
    table = table[np.lexsort((table[:, 2], table[:, 1], table[:, 0]))]
    overlaps = (table[1:, :2] == table[:-1, :2]).all(axis=1) & (table[1:, 2] < table[:-1, 3])
    return table[np.append(True, ~overlaps)]
