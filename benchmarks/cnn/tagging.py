"""Filters in front of TF-IDF on whole articles (section 5.5), and the size of the index that each leaves."""

import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from keyconcept import Document
from keyconcept.arrays import Hashes, locate
from keyconcept.frequencies import count_frequencies
from keyconcept.models.cnn.architecture import NGRAM_WORDS
from keyconcept.models.model import Model
from keyconcept.readers.titles import read_titles
from keyconcept.stages.detect import Detector
from keyconcept.stages.pipeline import Pipeline
from keyconcept.stages.select import TopTags
from keyconcept.stages.tfidf import TfidfRanker
from keyconcept.text.batch import TokenBatch, batches
from keyconcept.text.language import Language
from keyconcept.text.phrase_tables import PhraseCounts

TOP = 5
LONG = 4
# The title list folds these too, though Unicode does not take them apart.
_PLAIN = str.maketrans("’łøđ", "'lod")


def top_tags(model: Model | Pipeline, articles: Sequence[Document]) -> list[str]:
    pipeline = Pipeline(model.detector, model.ranker, model.language, TopTags(TOP))
    return [concept.text for result in pipeline.run(articles) for concept in result]


def as_in_paper(detector: Detector, articles: Sequence[Document], language: Language) -> Pipeline:
    """A filter in front of plain TF-IDF, whose frequencies are counted on the articles to tag."""
    counted = count_frequencies(articles, detector, language).frequencies()
    return Pipeline(detector, TfidfRanker(counted, detector.threshold, weighted=False), language)


def _folded(phrase: str) -> str:
    decomposed = unicodedata.normalize("NFKD", phrase.lower().translate(_PLAIN))
    return "".join(character for character in decomposed if not unicodedata.combining(character))


def listed(tags: Iterable[str], titles: Path) -> set[str]:
    """The tags that are titles to the letter, but for case and accents. Our own keys would be more lenient."""
    folded = {tag: _folded(tag) for tag in tags}
    wanted = set(folded.values())
    found = wanted.intersection(title.lower() if title.isascii() else _folded(title) for title in read_titles(titles))
    return {tag for tag, plain in folded.items() if plain in found}


def tag_figures(tags: list[str], titles: set[str], language: Language, trained_on: PhraseCounts | None = None) -> dict:
    is_title = np.array([tag in titles for tag in tags])
    is_long = np.array([len(language.phrase_forms(tag)) > 1 for tag in tags])
    figures = {"precision": is_title.mean(), "longer": is_long.mean(), "longer precision": is_title[is_long].mean()}
    if trained_on is not None:
        new = ~trained_on.contains(np.array([language.phrase_hash(tag) for tag in tags], np.uint64))
        figures |= {"new": new.mean(), "new precision": is_title[new].mean()}
    return figures


def filter_figures(detector: Detector, articles: Sequence[Document], titles: Hashes, language: Language) -> dict:
    """Over the articles' distinct n-grams without punctuation, for each length; last, for lengths from `LONG` on."""
    found: list[list[Hashes]] = [[] for _ in range(NGRAM_WORDS)]
    passed: list[list[Hashes]] = [[] for _ in range(NGRAM_WORDS)]
    for part in batches(articles):
        batch = TokenBatch(part, language)
        spans = detector.detect(batch)
        accepted = batch.span_hashes(spans.start, spans.stop)
        for length, _, hashes in batch.ngrams(NGRAM_WORDS):
            found[length - 1].append(hashes)
            passed[length - 1].append(accepted[spans.stop - spans.start == length])

    def sizes(parts: list[list[Hashes]]) -> tuple[np.ndarray, np.ndarray]:
        distinct = [np.unique(np.concatenate(part)) for part in parts]
        counts = np.array([[len(hashes), locate(titles, hashes)[1].sum()] for hashes in distinct])
        return tuple(np.vstack([counts, counts[LONG - 1 :].sum(axis=0)]).T)

    (ngrams, all_titles), (kept, kept_titles) = sizes(found), sizes(passed)
    figures = {"recall": kept_titles / np.maximum(all_titles, 1), "precision": kept_titles / np.maximum(kept, 1)}
    return {name: values.tolist() for name, values in (figures | {"ngrams": ngrams, "kept": kept}).items()}
