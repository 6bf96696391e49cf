"""Fit what guides the tagger, on the training documents alone."""

from collections.abc import Sequence

from keyconcept.models import catalog
from keyconcept.models.embedding import Embedding
from keyconcept.models.fast.model import FastModel
from keyconcept.models.gacen.clue_finder import ClueFinder
from keyconcept.models.gacen.guide import Guide
from keyconcept.models.gacen.hints import LABEL_HINTS
from keyconcept.models.gacen.training.marks import MarkedDocument, term_memory
from keyconcept.models.gacen.training.matching import train_matcher
from keyconcept.models.gacen.training.settings import Guidance
from keyconcept.models.gacen.training.topics import fit_topics
from keyconcept.text.clues.paraphrases import english_paraphrases


def fit_guide(
    documents: Sequence[MarkedDocument], clues: Sequence[str], vectors: Embedding, wanted: Guidance, seed: int
) -> Guide:
    batches = [marked.batch for marked in documents]
    language = batches[0].language
    matcher = None
    if clues and wanted.soft_matching:
        paraphrases = english_paraphrases() if language.is_english else None
        matcher = train_matcher(batches, vectors, wanted.window, seed, paraphrases)
    hints: tuple[str, ...] = LABEL_HINTS if wanted.hints else ()
    fast_model = catalog.load("fast") if hints and language.is_english else None
    assert fast_model is None or isinstance(fast_model, FastModel)
    return Guide(
        language,
        ClueFinder(clues, language, vectors, matcher, wanted.match_threshold),
        fit_topics(batches, wanted.topics, seed) if wanted.topics else None,
        (*hints, "fast") if fast_model else hints,
        term_memory(documents) if hints else None,
        fast_model,
    )
