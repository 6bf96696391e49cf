"""Build the language-neutral model: word usage from Wikipedia, a detector taught by `fast`, and a ranker."""

import argparse
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from keyconcept import Document
from keyconcept.arrays import Bools, Ints, locate
from keyconcept.models import catalog
from keyconcept.models.fast.training.ranking import Corpus, RankingSet, averaged, train_ranker
from keyconcept.models.folder import check_writable
from keyconcept.models.neutral.detector import NeutralDetector, count_repeats, possible_spans, span_features
from keyconcept.models.neutral.model import NeutralModel
from keyconcept.models.neutral.ranker import NeutralRanker, neutral_features
from keyconcept.models.neutral.usage import WordCounts, ending_hashes, read_usage, situations, spelling_hashes
from keyconcept.models.perceptron import Perceptron
from keyconcept.readers.examples import Example
from keyconcept.readers.titles import read_titles
from keyconcept.stages.group import group
from keyconcept.text import roles
from keyconcept.text.batch import TokenBatch, batches
from keyconcept.text.language import Language
from keyconcept.text.phrase_tables import PhraseCounts
from keyconcept.text.versions import language_for
from keyconcept.training.card import card
from keyconcept.training.labels import gold_hashes, in_batches
from recipes import wikipedia
from recipes.fast import corpora

LANGUAGES = ("de", "es", "fr", "it", "zh")
# Every language is counted over as many words, so that a count means the same in each.
COUNTED_WORDS = 250_000
FEWEST_OCCURRENCES = 3
THRESHOLD = 0.4
RANKERS = 4
DETECTOR_STEPS, RANKER_STEPS = 2500, 600
TEXTS_WITHOUT_COUNTS = 400
_TEACHER_SURE = 0.25
_SPANS_A_GROUP = 150


def neutral_language(code: str) -> Language:
    return language_for(code, for_neutral_model=True)


def count_usage(articles: Sequence[Document], language: str) -> WordCounts:
    word_hashes, endings, seen = [], [], []
    for part in batches(articles):
        batch = TokenBatch(part, neutral_language(language))
        content = batch.has_role(roles.STARTS)
        word_hashes.append(spelling_hashes(batch)[batch.form_id[content]])
        endings.append(ending_hashes(batch)[batch.form_id[content]])
        seen.append(situations(batch)[content].astype(np.int64))
        if sum(map(len, seen)) >= COUNTED_WORDS:
            break
    tables = (PhraseCounts.of(np.concatenate(keys), np.concatenate(seen)) for keys in (word_hashes, endings))
    kept = ((table, table.counts[:, 0] >= FEWEST_OCCURRENCES) for table in tables)
    return WordCounts(*(PhraseCounts(table.keys[rows], table.counts[rows]) for table, rows in kept))


