"""Fit the networks that choose a book's entries, places and definitions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from keyconcept.arrays import Arrays, Bools, Floats
from keyconcept.corpus.concepts import gather
from keyconcept.corpus.entries.choosing import evidence_of, marked_probabilities, weighed_rows
from keyconcept.corpus.entries.evidence import Evidence
from keyconcept.corpus.entries.mentions import Mentions
from keyconcept.corpus.entries.reading import Occurrences, Reading, read_documents
from keyconcept.corpus.entries.terms import terms_of
from keyconcept.extractor import Extractor, map_batches
from keyconcept.models.books.cues import WAS_READ
from keyconcept.models.books.definer import LearnedDefiner
from keyconcept.models.books.prose import Style
from keyconcept.models.books.weights import joined
from keyconcept.models.model import Model
from keyconcept.models.perceptron import Perceptron
from recipes.books.labelled import Key, LabelledBook, key_of, without_emphasis
from recipes.books.networks import Rows, fit_ensemble, fit_perceptron

# Besides whole books, the networks see runs of this many sections, as in a chapter or an article.
_EXCERPT_SECTIONS = (2, 4, 8, 16, 32)
# In a book that uses bold for stress, this share of the unpromising phrases have it.
_STRESSED_SHARE = 0.15
_KEPT_NEGATIVES = 0.3


@dataclass(frozen=True)
class ReadBook:
    book: LabelledBook
    reading: Reading
    plain: Reading  # without its bold and italics
    definer: LearnedDefiner

    @cached_property
    def mentions(self) -> Mentions:
        assert self.reading.mentions
        return self.reading.mentions

    def is_marked(self, mentions: Mentions) -> Bools:
        """Whether the author marked each mention, give or take an article or a sign at its ends."""
        ranges = np.array(sorted(each for ranges in self.book.marked.values() for each in ranges)).reshape(-1, 2)
        holder = np.searchsorted(ranges[:, 0], mentions.end, "left") - 1
        is_marked = np.zeros(len(mentions), bool)
        for row in np.flatnonzero(np.append(ranges[:, 1], 0)[holder] > mentions.begin).tolist():
            text, (start, end) = self.book.document.text, ranges[holder[row]]
            is_marked[row] = key_of(text[start:end]) == key_of(text[mentions.begin[row] : mentions.end[row]])
        return is_marked

    @cached_property
    def _keys(self) -> dict[str, Key]:
        return {}

    def key(self, begin: int, end: int) -> Key:
        if (written := self.book.document.text[begin:end]) not in self._keys:
            self._keys[written] = key_of(written)
        return self._keys[written]


def read_book(book: LabelledBook, model: Model, definer: LearnedDefiner) -> ReadBook:
    documents = [book.document, without_emphasis(book.document)]
    reading, plain = map_batches(Extractor(replace(model, definer=definer)), documents, read_documents)
    return ReadBook(book, reading, plain, definer)


def with_stress(read: ReadBook, random: np.random.Generator) -> Mentions:
    """Its terms are plain, and bold falls at random."""
    mentions = read.mentions
    assert mentions.cues
    # Only a mention whose sentence was read closely can be given a style, so the least promising of those are taken.
    is_stressed = (random.random(len(mentions)) < _STRESSED_SHARE) & (mentions.cues.sentence[:, WAS_READ] > 0)
    is_stressed &= mentions.cues.context[:, 0] < 0.1
    style = np.where(read.is_marked(mentions), Style.NONE, mentions.style)
    style = np.where(is_stressed, Style.BOLD, style)
    restyled = replace(mentions, style=style, is_emphasised=np.isin(style, (Style.ITALIC, Style.BOLD)))
    return restyled.select(mentions.is_proposed | (style != Style.NONE))


def excerpt(reading: Reading, first: int, last: int) -> Reading:
    """The sections from `first` up to `last`."""
    assert reading.mentions
    mentions = reading.mentions.select((reading.mentions.section >= first) & (reading.mentions.section < last))
    if not len(mentions):
        return replace(reading, mentions=None)
    begin = reading.occurrences.begin
    is_inside = (begin >= mentions.begin.min()) & (begin < mentions.end.max())
    return replace(
        reading,
        mentions=replace(mentions, section=mentions.section - first),
        occurrences=Occurrences(*(column[is_inside] for column in reading.occurrences)),
        section_sizes=reading.section_sizes[first:last],
    )


@dataclass(frozen=True)
class Version:
    """A book, or a part of it, in some style of emphasis, with what its author chose there."""

    read: ReadBook
    evidence: Evidence
    weight: float

    @cached_property
    def cited(self) -> list[set[int]]:
        """For each term, the sections that the author's index cites, of those in this part of the book."""
        terms, book = self.evidence.terms, self.read.book
        mentions = terms.mentions
        inside = set(range(book.section_at(int(mentions.begin.min())), book.section_at(int(mentions.begin.max())) + 1))
        cited: list[set[int]] = [set() for _ in range(len(terms.by_term))]
        # By its longest and its shortest mention, of which one may be an acronym.
        for rows in (terms.by_term.argmax(mentions.length), terms.by_term.argmax(mentions.is_short_form)):
            for term, begin, end in zip(
                range(len(rows)), mentions.begin[rows].tolist(), mentions.end[rows].tolist(), strict=True
            ):
                if sections := book.index.get(self.read.key(begin, end)):
                    cited[term] |= sections & inside
        return cited

    def general(self) -> "Version":
        """As a model without the learned definer would read it."""
        terms = self.evidence.terms
        without_cues = replace(terms, mentions=replace(terms.mentions, cues=None))
        return replace(self, evidence=evidence_of(without_cues, self.read.definer))


