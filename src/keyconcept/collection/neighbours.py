"""The documents that are most like one."""

import numpy as np

from keyconcept.arrays import Floats
from keyconcept.collection import contents, profiles
from keyconcept.collection.database import Store
from keyconcept.collection.folding import folded
from keyconcept.collection.profiles import TextProfiles, terms_of
from keyconcept.collection.query import match_for
from keyconcept.collection.statistics import Statistics
from keyconcept.corpus.words import stems_of, words_of

_TELLING_WORDS, _TEXTS_COMPARED = 40, 400
_MOST_BY_MEANING, _LOWEST_COSINE = 30, 0.4
_MOST_CHARS = 100_000


def likeness_to(store: Store, content: int) -> dict[int, float]:
    """From 0 to 1, by words, titles, openings and meaning, for the contents that are near it in either."""
    statistics = Statistics.of(store)
    found = profiles.candidates(store, match_for(_telling_words(store, content, statistics), []), _TEXTS_COMPARED)
    (topic,) = statistics.topics.of([content], 1)
    found += statistics.topics.nearest(topic, _MOST_BY_MEANING, _LOWEST_COSINE)
    texts = TextProfiles.of(store, [content, *found])
    scores = _likeness(texts, texts.contents.index(content), statistics).tolist()
    return {other: score for other, score in zip(texts.contents, scores, strict=True) if other != content}


def _telling_words(store: Store, content: int, statistics: Statistics) -> list[str]:
    """Those with the highest TF-IDF that another text has too."""
    document = contents.load(store, content)
    text = f"{document.title} {document.text[profiles.body_start(store, content) :][:_MOST_CHARS]}"
    words = sorted(set(words_of(folded(text))))
    word_of = dict(zip(terms_of(stems_of(words)).tolist(), words, strict=True))
    own = TextProfiles.of(store, [content]).terms
    weights = np.log1p(own["in_text"] + 3.0 * own["in_names"]) * statistics.rarity(own["term"])
    shared = own["term"][np.argsort(-weights, kind="stable")]
    shared = shared[statistics.frequency(shared) > 1].tolist()
    return [word_of[term] for term in shared if term in word_of][:_TELLING_WORDS]


def _likeness(texts: TextProfiles, row: int, statistics: Statistics) -> Floats:
    terms, in_names = texts.terms, texts.terms["in_names"].astype(float)
    rarity, is_own = statistics.rarity(terms["term"]), texts.rows == row
    places = np.searchsorted(terms["term"][is_own], terms["term"])

    def cosines(counts: Floats) -> Floats:
        weights = np.where(counts > 0, 1 + np.log(counts.clip(1)), 0) * rarity
        weights /= np.sqrt(np.bincount(texts.rows, weights**2, len(texts)) + 1e-9)[texts.rows]
        is_shared = np.append(terms["term"][is_own], -1)[places] == terms["term"]
        products = weights * np.append(weights[is_own], 0)[places] * is_shared
        return np.bincount(texts.rows, products, len(texts)).astype(float)

    topics = statistics.topics.of(texts.contents, 1)
    closeness = topics @ topics[row]
    scores = (
        0.55 * cosines(terms["in_text"] + 3 * in_names)
        + 0.1 * cosines(in_names)
        + 0.15 * cosines(terms["in_opening"] + 2 * in_names)
        + 0.2 * np.exp(2 * (closeness - 1))
    )
    # A translation shares few words, and so its meaning has to stand in for them.
    is_other_language = np.array(texts.languages) != texts.languages[row]
    return np.where(is_other_language, np.maximum(scores, 0.8 * closeness.clip(0, 1) ** 3), scores)
