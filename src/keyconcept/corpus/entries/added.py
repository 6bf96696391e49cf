"""Entries for the terms that a user names and the draft lacks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from keyconcept.corpus.book import Stretch, place_in
from keyconcept.corpus.concepts import Corpus, gather
from keyconcept.corpus.entries.code_names import code_entry, code_mentions
from keyconcept.corpus.entries.making import EntryMaker
from keyconcept.corpus.entries.places import Places, in_order
from keyconcept.corpus.entries.uncited import uncited_ranges
from keyconcept.corpus.findings import Origin, find_by_words
from keyconcept.records import Document, Entry, is_within
from keyconcept.text.codes import base_language

Made = tuple[Entry, list[Stretch]]  # with its mentions


class AddedEntries:
    def __init__(
        self, corpus: Corpus, makers: Mapping[str, EntryMaker], documents: Sequence[Document], places: Places
    ) -> None:
        self._corpus, self._makers, self._documents, self._places = corpus, makers, documents, places

    def __call__(self, names: Sequence[str], language: str) -> dict[str, Made]:
        """For those of the names that the book holds."""
        in_prose = [name for name in names if not name.startswith("`")]
        known = {name: it for name in in_prose if (it := self._corpus.named(name, language)) and it.findings}
        of_concept = self._makers[language].wanted(known.values()) if known else {}
        made = {name: of_concept[concept] for name, concept in known.items()}
        if unknown := [name for name in in_prose if name not in made]:
            made.update(self._by_words(unknown, language))
        return made | dict(self._in_code([name for name in names if name not in made], language))

    def _in_code(self, names: Sequence[str], language: str) -> Iterator[tuple[str, Made]]:
        by_name = code_mentions(self._documents) if names else {}
        for name in names:
            if mentions := by_name.get(name.strip("`")):
                entry = code_entry(self._documents, name.strip("`"), self._places.first_in_each(mentions))
                yield from [(name, (entry, mentions))] if entry.language == language else ()

    def _by_words(self, names: Sequence[str], language: str) -> Iterator[tuple[str, Made]]:
        # Ids need not differ, so each document goes by its number.
        numbered = (replace(document, id=str(number)) for number, document in enumerate(self._documents))
        alike = [(each, ()) for each in numbered if base_language(each.language or "") == language]
        found = gather(find_by_words(alike, names, language, Origin.ADDED))
        uncited = list(map(uncited_ranges, self._documents))
        for name in names:
            if concept := found.named(name, language):
                mentions: list[Stretch] = [(int(it.document), *span) for it in concept.findings for span in it.mentions]
                citable = [each for each in mentions if not is_within(uncited[each[0]], each[1])] or mentions
                places = in_order(place_in(self._documents, *each) for each in self._places.first_in_each(citable))
                yield name, (Entry(name=concept.label, term=concept.label, places=places, language=language), mentions)
