"""The stages in their order, for text in one language."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from keyconcept.arrays import Bools, Floats, Hashes, Ints, locate
from keyconcept.records import Document, Result
from keyconcept.stages import sections
from keyconcept.stages.define import Definer, PatternDefiner
from keyconcept.stages.detect import Detection, Detector
from keyconcept.stages.group import Candidates, group
from keyconcept.stages.label import labelled_concepts
from keyconcept.stages.rank import Ranker, checked_scores
from keyconcept.stages.select import Choice, Ranking, Selector, TagOrder, TopTags, without_overlaps
from keyconcept.text.batch import TokenBatch, batches
from keyconcept.text.language import Language
from keyconcept.text.versions import ENGLISH
from keyconcept.text.vocabulary import TermIndex

# A vocabulary's term scores at least this, which is about what a document's fifth best tag does.
_LISTED_SCORE = 0.3


@dataclass(frozen=True)
class Pipeline:
    detector: Detector
    ranker: Ranker
    language: Language = ENGLISH
    selector: Selector = field(default_factory=TopTags)
    tag_order: TagOrder = without_overlaps
    definer: Definer = field(default_factory=PatternDefiner)
    excluded: Hashes = field(default_factory=lambda: np.zeros(0, np.uint64))
    # Those of the excluded that are spelled as words, as `Cdf` is. An acronym of the same letters is another thing.
    excluded_as_words: Hashes = field(default_factory=lambda: np.zeros(0, np.uint64))
    vocabulary: TermIndex | None = None
    vocabulary_only: bool = False
    explain: bool = False
    # The last word on each result: the user's corrections.
    correct: Callable[[Result], Result] | None = None

    def run(self, documents: Iterable[Document]) -> Iterator[Result]:
        for part in batches(documents):
            yield from self.results(TokenBatch(part, self.language))

    def results(self, batch: TokenBatch, detection: Detection | None = None) -> Iterator[Result]:
        """One for each document. `detection` spares the detector's work, if that has been done."""
        ranker = self.ranker
        if detection is None and len(batch) > sections.MOST_TOKENS_AT_ONCE and not self.explain:
            batch, detection, ranker = sections.read_in_parts(batch, self.detector, ranker)
        detection = detection or self.detector.detect(batch)
        candidates, scores = self.ranked(batch, detection, ranker)
        if self.selector.ranks_by_section:
            scores = sections.best_section_scores(candidates, scores, self.detector, self.ranker)
        scores = np.where(candidates.is_listed, _LISTED_SCORE + (1 - _LISTED_SCORE) * np.sqrt(scores), scores)
        choices = [self._select(ranking) for ranking in self._rankings(candidates, scores)]
        terms = self.vocabulary.terms if self.vocabulary else None
        found = labelled_concepts(candidates, choices, self.definer, detection, terms, explain=self.explain)
        for document, concepts in zip(batch.documents, found, strict=True):
            result = Result(
                id=document.id,
                title=document.title,
                language=document.language or self.language.code,
                concepts=concepts,
                text=document.text,
                layout=document.layout,
            )
            yield self.correct(result) if self.correct else result

    def ranked(
        self, batch: TokenBatch, detection: Detection, ranker: Ranker | None = None
    ) -> tuple[Candidates, Floats]:
        """Group and rank. Tags are selected from these, and a book's entries from those of its sections."""
        candidates = group(batch, detection, self.vocabulary.find(batch) if self.vocabulary else None)
        return candidates, checked_scores(ranker or self.ranker, candidates, detection)

    def _rankings(self, candidates: Candidates, scores: Floats) -> Iterator[Ranking]:
        batch, is_excluded = candidates.batch, self._is_excluded(candidates)
        order = np.lexsort((-scores, candidates.document))
        if self.vocabulary_only:
            order = order[candidates.is_listed[order]]
        allowed, excluded = order[~is_excluded[order]], order[is_excluded[order]]
        numbers = np.arange(len(batch.documents) + 1)
        allowed_bounds = np.searchsorted(candidates.document[allowed], numbers).tolist()
        excluded_bounds = np.searchsorted(candidates.document[excluded], numbers).tolist()
        for document, tokens in enumerate((batch.body_stop - batch.body_start).tolist()):
            own_allowed = allowed[allowed_bounds[document] : allowed_bounds[document + 1]]
            own_excluded = excluded[excluded_bounds[document] : excluded_bounds[document + 1]]
            yield Ranking(candidates, scores, own_allowed, own_excluded, tokens, self.detector.threshold)

    def _is_excluded(self, candidates: Candidates) -> Bools:
        """Excluding any form of a concept, its acronym for one, excludes the concept."""
        if not len(self.excluded):
            return np.zeros(len(candidates), bool)
        mentions = candidates.mentions
        return candidates.reduce(np.logical_or, self.is_excluded_span(candidates.batch, mentions.start, mentions.stop))

    def is_excluded_span(self, batch: TokenBatch, start: Ints, stop: Ints) -> Bools:
        hashes = batch.span_hashes(start, stop)
        is_spared = batch.looks_like_acronym[start] & (stop - start == 1) & locate(self.excluded_as_words, hashes)[1]
        return locate(self.excluded, hashes)[1] & ~is_spared

    def _select(self, ranking: Ranking) -> list[Choice]:
        return list(self.selector.select(ranking, self.tag_order(ranking)))
