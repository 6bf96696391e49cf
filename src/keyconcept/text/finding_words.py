"""Find again the words that a user copied from a document, whatever its markup, and after it was edited."""

from collections import Counter, defaultdict
from typing import NamedTuple

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.records import Document, Result, is_within
from keyconcept.text.quoting import Quoter
from keyconcept.text.tokens import UNSPACED

_WORD = lazy_regex(rf"[{UNSPACED}]|[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]++", regex.V1)
# Of the pairs of words that were copied, the share that an edited passage must still have, and the number.
_LEAST_SHARE, _FEWEST_PAIRS = 0.5, 3
_MOST_DRIFT = 8  # words that were put in or taken out


class Found(NamedTuple):
    share: float  # of the copied pairs of words
    start: int
    end: int


class WordFinder:
    def __init__(self, document: Document | Result) -> None:
        self._document = Document(document.text, language=document.language, layout=document.layout)
        text, layout = document.text, document.layout
        spans = (word.span() for word in _WORD.finditer(text))
        self._spans = [it for it in spans if not (is_within(layout.markup, it[0]) or is_within(layout.unseen, it[0]))]
        self._words = [text[start:end].casefold() for start, end in self._spans]
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        for place, word in enumerate(self._words):
            self._places[word].append(place)

    def words(self, copied: str) -> Found | None:
        """The first of the passages that fit best."""
        wanted = [word.casefold() for word in _WORD.findall(copied)]
        length = min(len(wanted), 2)
        pairs = len(wanted) - length + 1 if wanted else 0
        # Each pair of words that the two share votes for where the passage would begin.
        hits = [
            (place - step, place)
            for step in range(pairs)
            for place in self._places.get(wanted[step], ())
            if self._words[place : place + length] == wanted[step : step + length]
        ]
        votes = Counter(start for start, _ in hits)
        best = max(sorted(votes), key=votes.__getitem__, default=0)
        drift = 0 if votes[best] == pairs else _MOST_DRIFT
        near = {place for start, place in hits if abs(start - best) <= drift}
        if not near or len(near) < max(_LEAST_SHARE * pairs, min(pairs, _FEWEST_PAIRS)):
            return None
        return Found(min(len(near) / pairs, 1), self._spans[min(near)][0], self._spans[max(near) + length - 1][1])

    def sentences(self, copied: str) -> Found | None:
        """The whole sentences that hold the words."""
        if not (found := self.words(copied)):
            return None
        first, last = (Quoter(self._document, (at, at + 1)).statement() for at in (found.start, found.end - 1))
        return Found(found.share, first[0], last[1])
