"""Write the chosen terms of one language out as entries."""

from collections.abc import Iterable, Iterator, Sequence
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
        choice, chosen = self._choice, self._best_first(chosen)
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

    def wanted(self, concepts: Iterable[CorpusConcept]) -> dict[CorpusConcept, tuple[Entry, list[Stretch]]]:
        """The user knows them for terms, so a sentence needs less to define one."""
        terms, made = self._best_first(np.unique([self._numbers[concept] for concept in concepts])), {}
        for term, (entry, mentions) in zip(terms.tolist(), self.entries(terms), strict=True):
            if not entry.definition and (row := self._choice.defining.of_known_term(term)) != NO_MENTION:
                entry = replace(entry, definition=self._quotation(row))
            made[self._terms.concepts[term]] = entry, mentions
        return made

    def _best_first(self, terms: Ints) -> Ints:
        return terms[np.argsort(-self._choice.scores[terms], kind="stable")]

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
