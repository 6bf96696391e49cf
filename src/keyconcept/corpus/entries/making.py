"""Write the chosen terms of one language out as entries."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import regex

from keyconcept.arrays import Ints
from keyconcept.corpus.book import Stretch, place_in
from keyconcept.corpus.entries.choosing import Choice
from keyconcept.corpus.entries.defining import NO_MENTION
from keyconcept.models.books.prose import Style
from keyconcept.records import Document, Entry, Place
from keyconcept.text.quoting import Quoter, description_of

# A word this likely to be an entry may head several subentries, even if it is not one.
_POSSIBLE_HEADING = 0.08
_CLEAR_WORDING = 0.5
_POINTS_BACK = regex.compile(
    r"(?i:^(?:and |so )*(?:it|they|that|those))\b|\b(?:[Tt]his|[Tt]hese|[Ss]uch(?! as| that))\b"
)


class EntryMaker:
    def __init__(self, documents: Sequence[Document], choice: Choice, *, has_vocabulary: bool) -> None:
        self._documents, self._choice, self._has_vocabulary = documents, choice, has_vocabulary
        self._terms, self._mentions = choice.terms, choice.terms.mentions

    def entries(
        self, chosen: Ints, stretches: dict[tuple[str, str], Sequence[Stretch]], every_mention: bool
    ) -> list[Entry]:
        """Adds the mentions of each to `stretches`."""
        choice, made = self._choice, []
        chosen = chosen[np.argsort(-choice.scores[chosen], kind="stable")]
        for term, cited in zip(chosen.tolist(), choice.cited(chosen), strict=True):
            concept = self._terms.concepts[term]
            stretches[concept.language, concept.label] = mentions = self._terms.stretches(term).tolist()
            places = mentions if every_mention else sorted(map(self._stretch, cited))
            made.append(
                Entry(
                    name=concept.label,
                    term=concept.label,
                    aliases=tuple(concept.aliases),
                    places=tuple(place_in(self._documents, *stretch) for stretch in places),
                    definition=self._definition(term, cited[0]),
                    score=round(float(choice.scores[term]), 4),
                    language=concept.language,
                    vocabulary_id=concept.vocabulary_id,
                    is_proposal=self._has_vocabulary and not (concept.vocabulary_id or concept.corrections),
                )
            )
        return made

    def possible_headings(self) -> list[str]:
        is_word = self._terms.by_term.max(self._mentions.length) == 1
        likely = np.flatnonzero(is_word & (self._choice.probabilities >= _POSSIBLE_HEADING))
        return [self._terms.concepts[term].label for term in likely.tolist()]

    def _stretch(self, row: int) -> tuple[int, int, int]:
        mentions = self._mentions
        return int(self._terms.numbers[mentions.document[row]]), int(mentions.begin[row]), int(mentions.end[row])

    def _definition(self, term: int, first_cited: int) -> Place | None:
        row = int(self._choice.defining[term])
        if written := self._terms.concepts[term].definition:
            number, begin, _ = self._stretch(first_cited if row == NO_MENTION else row)
            return replace(place_in(self._documents, number, begin, begin), text=written)
        return None if row == NO_MENTION else self._quotation(row)

    def _quotation(self, row: int) -> Place | None:
        mentions, (number, begin, end) = self._mentions, self._stretch(row)
        document = self._documents[number]
        if mentions.style[row] == Style.LISTED:
            quoted = description_of(document, end)
        else:
            quoter = Quoter(document, (begin, end))
            points_back = bool(_POINTS_BACK.search(document.text[quoter.sentence()[0] : begin]))
            quoted = quoter.statement(before=points_back, after=self._choice.defines[row] < _CLEAR_WORDING)
        return place_in(self._documents, number, *quoted, cited_at=begin) if quoted else None
