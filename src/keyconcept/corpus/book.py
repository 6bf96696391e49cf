"""A book or course with its entries: the one list behind the index, the glossary, the cards, SKOS and the report."""

import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePath

from keyconcept.corpus.identity import concept_key
from keyconcept.records import Document, Entry, Place, Result
from keyconcept.text.excerpts import wording

Stretch = Sequence[int]  # a document's number, a start and an end


@dataclass(frozen=True)
class Book:
    documents: Sequence[Document]
    entries: Sequence[Entry]  # in the alphabetical order of their names
    # Every mention of each entry, by its language and name. Few writers need these, so they are kept as numbers.
    stretches: Mapping[tuple[str, str], Sequence[Stretch]] = field(default_factory=dict)

    @cached_property
    def names(self) -> list[str]:
        """Of the documents."""
        return list(map(name_of, self.documents))

    @property
    def glossary(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.definition]

    def mentions(self, entry: Entry) -> list[Place]:
        """All of them, in the order of the book."""
        return [place_in(self.documents, *stretch) for stretch in self.stretches_of(entry)]

    def stretches_of(self, entry: Entry) -> Sequence[Stretch]:
        return self.stretches.get((entry.language, entry.name), ())

    def wording(self, entry: Entry) -> str:
        """The definition on one line and without markup, or "" if there is none."""
        found = entry.definition
        return wording(self.documents[found.document], found) if found else ""

    def without(self, names: Collection[str]) -> "Book":
        """With the entries of these names struck out, and every reference to them. Any form of a name will do."""
        keys = {
            (code, concept_key(name, code)) for code in {entry.language for entry in self.entries} for name in names
        }
        struck = {
            entry.name
            for entry in self.entries
            if any((entry.language, concept_key(name, entry.language)) in keys for name in (entry.name, *entry.aliases))
        }
        kept = [
            replace(entry, see_also=tuple(name for name in entry.see_also if name not in struck))
            for entry in self.entries
            if entry.name not in struck
        ]
        freed = [replace(entry, term=entry.name, parent=None) if entry.parent in struck else entry for entry in kept]
        return replace(self, entries=freed)


def place_in(documents: Sequence[Document], number: int, start: int, end: int, *, cited_at: int | None = None) -> Place:
    """A long stretch may cross pages. It is cited by the one that holds the offset `cited_at`."""
    document = documents[number]
    landmark = document.layout.landmark_at(start if cited_at is None else cited_at)
    return Place(document.id, start, end, document.text[start:end], document=number, **landmark.place)


def name_of(document: Document | Result) -> str:
    return " ".join((document.title or PurePath(document.id).name or "Document").split())


def alphabetical(label: str) -> str:
    """A key that sorts word by word, ignoring case and accents."""
    letters = unicodedata.normalize("NFKD", label.casefold().replace("-", " "))
    return "".join(letter for letter in letters if letter.isalnum() or letter == " ").strip()
