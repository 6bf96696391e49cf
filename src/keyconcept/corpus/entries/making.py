"""Write the chosen terms of one language out as entries."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from keyconcept.arrays import Ints
from keyconcept.corpus.book import Stretch, place_in, written_at
from keyconcept.corpus.concepts import CorpusConcept
from keyconcept.corpus.entries.choosing import Choice
from keyconcept.corpus.entries.defining import NO_MENTION
from keyconcept.corpus.entries.places import Places
from keyconcept.models.books.judge import self_contained
from keyconcept.models.books.prose import Style
from keyconcept.records import Document, Entry, Place
from keyconcept.text.quoting import description_of

# A word this likely to be an entry may head several subentries, even if it is not one.
_POSSIBLE_HEADING = 0.08


class EntryMaker:
    def __init__(
        self,
        documents: Sequence[Document],
        choice: Choice,
        places: Places,
        *,
        has_vocabulary: bool,
        every_mention: bool,
    ) -> None:
        self._documents, self._choice, self._places, self._has_vocabulary = documents, choice, places, has_vocabulary
        self._terms, self._mentions, self._every_mention = choice.terms, choice.terms.mentions, every_mention

    def entries(self, chosen: Ints) -> Iterator[tuple[Entry, list[Stretch]]]:
        """Best first, each with all its mentions."""
        choice = self._choice
        chosen = chosen[np.argsort(-choice.scores[chosen], kind="stable")]
        for term, cited in zip(chosen.tolist(), choice.cited(chosen), strict=True):
            concept, person = self._terms.concepts[term], self._terms.people.get(term)
            mentions, is_name = self._terms.stretches(term).tolist(), bool(choice.is_name[term])
            if self._every_mention:
                places = tuple(place_in(self._documents, *stretch) for stretch in mentions)
            else:
                places = self._places.of_term(list(map(self._stretch, cited)), mentions, is_name=is_name)
            entry = Entry(
                name=concept.label,
                term=person.heading if person and is_name else concept.label,
                aliases=tuple(alias for alias in concept.aliases if not (person and alias == person.surname)),
                places=places,
                definition=self._definition(term, places),
                score=round(float(choice.scores[term]), 4),
                language=concept.language,
                vocabulary_id=concept.vocabulary_id,
                is_proposal=self._has_vocabulary and not concept.vocabulary_id,
                kind="name" if is_name else "term",
            )
            yield entry, mentions

    def wanted(self, concept: CorpusConcept) -> tuple[Entry, list[Stretch]]:
        """The user knows it for a term, so a sentence needs less to define it."""
        term = self._numbers[concept]
        ((entry, mentions),) = self.entries(np.array([term]))
        if not entry.definition and (row := self._choice.defining.of_known_term(term)) != NO_MENTION:
            entry = replace(entry, definition=self._quotation(row))
        return entry, mentions

    @cached_property
    def _numbers(self) -> dict[CorpusConcept, int]:
        return {concept: number for number, concept in enumerate(self._terms.concepts)}

    def candidates(self, term: int) -> list[Place]:
        quotations = filter(None, map(self._quotation, self._choice.defining.candidates(term)))
        return list({(each.document, each.start): each for each in quotations}.values())

    def possible_headings(self) -> list[str]:
        is_word = self._terms.by_term.max(self._mentions.length) == 1
        likely = np.flatnonzero(is_word & (self._choice.probabilities >= _POSSIBLE_HEADING) & ~self._choice.is_name)
        return [self._terms.concepts[term].label for term in likely.tolist()]

    def _stretch(self, row: int) -> tuple[int, int, int]:
        mentions = self._mentions
        return int(self._terms.numbers[mentions.document[row]]), int(mentions.begin[row]), int(mentions.end[row])

    def _definition(self, term: int, places: Sequence[Place]) -> Place | None:
        """A vocabulary's comes first."""
        row = int(self._choice.defining.best[term])
        quoted = None if row == NO_MENTION else self._quotation(row)
        if listed := self._terms.concepts[term].definition:
            return written_at(self._documents, quoted or next(iter(places), None), listed)
        return quoted

    def _quotation(self, row: int) -> Place | None:
        number, begin, end = self._stretch(row)
        document = self._documents[number]
        if self._mentions.style[row] == Style.LISTED:
            quoted = description_of(document, end)
        else:
            quoted = self_contained(document, (begin, end), self._choice.verdicts[row])
        return place_in(self._documents, number, *quoted, cited_at=begin) if quoted else None
