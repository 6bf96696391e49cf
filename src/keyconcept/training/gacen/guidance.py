"""Fit what guides the tagger, on the training documents alone."""

from collections.abc import Sequence

from keyconcept import catalog
from keyconcept.catalog.fast import FastModel
from keyconcept.models.embedding import Embedding
from keyconcept.models.gacen.clue_finder import ClueFinder
from keyconcept.models.gacen.guide import Guide
from keyconcept.ranking.opinion import FastOpinion
from keyconcept.training.gacen.marks import Marked, term_memory
from keyconcept.training.gacen.matching import train_matcher
from keyconcept.training.gacen.settings import Guidance
from keyconcept.training.gacen.topics import fit_topics


def fit_guide(
    documents: Sequence[Marked], clues: Sequence[str], vectors: Embedding, wanted: Guidance, seed: int
) -> Guide:
    batches = [marked.batch for marked in documents]
    language = batches[0].language
    matcher = train_matcher(batches, vectors, wanted.window, seed) if clues and wanted.soft_matching else None
    return Guide(
        language,
        ClueFinder(clues, language, vectors, matcher, wanted.match_threshold),
        fit_topics(batches, wanted.topics, seed) if wanted.topics else None,
        term_memory(documents) if wanted.hints else None,
        fast_opinion() if wanted.hints and language == "en" else None,
    )


def fast_opinion() -> FastOpinion:
    adviser = catalog.load("fast")
    assert isinstance(adviser, FastModel)
    return FastOpinion(adviser.detector, adviser.ranker)
