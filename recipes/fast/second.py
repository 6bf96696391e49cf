"""The second stage: go on from a first model's word table and tagger, with everyday texts and a teacher."""

import random
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from keyconcept.models.accurate.model import AccurateModel
from keyconcept.models.fast.detector import CandidateRules, FastDetector
from keyconcept.models.fast.features import VERSION_1_FEATURES
from keyconcept.models.fast.lexicon import Lexicon
from keyconcept.models.fast.model import FastModel
from keyconcept.models.fast.ranker import LearnedRanker
from keyconcept.models.fast.tagger import Tagger
from keyconcept.records import Document
from keyconcept.stages.select import without_repeats
from keyconcept.text.versions import ENGLISH
from keyconcept.training.grades import Graded
from recipes import everyday
from recipes.fast import grammar, ranking, refine, teaching
from recipes.fast.corpora import Corpora, opening
from recipes.fast.first import HEAD_WEIGHTS, THRESHOLD
from recipes.steps import Steps

FEATURES = (*VERSION_1_FEATURES, "layout", "neighbours", "meaning")
RULES = CandidateRules(probability=0.1, verb_penalty=2.5, skips_cited_names=True)
# Each corpus's share of the ranker's training, chosen on the dev files.
EVERYDAY_MIX = {"everyday": 5.0, "taught_everyday": 4.5, "taught_articles": 0.5, "taught_notes": 0.7}
RANKER_MIX = EVERYDAY_MIX | {"acm": 3.0, "inspec": 1.0, "semeval2017": 0.6, "semeval2010": 0.25, "passages": 1.5}
RANKER_MIX |= {"report": 0.35, "lesson": 0.35, "untitled": 0.5, "books": 0.2}
# Model-written.
STOCK_HEADINGS = """
abstract, acknowledgement, acknowledgment, action item, agenda, appendix, attendee, author, background, basic usage,
benchmark, changelog, conclusion, configuration, contact, content, contributing, contribution, contributor, credit,
definition, dependency, description, detail, development, direction, discussion, documentation, example, exercise, FAQ,
feature, feedback, future work, getting started, history, ingredient, installation, instruction, introduction,
key feature, known issue, licence, license, limitation, link, method, motivation, next step, note, option, overview,
parameter, preparation, prerequisite, quick start, quickstart, reference, related work, requirement, resource, result,
roadmap, running tests, setup, sponsor, summary, support, synopsis, table of contents, testing, troubleshooting, usage
"""
_UNTITLED_SHARE = 0.15
_PARSED_TEXTS, _PARSED_ARTICLES, _KEPT_TEXTS = 3000, 1300, 4000


def build(
    folder: Path,
    data: Corpora,
    first: FastModel,
    teacher: AccurateModel,
    memory: Lexicon,
    step: Steps,
    spacy_model: str,
    seed: int,
) -> FastModel:
    labelled, unlabelled = everyday.labelled(folder), everyday.unlabelled(folder)
    graded = {"everyday": labelled}
    for name, documents in teaching.texts(data, unlabelled, seed).items():
        graded[name] = step(name, lambda: teaching.graded(teacher, documents))  # noqa: B023 (called at once)
    texts = [each.document for each in labelled] + unlabelled
    parsed = step("everyday_grammar", lambda: _parsed(texts, data, spacy_model, seed))
    every_graded = [each for documents in graded.values() for each in documents]
    tagger = step(
        "refined", lambda: refine.refined(first.detector.tagger, every_graded, parsed, kept_texts(data), seed)
    )

    # The small corpora of long texts are too few for a ranker that reads word vectors: it learns them by heart.
    # The first ranker reads none, and passes on what they taught it.
    graded["passages"] = step("passages", lambda: teaching.graded(first, teaching.long_passages(data, seed)))
    model = unranked(tagger, memory)
    found = ranking.candidates(ranker_corpora(folder, data, graded, seed), model)
    weights = ranking.fitted(found, RANKER_MIX, seed, on_scale=list(EVERYDAY_MIX))
    return replace(model, ranker=replace(model.ranker, arrays=weights))


def unranked(tagger: Tagger, memory: Lexicon) -> FastModel:
    detector = FastDetector(tagger, HEAD_WEIGHTS, THRESHOLD, RULES)
    ranker = LearnedRanker(tagger, memory, {}, FEATURES, tuple(STOCK_HEADINGS.strip().replace("\n", " ").split(", ")))
    return FastModel(detector, ranker, ENGLISH, tag_order=without_repeats)


def kept_texts(data: Corpora) -> list[Document]:
    """A sample of what the first tagger learned from."""
    articles = [opening(example, 1200) for example in data.unlinked[: _KEPT_TEXTS // 2]]
    return [
        example.document for example in (data.terms + data.index_terms) * 2 + data.keywords[:_KEPT_TEXTS] + articles
    ]


def ranker_corpora(
    folder: Path, data: Corpora, graded: Mapping[str, list[Graded]], seed: int
) -> dict[str, list[Graded]]:
    corpora = {name: everyday.some_untitled(documents, _UNTITLED_SHARE, seed) for name, documents in graded.items()}
    corpora |= {name: list(map(Graded.of, each)) for name, each in data.for_ranker.items() if name in RANKER_MIX}
    corpora["books"] = everyday.book_sections(folder, with_emphasis=True)
    return corpora


def _parsed(documents: list[Document], data: Corpora, spacy_model: str, seed: int) -> list[refine.Parsed]:
    chosen = random.Random(seed).sample(documents, min(_PARSED_TEXTS, len(documents)))
    texts = [text for document in chosen if (text := teaching.plain_text(document))]
    texts += [opening(example, 1200).document.text for example in data.unlinked[:_PARSED_ARTICLES]]
    return list(zip(texts, grammar.annotate(list(map(Document, texts)), spacy_model), strict=True))
