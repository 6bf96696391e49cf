"""Fit the tagger, and then the ranker on what taggers make of texts that they have not seen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch

from keyconcept.arrays import Arrays
from keyconcept.models.fast.detector import CandidateRules, FastDetector
from keyconcept.models.fast.lexicon import Lexicon
from keyconcept.models.fast.model import FastModel
from keyconcept.models.fast.ranker import LearnedRanker
from keyconcept.models.fast.tagger import Tagger, TaggerShape
from keyconcept.models.fast.training.network import TaggerNetwork
from keyconcept.models.fast.training.ranking import Corpus, RankingSet, averaged, train_ranker
from keyconcept.models.fast.training.tagging import TrainingExample, train_tagger
from keyconcept.models.tags import OUTSIDE
from keyconcept.models.unigram_table import UnigramTable
from keyconcept.stages.select import without_repeats_or_guesses
from keyconcept.text.batch import PADDING
from keyconcept.text.codes import UNDETERMINED
from keyconcept.text.versions import default_language
from keyconcept.training.grades import ACCEPTED, KEY, WEIGHT, graded_batches, span_grades
from keyconcept.training.labels import IGNORED, span_tags
from recipes.everyday import some_untitled
from recipes.multilingual.corpora import ByLanguage

SHAPE = TaggerShape(("term", "keyword", "link"), (1, 2, 1))
FEATURES = ("places", "spelling", "tagging", "topic", "layout", "meaning", "weights", "rivals", "borders")
_HEAD_WEIGHTS, _THRESHOLD, _CANDIDATE_PROBABILITY = {"term": 0.8, "link": 0.2}, 0.15, 0.02
_UNTITLED_SHARE, _ACCEPTABLE_WEIGHT = 0.25, 0.4


@dataclass(frozen=True)
class Effort:
    width: int = 96
    english_epochs: float = 2
    other_epochs: float = 5
    wikipedia_epochs: float = 1.5
    ranker_steps: int = 1400
    rankers: int = 3


def tagging_examples(
    labelled: ByLanguage, linked: ByLanguage, english: FastModel, effort: Effort
) -> Iterator[TrainingExample]:
    """The English model also teaches word classes and kinds of name, which carry over by the words' meaning."""
    sources = [(labelled, {"term": ACCEPTED, "keyword": KEY}, effort.other_epochs)]
    sources.append((linked, {"link": KEY}, effort.wikipedia_epochs))
    for documents, heads, epochs in sources:
        for code, its in documents.items():
            for batch, part in graded_batches(its, default_language(code)):
                start, stop, hashes = batch.phrases
                grades = span_grades(batch, part, start, hashes) > 0
                targets = {
                    name: span_tags(batch, start[grades[:, at]], stop[grades[:, at]]) for name, at in heads.items()
                }
                if code == "en":
                    tagged, is_padding = english.detector.tagger.read(batch), batch.form_id == PADDING
                    link = tagged.tags[:, :, tagged.heads.index("link")].copy()
                    link[OUTSIDE] /= 2
                    guesses = {"word_class": tagged.word_class, "entity_kind": tagged.entity_kind, "link": link.T}
                    targets |= {name: np.where(is_padding, IGNORED, each.argmax(1)) for name, each in guesses.items()}
                yield TrainingExample(batch, targets, effort.english_epochs if code == "en" else epochs)


def fit_tagger(table: UnigramTable, examples: Sequence[TrainingExample], effort: Effort) -> Arrays:
    torch.manual_seed(0)
    network = TaggerNetwork(table, effort.width, SHAPE)
    train_tagger(network, examples, rate=5e-3, step_tokens=3000, seed=0)
    return network.to_tagger().arrays


def model_of(table: UnigramTable, tagger_arrays: Arrays, ranker_arrays: Arrays | None = None) -> FastModel:
    tagger = Tagger(table, tagger_arrays, SHAPE)
    detector = FastDetector(tagger, _HEAD_WEIGHTS, _THRESHOLD, CandidateRules(_CANDIDATE_PROBABILITY))
    ranker = LearnedRanker(tagger, Lexicon.empty(), ranker_arrays or {}, FEATURES)
    return FastModel(detector, ranker, default_language(UNDETERMINED), tag_order=without_repeats_or_guesses)


def fit_ranker(readings: Sequence[tuple[FastModel, ByLanguage]], effort: Effort) -> Arrays:
    """Each model reads the texts that it is paired with."""
    english, others = list[RankingSet](), list[RankingSet]()
    for model, documents in readings:
        for code, its in documents.items():
            reader = replace(model, language=default_language(code))
            (english if code == "en" else others).extend(RankingSet.of(some_untitled(its, _UNTITLED_SHARE, 0), reader))
    mix = [Corpus(RankingSet.join(english), 0.45), Corpus(RankingSet.join(others), 0.55)]
    for grades in (each.candidates.grades for each in mix):
        grades[grades[:, ACCEPTED] > grades[:, KEY], WEIGHT] = _ACCEPTABLE_WEIGHT
    return averaged(
        [train_ranker(mix, steps=effort.ranker_steps, rate=6e-3, seed=seed, width=32) for seed in range(effort.rankers)]
    )
