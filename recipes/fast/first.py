"""The first stage: a model from nothing, taught by Wikipedia and the research corpora."""

import random
from dataclasses import replace

import torch

from keyconcept.models.fast.detector import FastDetector
from keyconcept.models.fast.lexicon import Lexicon
from keyconcept.models.fast.model import FastModel
from keyconcept.models.fast.ranker import LearnedRanker
from keyconcept.models.fast.tagger import Tagger
from keyconcept.models.fast.training.network import TaggerNetwork
from keyconcept.models.fast.training.tagging import TrainingExample, train_tagger
from keyconcept.models.word_table import WordTable
from keyconcept.readers.examples import Example
from keyconcept.text.versions import ENGLISH
from keyconcept.training.grades import Graded
from recipes.fast import corpora, grammar, meaning, ranking, student, targets
from recipes.steps import Steps

# Each corpus's share of the ranker's training, chosen on the dev files.
RANKER_MIX = {"acm": 2.0, "inspec": 1.0, "semeval2017": 1.4, "semeval2010": 0.7, "report": 1.0, "lesson": 1.0}
RANKER_MIX |= {"untitled": 1.0, "excerpts": 0.5}
HEAD_WEIGHTS = {"term": 0.6, "index_term": 0.15, "link": 0.15, "noun_phrase": 0.1}
WIKIPEDIA_HEAD_WEIGHTS = {"link": 0.7, "noun_phrase": 0.15, "title": 0.15}
THRESHOLD = 0.2


def texts_to_distil(
    data: corpora.Corpora, parsed: list[Example], parses: list[grammar.Grammar], seed: int
) -> list[str]:
    """Noun phrases, keywords, titles and openings: the kinds of text that the ranker compares."""
    spans = ((e.document.text, parse.noun_phrases.tolist()) for e, parse in zip(parsed, parses, strict=True))
    phrases = [text[start:end].lower() for text, ranges in spans for start, end in ranges if end - start < 60]
    phrases = list(dict.fromkeys(phrases + [phrase.lower() for e in data.keywords for phrase in e.phrases]))
    random.Random(seed).shuffle(phrases)
    documents = [example.document for example in data.unlinked[:14_000] + data.keywords[:8000]]
    openings = [f"{document.title}. {document.text}"[:480].rpartition(" ")[0] for document in documents]
    titles = [example.document.title for example in data.keywords[8000:28_000]]
    return [text for text in phrases[:300_000] + openings + titles if ENGLISH.phrase_forms(text)]


def teach_tagger(table: WordTable, taught: list[TrainingExample], seed: int) -> Tagger:
    torch.manual_seed(seed)
    network = TaggerNetwork(table, train_table=True)
    train_tagger(network, taught, rate=4e-3, step_tokens=4096, seed=seed)
    return network.to_tagger()


def build(data: corpora.Corpora, memory: Lexicon, step: Steps, spacy_model: str, seed: int) -> FastModel:
    parsed = targets.texts_to_parse(data)
    parses = step("grammar", lambda: grammar.annotate([example.document for example in parsed], spacy_model))
    table = step("table", lambda: meaning.distil(texts_to_distil(data, parsed, parses, seed), seed=seed))
    tagger = step("tagger", lambda: teach_tagger(table, targets.build(data, parsed, parses, memory.titles), seed))

    detector = FastDetector(tagger, HEAD_WEIGHTS if data.terms else WIKIPEDIA_HEAD_WEIGHTS, THRESHOLD)
    unranked = FastModel(detector, LearnedRanker(tagger, memory, {}), ENGLISH)
    documents = {name: list(map(Graded.of, examples)) for name, examples in data.for_ranker.items()}
    weights = step("ranker", lambda: ranking.fitted(ranking.candidates(documents, unranked), RANKER_MIX, seed))
    narrow = step("student", lambda: student.narrowed(tagger, data, seed))
    return FastModel(replace(detector, tagger=narrow), LearnedRanker(narrow, memory, weights), ENGLISH)
