"""Rank the texts that have some of a query's words: by BM25, by meaning, and by their likeness to the best of them."""

import json
from pathlib import Path

import numpy as np

from keyconcept.arrays import Floats, locate, unit_rows
from keyconcept.collection.folding import folded
from keyconcept.collection.profiles import NAME_WEIGHT, Statistics, TextProfiles, terms_of
from keyconcept.collection.query import Query
from keyconcept.corpus.similarity import TermRows, near_words, word_meanings
from keyconcept.corpus.words import stems_of, words_of

_SATURATION, _LENGTH_WEIGHT = 1.5, 0.75  # BM25's k1 and b
_FEEDBACK_SHARPNESS = 6
_NEIGHBOURS = 5
_NEAR_WORDS, _UNRELATED = 8, 0.3
WEIGHTS_FILE = Path(__file__).with_name("search_weights.json")  # written by `python -m recipes.search`
WEIGHTS: dict[str, float] = json.loads(WEIGHTS_FILE.read_bytes())["weights"]


def relevance(query: Query, texts: TextProfiles, statistics: Statistics) -> Floats:
    """From 0 to 1, for each of the texts. Only their order and the gaps between them mean anything."""
    columns = features(query, texts, statistics)
    scores = np.asarray(sum(WEIGHTS[name] * column for name, column in columns.items()))
    return np.exp((scores - scores.max()) / 5) * columns["words_or_near_ones"].max().clip(0.2, 1)


def features(query: Query, texts: TextProfiles, statistics: Statistics) -> dict[str, Floats]:
    counts = texts.terms["in_text"] + NAME_WEIGHT * texts.terms["in_names"].astype(np.float32)
    bm25 = _bm25(query, texts, counts, statistics)
    asked = unit_rows(word_meanings(words_of(folded(query.text))).sum(axis=0, keepdims=True))[0]
    meaning = texts.meanings @ asked

    # Pseudo-relevance feedback: what is like the best hits is probably wanted too.
    first_scores = bm25 + meaning
    best = np.exp(_FEEDBACK_SHARPNESS * (first_scores - first_scores.max()))
    best /= best.sum()
    weights = (1 + np.log(counts)) * statistics.rarity(texts.terms["term"])
    likeness = TermRows.of(texts.rows, texts.terms["term"], weights, len(texts)).products()
    np.fill_diagonal(likeness, 0)
    nearest = likeness * (likeness >= np.sort(likeness, axis=1)[:, -min(_NEIGHBOURS, len(texts)), None])
    topics = unit_rows(texts.meanings - statistics.mean_meaning)
    return {
        "bm25": bm25,
        "words_or_near_ones": _coverage(query, texts),
        "meaning": meaning,
        "name_meaning": texts.name_meanings @ asked,
        # Toward itself, a text counts as much as its nearest neighbour does, so that a lone best hit is not passed.
        "like_best_in_words": likeness @ best + likeness.max(axis=1) * best,
        "like_best_in_meaning": topics @ (best @ topics),
        "neighbours_score": nearest @ (first_scores - first_scores.mean()) / (nearest.sum(axis=1) + 0.3),
    }


def _bm25(query: Query, texts: TextProfiles, counts: Floats, statistics: Statistics) -> Floats:
    """As a share of the best text's."""
    order = np.argsort(query.terms)
    places, is_asked = locate(query.terms[order], texts.terms["term"])
    rows, counts = texts.rows[is_asked], counts[is_asked]
    lengths = np.bincount(texts.rows, texts.terms["in_text"], len(texts)) / statistics.mean_length
    saturated = counts / (counts + _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * lengths[rows]))
    scores = np.bincount(rows, query.weights[order][places[is_asked]] * saturated, len(texts))
    return scores / (scores.max() + 1e-9)


def _coverage(query: Query, texts: TextProfiles) -> Floats:
    """The share of the query that a text has, where a word of like meaning counts in part for the word itself."""
    words, cosines = near_words(query.words, _NEAR_WORDS)
    terms = np.column_stack([query.terms, terms_of(stems_of(words)).reshape(cosines.shape)])
    worth = np.column_stack([np.ones(len(terms)), cosines])
    distinct, places = np.unique(terms, return_inverse=True)
    columns, is_wanted = locate(distinct, texts.terms["term"])
    has = np.zeros((len(texts), len(distinct)), bool)
    has[texts.rows[is_wanted], columns[is_wanted]] = True
    best = (has[:, places.reshape(terms.shape)] * worth).max(axis=2)
    return ((best - _UNRELATED) / (1 - _UNRELATED)).clip(0) @ query.weights / query.weights.sum()
