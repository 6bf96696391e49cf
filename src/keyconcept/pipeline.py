"""The pipeline: tokenize, detect, group, rank, choose."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from keyconcept.arrays import Bools, Hashes, locate
from keyconcept.models.detector import Detector, Explainer
from keyconcept.ranking.concepts import ConceptBuilder
from keyconcept.ranking.grouping import Candidates, Ranker, group
from keyconcept.ranking.selection import all_accepted, best_tags
from keyconcept.records import Concept, Document, Result
from keyconcept.text.batch import LONGEST_PHRASE, TokenBatch

_BATCH_CHARS = 150_000
_DOCUMENT_OVERHEAD = 100


@dataclass(frozen=True)
class Pipeline:
    detector: Detector
    ranker: Ranker
    language: str = "en"
    top_n: int | None = 10
    excluded: Hashes = field(default_factory=lambda: np.zeros(0, np.uint64))
    explainer: Explainer | None = None

    def run(self, documents: Iterable[Document]) -> Iterator[Result]:
        for part in batches(documents):
            yield from self.results(TokenBatch(part, self.language))

    def results(self, batch: TokenBatch) -> Iterator[Result]:
        for document, concepts in zip(batch.documents, self._concepts(batch), strict=True):
            language = document.language or self.language
            yield Result(id=document.id, title=document.title, language=language, concepts=concepts, text=document.text)

    def score_whole(self, documents: Iterable[Document]) -> Iterator[float]:
        """The detector's score for each text, taken as one phrase."""
        for part in batches(documents):
            batch = TokenBatch(part, self.language)
            start, stop = batch.body_start, batch.body_stop
            fits = (start < stop) & (stop - start <= LONGEST_PHRASE)
            scores = np.zeros(len(part))
            scores[fits] = self.detector.score_spans(batch, start[fits], stop[fits])
            yield from scores.round(4).tolist()

    def _concepts(self, batch: TokenBatch) -> list[tuple[Concept, ...]]:
        documents = batch.documents
        candidates = group(batch, self.detector.detect(batch))
        if not len(candidates):
            return [()] * len(documents)
        scores = self.ranker.score(candidates)
        is_excluded = self._is_excluded(candidates)
        order = np.lexsort((-scores, candidates.document))
        each_document = np.split(order, np.searchsorted(candidates.document, range(1, len(documents))))
        builder = ConceptBuilder(candidates, self.explainer)
        found = []
        for document, numbers in zip(documents, each_document, strict=True):
            ranked, excluded = numbers[~is_excluded[numbers]], numbers[is_excluded[numbers]]
            if self.top_n is None:
                choices = all_accepted(candidates, scores, ranked, excluded, self.detector.threshold)
            else:
                choices = islice(best_tags(candidates, scores, ranked, excluded), self.top_n)
            found.append(tuple(builder.build(document, choice) for choice in choices))
        return found

    def _is_excluded(self, candidates: Candidates) -> Bools:
        """Excluding any form of a concept, its acronym for one, excludes the concept."""
        if not len(self.excluded):
            return np.zeros(len(candidates), bool)
        hashes = candidates.batch.span_hashes(candidates.mentions.start, candidates.mentions.stop)
        return candidates.reduce(np.logical_or, locate(self.excluded, hashes)[1])


def batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Runs of documents large enough for arrays to pay. If the source fails, what it gave is yielded first."""
    pending: list[Document] = []
    size = 0
    try:
        for document in documents:
            pending.append(document)
            size += len(document.title) + len(document.text) + _DOCUMENT_OVERHEAD
            if size >= _BATCH_CHARS:
                yield pending
                pending, size = [], 0
    except Exception:
        if pending:
            yield pending
        raise
    if pending:
        yield pending