def version_of(read: ReadBook, reading: Reading, weight: float = 1) -> Version | None:
    terms = terms_of(gather(reading.findings.values()), [(0, reading)])
    return Version(read, evidence_of(terms, read.definer), weight) if terms else None


def versions(read: ReadBook, random: np.random.Generator) -> Iterator[Version]:
    """Each book counts alike, however long it is."""
    stressed = replace(read.reading, mentions=with_stress(read, random))
    weight, sections = (100_000 / read.reading.section_sizes.sum()) ** 0.5, len(read.reading.section_sizes)
    found = []
    for reading, share in ((read.reading, 1), (read.plain, 1), (stressed, 0.4)):
        found.append(version_of(read, reading, weight * share))
        for size in _EXCERPT_SECTIONS:
            first = int(random.integers(max(sections - size, 1)))
            found.append(version_of(read, excerpt(reading, first, first + size), weight))
    return filter(None, found)


def _thinned(columns: Floats, target: Bools, weight: float, random: np.random.Generator) -> Rows:
    kept = target | (random.random(len(target)) < _KEPT_NEGATIVES)
    return Rows(columns[kept], target[kept].astype(np.float32), weight * np.where(target[kept], 1, 1 / _KEPT_NEGATIVES))


def marked_rows(version: Version) -> Rows:
    evidence, rows = version.evidence, weighed_rows(version.evidence)
    assert evidence.mentions.cues
    target = version.read.is_marked(evidence.mentions.select(rows))
    return Rows(
        evidence.of_mentions(rows, evidence.mentions.cues),
        target.astype(np.float32),
        np.full(len(rows), version.weight),
    )


def index_rows(version: Version, network: Perceptron | None, random: np.random.Generator) -> tuple[Rows, Rows]:
    """For the terms, and for the places of those that the author indexed."""
    evidence, terms, book = version.evidence, version.evidence.terms, version.read.book
    marked, is_entry = marked_probabilities(evidence, network), np.array(list(map(bool, version.cited)))
    owner = terms.places_by_term.owner
    places = np.flatnonzero(is_entry[owner])
    sections = map(book.section_at, terms.mentions.begin[terms.by_place.first[places]].tolist())
    is_cited = np.array(
        [section in version.cited[term] for section, term in zip(sections, owner[places].tolist(), strict=True)]
    )
    # An author who cites many places for each entry must not outweigh the others.
    balance = (len(book.index) / sum(map(len, book.index.values()))) ** 0.5
    return (
        _thinned(evidence.of_terms(marked), is_entry, version.weight, random),
        Rows(
            evidence.of_places(places, marked),
            is_cited.astype(np.float32),
            np.full(len(places), version.weight * balance),
        ),
    )


def fit_entries(books: Sequence[ReadBook], *, steps: int, seed: int) -> Arrays:
    random = np.random.default_rng(seed)
    seen = [version for read in books for version in versions(read, random)]
    rows = Rows.join([marked_rows(version) for version in seen if version.read.book.marked])
    networks = {"marked": fit_ensemble(rows, units=48, steps=steps, seed=seed)}
    indexed = [version for version in seen if version.read.book.index]
    for prefix, alike, marked in (
        ("", indexed, Perceptron(networks["marked"])),
        ("general_", map(Version.general, indexed), None),
    ):
        terms, places = zip(*(index_rows(version, marked, random) for version in alike), strict=True)
        networks[f"{prefix}terms"] = fit_ensemble(Rows.join(terms), units=48, steps=steps, seed=seed)
        networks[f"{prefix}places"] = fit_perceptron(Rows.join(places), units=24, steps=steps // 2, seed=seed)
    return joined(**networks)
