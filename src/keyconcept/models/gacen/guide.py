"""What guides the tagger through a document: its title, its topics, its clue words, and hints."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from keyconcept.arrays import Floats, Hashes, Ints
from keyconcept.models.fast.model import FastModel
from keyconcept.models.gacen.clue_finder import ClueFinder, Matches
from keyconcept.models.gacen.hints import HINTS, HintSources
from keyconcept.models.gacen.topics import Topics
from keyconcept.records import Document
from keyconcept.text.batch import GAP, TokenBatch
from keyconcept.text.language import Language
from keyconcept.text.phrase_tables import PhraseCounts
from keyconcept.text.sentences import LONGEST_SENTENCE, sentences

_LONGEST_TITLE = 20


@dataclass(frozen=True)
class Guided:
    """One document, ready for the network. Positions are those of a batch that holds it alone."""

    batch: TokenBatch
    sentences: Ints  # those of the title, if there is one, and then the body's
    title: tuple[int, int]
    topics: Floats
    matches: Matches
    hints: Floats


@dataclass(frozen=True, eq=False)
class Guide:
    language: Language
    finder: ClueFinder
    topics: Topics | None = None
    hints: tuple[str, ...] = ()
    # What the hints of those names read.
    memory: PhraseCounts | None = None
    fast_model: FastModel | None = None
    # Topics sum to 1, and at that size they are lost beside a word vector.
    topic_weight: float = 8.0

    @property
    def topic_count(self) -> int:
        return self.topics.count if self.topics else 0

    @cached_property
    def hint_width(self) -> int:
        return self.prepare(TokenBatch([Document("")], self.language)).hints.shape[1]

    def prepare_each(self, batch: TokenBatch) -> list[Guided]:
        return [self.prepare(batch.alone(number)) for number in range(len(batch.documents))]

    def prepare(self, batch: TokenBatch, own_terms: Hashes | None = None) -> Guided:
        """`batch` holds one document, so that not even rounding depends on its neighbours."""
        title_stop = int(batch.title_stop[0])
        title = [
            (start, min(start + LONGEST_SENTENCE, title_stop)) for start in range(GAP, title_stop, LONGEST_SENTENCE)
        ]
        ranges = np.vstack([np.array(title, np.int64).reshape(-1, 2), sentences(batch, 0)])
        start, stop = ranges[0].tolist() if len(ranges) else (0, 0)  # without a title, the first sentence
        topics = self.topics.of_document(batch.form_hashes[batch.form_id]) if self.topics else np.zeros(0)
        matches = self.finder.find(batch, ranges)
        sources = HintSources(batch, matches, self.memory, own_terms, self.fast_model)
        columns = [np.zeros((len(batch), 0)), *(HINTS[name](sources) for name in self.hints)]
        title_range = start, min(stop, start + _LONGEST_TITLE)
        return Guided(batch, ranges, title_range, topics, matches, np.hstack(columns, dtype=np.float16))
