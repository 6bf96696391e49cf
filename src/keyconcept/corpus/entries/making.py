"""Write the chosen terms of one language out as entries."""

from collections.abc import Sequence

import numpy as np

from keyconcept.arrays import Ints
from keyconcept.corpus.book import Stretch, place_in
from keyconcept.corpus.entries.choosing import NO_MENTION, Choice
from keyconcept.corpus.entries.naming import names_of
from keyconcept.corpus.passages import lead_in_start
from keyconcept.models.books.prose import Style
from keyconcept.models.books.quoting import Quoter, description_of
from keyconcept.records import Document, Entry, Place
from keyconcept.stages.group import UNLISTED
from keyconcept.text.vocabulary import Term

# A word this likely to be an entry may head several subentries, even if it is not one.
_POSSIBLE_HEADING = 0.08
_CLEAR_WORDING = 0.5


class EntryMaker:
    def __init__(
        self, documents: Sequence[Document], choice: Choice, language: str, vocabulary: Sequence[Term] | None
    ) -> None:
        self._documents, self._choice = documents, choice
        self._language, self._vocabulary = language, vocabulary
        self._terms, self._mentions = choice.terms, choice.terms.mentions

    def entries(
        self, chosen: Ints, stretches: dict[tuple[str, str], Sequence[Stretch]], every_mention: bool
    ) -> list[Entry]:
        """Adds the mentions of each to `stretches`."""
        choice, made = self._choice, []
        chosen = chosen[np.argsort(-choice.scores[chosen], kind="stable")]
        for term, cited in zip(chosen.tolist(), choice.cited(chosen), strict=True):
            listed = int(self._mentions.listed[self._terms.by_term.rows(term)].max())
            known = self._vocabulary[listed] if self._vocabulary and listed != UNLISTED else None
            defining = None if choice.defining[term] == NO_MENTION else int(choice.defining[term])
            name, aliases = names_of(self._terms, term, defining, self._language, known.label if known else None)
            if (self._language, name) in stretches:
                continue
            stretches[self._language, name] = mentions = self._terms.stretches(term).tolist()
            places = mentions if every_mention else sorted(map(self._stretch, cited))
            made.append(
                Entry(
                    name=name,
                    term=name,
                    aliases=aliases,
                    places=tuple(place_in(self._documents, *stretch) for stretch in places),
                    definition=None if defining is None else self._definition(defining),
                    score=round(float(choice.scores[term]), 4),
                    language=self._language,
                    vocabulary_id=known.id if known else None,
                    is_proposal=self._vocabulary is not None and not known,
                )
            )
        return made

    def possible_headings(self) -> list[str]:
        is_word = self._terms.by_term.max(self._mentions.length) == 1
        likely = np.flatnonzero(is_word & (self._choice.probabilities >= _POSSIBLE_HEADING))
        return [names_of(self._terms, term, None, self._language).name for term in likely.tolist()]

    def _stretch(self, row: int) -> tuple[int, int, int]:
        mentions = self._mentions
        return int(self._terms.numbers[mentions.document[row]]), int(mentions.begin[row]), int(mentions.end[row])

    def _definition(self, row: int) -> Place | None:
        mentions, (number, begin, end) = self._mentions, self._stretch(row)
        document = self._documents[number]
        if not mentions.cues:
            found = self._terms.readings[mentions.document[row]].definitions[int(mentions.hash[row])]
            quoted: tuple[int, int] | None = lead_in_start(document, found), found.end
        elif mentions.style[row] == Style.LISTED:
            quoted = description_of(document, end)
        else:
            quoter = Quoter(document, mentions.block[row].tolist(), (begin, end))
            quoted = quoter.self_contained(is_clear=self._choice.defines[row] >= _CLEAR_WORDING)
        return place_in(self._documents, number, *quoted, cited_at=begin) if quoted else None