def detector_examples(
    batch: TokenBatch, known: WordCounts | None, start: Ints, stop: Ints, is_term: Bools
) -> RankingSet:
    rows = span_features(read_usage(batch, known), start, stop, count_repeats(batch, start, stop))
    order = np.argsort(start, kind="stable")
    return RankingSet.labelled(rows[order], is_term[order], np.bincount(np.arange(len(start)) // _SPANS_A_GROUP))


def taught_by_fast(documents: Sequence[Document], known: WordCounts | None) -> Iterator[RankingSet]:
    """English is cut into the same tokens with and without its rules, so the teacher's spans fit."""
    teacher = catalog.load("fast").detector
    noun_phrase = teacher.tagger.shape.heads.index("noun_phrase")
    for part in batches(documents):
        batch, english = TokenBatch(part, neutral_language("en")), TokenBatch(part)
        start, stop = possible_spans(batch)
        is_whole = teacher.tagger.read(english).span_probabilities(start, stop)[:, noun_phrase] > 0.5
        is_term = teacher.score_spans(english, start, stop) > _TEACHER_SURE
        yield detector_examples(batch, known, start, stop, is_whole | is_term)


def taught_by_titles(
    articles: Sequence[Document], titles: Path, language: str, known: WordCounts | None
) -> Iterator[RankingSet]:
    """A title counts unless it lies inside a longer one."""
    rules = neutral_language(language)
    listed = np.unique(np.fromiter((rules.phrase_hash(title) for title in read_titles(titles)), np.uint64))
    for part in batches(articles):
        batch = TokenBatch(part, rules)
        start, stop = possible_spans(batch)
        is_title = locate(listed, batch.span_hashes(start, stop))[1] & (batch.end[stop - 1] - batch.start[start] > 1)
        reach = np.zeros(len(batch), np.int64)
        np.maximum.at(reach, start[is_title], stop[is_title])
        is_inside = (reach[start] > stop) | (np.maximum.accumulate(reach)[start - 1] >= stop)
        yield detector_examples(batch, known, start, stop, is_title & ~is_inside)


def ranker_examples(examples: Sequence[Example], language: str, detector: NeutralDetector) -> Iterator[RankingSet]:
    for batch, gold in in_batches(examples, neutral_language(language)):
        detection = detector.detect(batch)
        candidates = group(batch, detection)
        is_gold = locate(gold_hashes(batch, gold), batch.localize(candidates.hashes, candidates.document))[1]
        sizes = np.bincount(candidates.document)
        yield RankingSet.labelled(neutral_features(candidates, detection.usage), is_gold, sizes[sizes > 0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the model folder to write")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    check_writable(arguments.output)
    data, seed = arguments.data, arguments.seed

    english = corpora.load(data, wikipedia_only=False, seed=seed)
    articles = {language: wikipedia.split(data, language)[0] for language in LANGUAGES}
    for each in articles.values():
        random.Random(seed).shuffle(each)
    # Openings, so that a few long articles do not make their own words seem common.
    known = {
        language: count_usage([replace(a, text=a.text[:12_000]) for a in each], language)
        for language, each in (articles | {"en": [example.document for example in english.unlinked]}).items()
    }
    labelled = english.for_ranker | {"acm": english.for_ranker["acm"][:2500]}
    texts = [e.document for name in ("report", "lesson") for e in labelled[name]]
    texts += [e.document for name in ("inspec", "excerpts") for e in labelled[name][:600]]
    texts += [e.document for e in labelled["semeval2010"][:10]]
    random.Random(seed).shuffle(texts)

    # A part of each corpus goes without its language's counts, as most languages must.
    uncounted, counted = texts[:TEXTS_WITHOUT_COUNTS], texts[TEXTS_WITHOUT_COUNTS:]
    sources = [(taught_by_fast(counted, known["en"]), 2.0), (taught_by_fast(uncounted, None), 1.0)]
    for language in ("it", "zh"):
        openings = [
            replace(article, text=article.text[: 3000 if language == "it" else 800]) for article in articles[language]
        ]
        titles = wikipedia.titles(data, language)
        sources.append((taught_by_titles(openings, titles, language, known[language]), 0.7))
    mix = [Corpus(RankingSet.join(list(parts)), share) for parts, share in sources]
    detector = NeutralDetector(
        known, Perceptron(train_ranker(mix, steps=DETECTOR_STEPS, rate=5e-3, seed=seed)), THRESHOLD
    )

    shares = {
        "acm": 2.0,
        "inspec": 0.4,
        "semeval2010": 1.0,
        "report": 1.5,
        "lesson": 1.0,
        "untitled": 0.7,
        "excerpts": 0.3,
    }
    mix = [
        Corpus(RankingSet.join(list(ranker_examples(labelled[name], "en", detector))), shares[name]) for name in shares
    ]
    unknown = labelled["report"] + labelled["lesson"] + labelled["acm"][:800] + labelled["semeval2010"][:30]
    mix.append(Corpus(RankingSet.join(list(ranker_examples(unknown, "en", replace(detector, known={})))), 2.0))
    rankers = [train_ranker(mix, steps=RANKER_STEPS, rate=5e-3, seed=seed * RANKERS + each) for each in range(RANKERS)]

    detector = replace(detector, known={language: known[language] for language in LANGUAGES})
    summary = (
        f"A detector and ranker for languages other than English. Made by `python -m recipes.neutral`, seed {seed}."
    )
    credits = [
        "Wikipedia in German, Spanish, French, Italian, Chinese and English, by its contributors. CC BY-SA.",
        "Keyphrases for 520 English Wikipedia passages: model-labelled. Function words: model-written.",
        "inspec, semeval2010 and acm, and the tagger of `fast` as a teacher: see that model's card for their terms.",
    ]
    model = NeutralModel(detector, NeutralRanker(Perceptron(averaged(rankers))), language_for("und"))
    model.save(arguments.output, card("neutral", summary, data_and_terms=credits))


if __name__ == "__main__":
    main()
