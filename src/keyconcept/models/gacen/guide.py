"""What guides the tagger through a document: its title, its topics, its clue words, and hints."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from keyconcept.arrays import Floats, Hashes, Ints
from keyconcept.models.gacen import hints
from keyconcept.models.gacen.clue_finder import ClueFinder, Matches
from keyconcept.models.phrase_tables import PhraseCounts
from keyconcept.models.topics import Topics
from keyconcept.records import Document
from keyconcept.text.batch import GAP, TokenBatch
from keyconcept.text.sentences import LONGEST_SENTENCE, sentences

# Saved with each model. Raise it when a change would give a trained model different inputs.
INPUTS_VERSION = 1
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
    language: str
    finder: ClueFinder
    topics: Topics | None = None
    memory: PhraseCounts | None = None  # None gives no hints
    opinion: Callable[[TokenBatch], Floats] | None = None  # another model's, as more hints

    @property
    def topic_count(self) -> int:
        return self.topics.count if self.topics else 0

    @cached_property
    def hint_width(self) -> int:
        return self.prepare(Document("")).hints.shape[1]

    def prepare(self, document: Document, own_terms: Hashes | None = None) -> Guided:
        """Each document goes alone, so that not even rounding depends on its neighbours."""
        batch = TokenBatch([document], self.language)
        title_stop = int(batch.title_stop[0])
        title = [
            (start, min(start + LONGEST_SENTENCE, title_stop)) for start in range(GAP, title_stop, LONGEST_SENTENCE)
        ]
        ranges = np.vstack([np.array(title, np.int64).reshape(-1, 2), sentences(batch, 0)])
        start, stop = ranges[0].tolist() if len(ranges) else (0, 0)  # without a title, the first sentence
        topics = self.topics.of_document(batch.form_hashes[0][batch.form_id]) if self.topics else np.zeros(0)
        matches = self.finder.find(batch, ranges)
        columns: list[Floats] = [np.zeros((len(batch), 0))]
        if self.memory:
            columns += [hints.document_hints(batch), hints.clue_hints(matches)]
            columns += [hints.memory_hints(batch, self.memory, own_terms)]
        if self.opinion:
            columns.append(self.opinion(batch))
        title_range = start, min(stop, start + _LONGEST_TITLE)
        return Guided(batch, ranges, title_range, topics, matches, np.hstack(columns, dtype=np.float16))
