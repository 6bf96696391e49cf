"""Give the entries what the user has said of them: their labels, parents, definitions, places and order."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

from keyconcept.corpus.book import EntryKey, Stretch, place_in
from keyconcept.corpus.concepts import Corpus, CorpusConcept
from keyconcept.corpus.corrections import PLACING_ACTIONS, Correction
from keyconcept.corpus.entries.locators import locate
from keyconcept.corpus.entries.places import Places
from keyconcept.corpus.entries.structure import under_parent
from keyconcept.records import Document, Entry, Place
from keyconcept.text.finding_words import WordFinder


class CorrectedEntries:
    def __init__(
        self,
        corpus: Corpus,
        documents: Sequence[Document],
        stretches: Mapping[EntryKey, Sequence[Stretch]],
        places: Places,
    ) -> None:
        self._corpus, self._documents, self._stretches, self._places = corpus, documents, stretches, places
        self._finder: Callable[[int], WordFinder] = cache(lambda number: WordFinder(documents[number]))
        self.applied = {each for concept in corpus.corrected if concept.findings for each in concept.corrections}

    def __call__(self, entries: Iterable[Entry]) -> list[Entry]:
        by_concept: dict[object, Entry] = {}
        for entry in [*entries, *self._placed_by_the_user()]:
            concept = self._corpus.named(entry.name, entry.language)
            key = concept if concept and (concept.corrections or entry.kind == "term") else id(entry)
            earlier = by_concept.get(key)
            by_concept[key] = replace(earlier, places=(*earlier.places, *entry.places)) if earlier else entry
        corrected = {
            entry.name: self._corrected(entry, key) if isinstance(key, CorpusConcept) else entry
            for key, entry in by_concept.items()
        }
        kept = []
        for entry in filter(None, corrected.values()):
            parent = corrected.get(entry.parent or "", entry)
            if parent is None and entry.kind != "aspect":
                kept.append(replace(entry, term=entry.name, parent=None))
            elif parent:
                kept.append(entry if parent is entry else replace(entry, parent=parent.name))
        return kept

    def _placed_by_the_user(self) -> Iterator[Entry]:
        """An index may cite a place for a term whose words are not in the book."""
        for concept in self._corpus.corrected:
            if not concept.findings and any(each.action == "cite" for each in concept.corrections):
                yield Entry(name=concept.label, term=concept.label, language=concept.language)

    def _corrected(self, entry: Entry, concept: CorpusConcept) -> Entry | None:
        self.applied.update(concept.corrections)
        places = {place for place in entry.places if concept.verdict_in(place.id) != "rejected"}
        if not places and (entry.places or concept.verdict == "rejected"):
            return None
        mentions = self._stretches.get((entry.language, entry.name), ())
        if concept.given_label or (
            concept.corrections and not concept.findings and concept.label.lower() != entry.name.lower()
        ):
            entry = replace(entry, name=concept.label, aliases=tuple(concept.aliases))
            entry = entry if entry.parent and entry.kind == "term" else replace(entry, term=concept.label)
        if parent := self._corpus.parent_of(concept):
            entry = under_parent(entry, parent)
        definition = self._definition(entry, concept, mentions)
        if definition and definition != entry.definition and definition.end > definition.start:
            places.update(
                list(self._places.within(definition.document, (definition.start, definition.end), mentions))[:1]
            )
        for correction in concept.corrections:
            if correction.action in PLACING_ACTIONS:
                places = self._with_place(places, correction, mentions)
        in_order = sorted(places, key=lambda place: (place.document, place.start))
        return replace(entry, definition=definition, places=tuple(in_order), sort_as=concept.sort_as or entry.sort_as)

    def _definition(self, entry: Entry, concept: CorpusConcept, mentions: Sequence[Stretch]) -> Place | None:
        said = concept.defined_by
        if said and said.action == "quote":
            # The documents that mention the term come first, and one that has the very words ends the search.
            numbers, best = dict.fromkeys([*(each[0] for each in mentions), *range(len(self._documents))]), None
            for number in (each for each in numbers if self._is_for(said, each)):
                found = self._finder(number).sentences(said.target or "")
                if found and (not best or found.share > best[0].share) and (best := (found, number))[0].share == 1:
                    break
            if best:
                return place_in(self._documents, best[1], best[0].start, best[0].end)
            warnings.warn(f"{said.source}: does not apply, since no passage has these words now", stacklevel=1)
        elif concept.definition is not None:
            at = entry.definition or next(iter(entry.places), None)
            written = place_in(self._documents, *((at.document, at.start, at.start) if at else (0, 0, 0)))
            return replace(written, text=concept.definition) if concept.definition else None
        return entry.definition

    def _with_place(self, places: set[Place], correction: Correction, mentions: Sequence[Stretch]) -> set[Place]:
        numbers = [number for number in range(len(self._documents)) if self._is_for(correction, number)]
        found = locate(correction.target or "", {number: self._documents[number] for number in numbers}, self._finder)
        if correction.action == "cite":
            # Of the sections that have one heading, those that mention the term are meant.
            found = [each for each in found if any(each.holds(*it[:2]) for it in mentions)] or found[:1]
            changed = places.union(*(self._places.within(each.document, each.span, mentions) for each in found))
        else:
            changed = {it for it in places if not any(each.holds(it.document, it.start) for each in found)}
        if not found:
            cause = f"no page, heading or passage is {correction.target!r}"
            warnings.warn(f"{correction.source}: does not apply, since {cause}", stacklevel=1)
        return changed

    def _is_for(self, correction: Correction, number: int) -> bool:
        return correction.document in (None, self._documents[number].id)
