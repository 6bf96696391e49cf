"""Rank the texts that a query has found: by BM25, by meaning, and by their likeness to the best of them."""

import json
from pathlib import Path

import numpy as np

from keyconcept.arrays import Floats, locate
from keyconcept.collection.profiles import NAME_WEIGHT, TextProfiles, terms_of
from keyconcept.collection.query import Query
from keyconcept.collection.statistics import Statistics
from keyconcept.corpus.meanings import near_words
from keyconcept.corpus.similarity import TermRows
from keyconcept.corpus.words import stems_of

_SATURATION, _LENGTH_WEIGHT = 1.5, 0.75  # BM25's k1 and b
_FEEDBACK_SHARPNESS = 6
_NEIGHBOURS = 5
_NEAR_WORDS, _UNRELATED = 8, 0.3
WEIGHTS_FILE = Path(__file__).with_name("search_weights.json")  # written by `python -m recipes.search`
# For each kind of collection and each feature: its weight if the collection has all the query's words, and if none.
WEIGHTS: dict[str, dict[str, list[float]]] = json.loads(WEIGHTS_FILE.read_bytes())["weights"]


def relevance(query: Query, texts: TextProfiles, statistics: Statistics, encoding: Floats | None) -> Floats:
    """From 0 to 1, for each of the texts. Only their order and the gaps between them mean anything."""
    columns, weights = features(query, texts, statistics, encoding), WEIGHTS[kind_of(statistics, encoding)]
    shares = query.known_share, 1 - query.known_share
    scores = np.asarray(sum(np.dot(weights[name], shares) * column for name, column in columns.items()))
    return np.exp((scores - scores.max()) / 5) * columns["words_or_near_ones"].max().clip(0.2, 1)


def kind_of(statistics: Statistics, encoding: Floats | None) -> str:
    return "encoded" if encoding is not None else "english" if statistics.languages[0] == "en" else "other"


def features(query: Query, texts: TextProfiles, statistics: Statistics, encoding: Floats | None) -> dict[str, Floats]:
    """`encoding` is the query's, from the encoder of an `accurate` model."""
    counts = texts.terms["in_text"] + NAME_WEIGHT * texts.terms["in_names"].astype(np.float32)
    word_counts = _word_counts(query, texts, counts)
    bm25, meaning = _bm25(query, texts, word_counts, statistics), texts.meanings @ query.meaning
    encoded = (
        {} if encoding is None else {"encoding": statistics.encodings.of(texts.contents, len(encoding)) @ encoding}
    )

    # Pseudo-relevance feedback: what is like the best hits is probably wanted too.
    first_scores = bm25 * query.known_share + meaning + encoded.get("encoding", 0)
    best = np.exp(_FEEDBACK_SHARPNESS * (first_scores - first_scores.max()))
    best /= best.sum()
    weights = (1 + np.log(counts)) * statistics.rarity(texts.terms["term"])
    likeness = TermRows.of(texts.rows, texts.terms["term"], weights, len(texts)).products()
    np.fill_diagonal(likeness, 0)
    nearest = likeness * (likeness >= np.sort(likeness, axis=1)[:, -min(_NEIGHBOURS, len(texts)), None])
    topics = statistics.topics.of(texts.contents, len(query.meaning))
    return encoded | {
        "bm25": bm25,
        "words_or_near_ones": _coverage(query, texts, word_counts),
        "meaning": meaning,
        "name_meaning": texts.name_meanings @ query.meaning,
        "topic": topics @ query.meaning,
        # Toward itself, a text counts as much as its nearest neighbour does, so that a lone best hit is not passed.
        "like_best_in_words": likeness @ best + likeness.max(axis=1) * best,
        "like_best_in_meaning": topics @ (best @ topics),
        "neighbours_score": nearest @ (first_scores - first_scores.mean()) / (nearest.sum(axis=1) + 0.3),
    }


def _word_counts(query: Query, texts: TextProfiles, counts: Floats) -> Floats:
    """Text × word of the query, in all its forms."""
    order, found = np.argsort(query.terms), np.zeros((len(texts), len(query.words)))
    places, is_asked = locate(query.terms[order], texts.terms["term"])
    asked = order[places[is_asked]]
    words, worths = np.array([form.word for form in query.forms]), np.array([form.worth for form in query.forms])
    np.add.at(found, (texts.rows[is_asked], words[asked]), counts[is_asked] * worths[asked])
    return found


def _bm25(query: Query, texts: TextProfiles, counts: Floats, statistics: Statistics) -> Floats:
    """As a share of the best text's."""
    lengths = np.bincount(texts.rows, texts.terms["in_text"], len(texts)) / statistics.mean_length
    saturated = counts / (counts + _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * lengths[:, None]))
    scores = saturated @ query.weights
    return scores / (scores.max() + 1e-9)


def _coverage(query: Query, texts: TextProfiles, counts: Floats) -> Floats:
    """The share of the query that a text has. In English, a word of like meaning counts in part for the word itself."""
    best = counts.clip(max=1)
    if query.is_english:
        words, cosines = near_words(query.words, _NEAR_WORDS)
        distinct, places = np.unique(terms_of(stems_of(words)), return_inverse=True)
        columns, is_wanted = locate(distinct, texts.terms["term"])
        has = np.zeros((len(texts), len(distinct)), bool)
        has[texts.rows[is_wanted], columns[is_wanted]] = True
        best = np.maximum(best, (has[:, places.reshape(cosines.shape)] * cosines).max(axis=2))
    return ((best - _UNRELATED) / (1 - _UNRELATED)).clip(0) @ query.weights / query.weights.sum()
