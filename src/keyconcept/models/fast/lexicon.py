"""What the model remembers of its training corpora."""

from dataclasses import dataclass

import numpy as np

from keyconcept.arrays import Arrays
from keyconcept.text.phrase_tables import PhraseCounts, PhraseSet

_COUNTED = ("words", "keywords", "links")


@dataclass(frozen=True)
class Lexicon:
    words: PhraseCounts  # the articles that hold a word, and those that hold it in lower case
    keywords: PhraseCounts  # the documents that hold a phrase, and those of them tagged with it
    links: PhraseCounts  # the articles that hold a phrase, and those of them that link it
    titles: PhraseSet

    @classmethod
    def empty(cls) -> "Lexicon":
        counts = PhraseCounts(np.zeros(1, np.uint32), np.zeros((1, 2), np.uint16))
        return cls(counts, counts, counts, PhraseSet(np.zeros(8, np.uint8)))

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Lexicon":
        counted = {name: PhraseCounts(arrays[f"{name}_keys"], arrays[f"{name}_counts"]) for name in _COUNTED}
        return cls(**counted, titles=PhraseSet(arrays["titles"]))

    @property
    def arrays(self) -> Arrays:
        counted = {
            f"{name}_{part}": getattr(getattr(self, name), part) for name in _COUNTED for part in ("keys", "counts")
        }
        return counted | {"titles": self.titles.bits}
