"""Sentences from any documents, padded into the arrays that the network reads."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from keyconcept.arrays import Floats, Ints
from keyconcept.models.gacen.clue_finder import NONE
from keyconcept.models.gacen.guide import Guide, Guided

Sentence = tuple[Guided, int, int]  # a document, and a range of its tokens


@dataclass(frozen=True)
class Texts:
    forms: list[list[str]]
    lengths: Ints
    extras: Floats  # text × position × (topics, hints)


@dataclass(frozen=True)
class Minibatch:
    sentences: Texts
    titles: Texts
    title_of: Ints
    # Each token's nearest clue, as positions in its sentence. The range is empty where there is none.
    clue_start: Ints
    clue_stop: Ints

    @classmethod
    def of(cls, guide: Guide, sentences: Sequence[Sentence]) -> "Minibatch":
        """Section 4.1: a body word goes with its own topics, and a title word with the document's."""
        documents = {id(document): document for document, _, _ in sentences}
        rows = {key: row for row, key in enumerate(documents)}
        titles = [(document, *document.title) for document in documents.values()]
        title_topics = (np.tile(guide.topic_weight * each.topics, (stop - start, 1)) for each, start, stop in titles)
        has_clue = padded(document.matches.clue[start:stop] != NONE for document, start, stop in sentences)
        return cls(
            _texts(sentences, (_word_topics(guide, *sentence) for sentence in sentences)),
            _texts(titles, title_topics),
            np.array([rows[id(document)] for document, _, _ in sentences]),
            has_clue * padded(document.matches.start[start:stop] - start for document, start, stop in sentences),
            has_clue * padded(document.matches.stop[start:stop] - start for document, start, stop in sentences),
        )


def _word_topics(guide: Guide, document: Guided, start: int, stop: int) -> Floats:
    hashes = document.batch.form_hashes[document.batch.form_id[start:stop]]
    return guide.topic_weight * guide.topics.of_words(hashes) if guide.topics else np.zeros((stop - start, 0))


def _texts(texts: Sequence[Sentence], topics: Iterable[Floats]) -> Texts:
    hints = padded(document.hints[start:stop] for document, start, stop in texts)
    return Texts(
        [document.batch.span_forms(start, stop) for document, start, stop in texts],
        np.array([stop - start for _, start, stop in texts]),
        np.concatenate([padded(topics), hints], axis=2, dtype=np.float32),
    )


def padded(parts: Iterable[np.ndarray]) -> np.ndarray:
    rows = list(parts)
    result = np.zeros((len(rows), max(map(len, rows)), *rows[0].shape[1:]), rows[0].dtype)
    for target, row in zip(result, rows, strict=True):
        target[: len(row)] = row
    return result
