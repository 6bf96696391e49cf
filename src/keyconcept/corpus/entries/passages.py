"""Give an entry the definition and the places that the user chose."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from keyconcept.corpus.book import Stretch, place_in, written_at
from keyconcept.corpus.concepts import CorpusConcept
from keyconcept.corpus.corrections import PLACING_ACTIONS, Correction
from keyconcept.corpus.entries.locators import locate
from keyconcept.corpus.entries.places import Places, in_order
from keyconcept.records import Document, Entry, Place
from keyconcept.text.finding_words import WordFinder


class CorrectedPassages:
    def __init__(self, documents: Sequence[Document], places: Places) -> None:
        self._documents, self._places = documents, places
        self._finder: Callable[[int], WordFinder] = cache(lambda number: WordFinder(documents[number]))

    def __call__(self, entry: Entry, concept: CorpusConcept, mentions: Sequence[Stretch]) -> Entry | None:
        """None if it is rejected wherever it stands. `mentions` are those in the other documents."""
        places = {place for place in entry.places if concept.verdict_in(place.id) != "rejected"}
        wanted = [each for each in mentions if concept.is_wanted_in(self._documents[each[0]].id)]
        if not places and (entry.places or concept.verdicts or concept.verdict == "rejected"):
            if not (remaining := mentions if entry.places else wanted):
                return None
            places = {place_in(self._documents, *remaining[0])}
        if entry.definition and concept.verdict_in(entry.definition.id) == "rejected":
            entry = replace(entry, definition=None)
        definition = self._definition(replace(entry, places=in_order(places)), concept, mentions)
        if definition and definition != entry.definition and definition.end > definition.start:
            span = definition.start, definition.end
            places.update(list(self._places.within(definition.document, span, mentions))[:1])
        for correction in concept.corrections:
            if correction.action in PLACING_ACTIONS:
                places = self._with_place(places, correction, mentions)
        is_spent = entry.kind == "aspect" and entry.places and not places
        return None if is_spent else replace(entry, definition=definition, places=in_order(places))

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
        elif said:
            beside = entry.definition or next(iter(entry.places), None)
            return written_at(self._documents, beside, said.target) if said.target else None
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
        if not found and correction.source:
            cause = f"no page, heading or passage is {correction.target!r}"
            warnings.warn(f"{correction.source}: does not apply, since {cause}", stacklevel=1)
        return changed

    def _is_for(self, correction: Correction, number: int) -> bool:
        return correction.document in (None, self._documents[number].id)
