"""A book or course with its entries: the one list behind the index, the glossary, the cards, SKOS and the report."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePath

from keyconcept.corpus.corrections import Correction
from keyconcept.corpus.identity import concept_key
from keyconcept.records import Document, Entry, Place, Result
from keyconcept.text.collation import Alphabet, alphabet_of
from keyconcept.text.excerpts import Piece, wording_pieces

Stretch = Sequence[int]  # a document's number, a start and an end
EntryKey = tuple[str, str]  # a language and a name


@dataclass(frozen=True)
class Book:
    documents: Sequence[Document]
    entries: Sequence[Entry]  # in alphabetical order
    # Every mention of each entry. Few writers need these, so they are kept as numbers.
    stretches: Mapping[EntryKey, Sequence[Stretch]] = field(default_factory=dict)
    # The sentences that could define a term, best first. It need not be an entry.
    candidates: Mapping[EntryKey, Sequence[Place]] = field(default_factory=dict)
    # The terms that may well be defined, though no sentence does so clearly enough for the glossary. Likeliest first.
    doubtful: Sequence[EntryKey] = ()
    corrections: Collection[Correction] = ()  # those that found their entry
    nested: Collection[EntryKey] = ()  # the entries whose parent is the user's choice

    @cached_property
    def names(self) -> list[str]:
        """Of the documents."""
        return list(map(name_of, self.documents))

    @cached_property
    def alphabet(self) -> Alphabet:
        return alphabet_for(self.entries)

    @cached_property
    def glossary(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.definition]

    @property
    def concepts(self) -> list[Entry]:
        """The entries without the aspects, which only an index has."""
        return [entry for entry in self.entries if entry.kind != "aspect"]

    def stretches_of(self, entry: Entry) -> Sequence[Stretch]:
        return self.stretches.get((entry.language, entry.name), ())

    def pieces(self, definition: Place | None) -> list[Piece]:
        return wording_pieces(self.documents[definition.document], definition) if definition else []

    def wording(self, entry: Entry) -> str:
        """The definition on one line and without markup, or "" if there is none."""
        return "".join(map(str, self.pieces(entry.definition)))

    def used_in_definition(self, entry: Entry) -> list[Entry]:
        """The other defined terms that its definition mentions. One that is only a part of a longer one is not."""
        found, glossary, used = entry.definition, self.glossary, dict[int, None]()
        if found and found.start == found.end:
            words = f" {found.text.casefold()}"
            return [other for other in glossary if other is not entry and f" {other.name.casefold()}" in words]
        if found:
            first, last = (bisect_left(self._defined_terms, (found.document, at)) for at in (found.start, found.end))
            done = 0
            for _, _, negated_end, number in self._defined_terms[first:last]:
                if -negated_end > done:
                    used[number], done = None, -negated_end
        return [glossary[number] for number in used if glossary[number] is not entry]

    def in_learning_order(self) -> Iterator[Entry]:
        """The glossary. A term follows those that its definition uses, and otherwise the order of the book."""

        def place(entry: Entry) -> tuple[int, int]:
            return (entry.definition.document, entry.definition.start) if entry.definition else (0, 0)

        begun: set[int] = set()
        waiting = [(entry, False) for entry in sorted(self.glossary, key=place, reverse=True)]
        while waiting:
            entry, is_ready = waiting.pop()
            if is_ready:
                yield entry
            elif id(entry) not in begun:
                begun.add(id(entry))
                used = sorted(self.used_in_definition(entry), key=place, reverse=True)
                waiting += [(entry, True), *((other, False) for other in used)]

    @cached_property
    def _defined_terms(self) -> list[tuple[int, int, int, int]]:
        """Their mentions in order, the longer first, each with its term's place in the glossary."""
        return sorted(
            (document, start, -end, number)
            for number, entry in enumerate(self.glossary)
            for document, start, end in self.stretches_of(entry)
        )


def place_in(documents: Sequence[Document], number: int, start: int, end: int, *, cited_at: int | None = None) -> Place:
    """A long stretch may cross pages. It is cited by the one that holds the offset `cited_at`."""
    document = documents[number]
    landmark = document.layout.landmark_at(start if cited_at is None else cited_at)
    return Place(document.id, start, end, document.text[start:end], document=number, **landmark.place)


def written_at(documents: Sequence[Document], beside: Place | None, words: str) -> Place:
    """A definition in the user's own words is cited by another place, and takes up none of the text."""
    number, offset = (beside.document, beside.start) if beside else (0, 0)
    return replace(place_in(documents, number, offset, offset), text=words)


def name_of(document: Document | Result) -> str:
    return " ".join((document.title or PurePath(document.id).name or "Document").split())


def key_of(entry: Entry) -> str:
    """No two entries of a language share it. `Trait` in code is not the word "trait"."""
    return concept_key(entry.name, entry.language) if entry.kind in ("term", "name") else f"{entry.kind} {entry.name}"


def heading_of(entry: Entry) -> str:
    """As it stands among the main headings."""
    return entry.name if entry.parent and entry.kind != "name" else entry.term


def alphabet_for(entries: Sequence[Entry]) -> Alphabet:
    """That of the language which most of them are in."""
    languages = Counter(entry.language for entry in entries)
    return alphabet_of(max(sorted(languages), key=languages.__getitem__, default="en"))
