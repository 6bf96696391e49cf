"""Find documents by concept, alias, words or meaning, each with the passage that shows why."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, islice

import numpy as np

from keyconcept.arrays import Floats
from keyconcept.batch_mode import batch_mode
from keyconcept.collection import contents, documents, encodings, names, passages, profiles
from keyconcept.collection.database import Store, storable, value
from keyconcept.collection.filters import Filters
from keyconcept.collection.folding import folded
from keyconcept.collection.passages import Passage, PassageFinder
from keyconcept.collection.profiles import TextProfiles
from keyconcept.collection.query import Query, match_for, understand
from keyconcept.collection.relevance import relevance
from keyconcept.collection.statistics import Statistics
from keyconcept.corpus.words import stems_of, words_of
from keyconcept.lazy_regex import lazy_regex
from keyconcept.records import Document, is_within

__all__ = ["Answer", "Hit", "Passage", "concept_hits", "find", "search"]

# So many of the best texts by BM25 are ranked again, by all that is known of them. The rest follow them in that order.
RERANK_DEPTH = 100
_READ_FOR_IDENTIFIER = 300  # texts, of those that have its words in a row
_HYPHENATED_PAIR = lazy_regex(r"\p{L}+-\p{L}+")
_MOST_MEANINGS = 5
_TOO_COMMON = 0.1
_BEST_BY_WORDS = 0.49
_MOST_BY_MEANING = 20
_LOWEST_COSINES = 0.2, 0.45  # of a hit by meaning: if the collection has none of the words, and if it has all
_NO_FILTERS = Filters()


@dataclass(frozen=True)
class Hit:
    id: str
    file: str
    title: str
    score: float
    concept: str | None  # None for a hit by words or meaning alone
    passage: Passage
    tags: list[str]
    by_meaning: bool = False  # it has none of the query's words


@dataclass(frozen=True)
class Answer:
    hits: list[Hit]
    total: int
    corrected: str | None  # what was searched for, if not what was typed


@dataclass(frozen=True)
class _Found:
    content: int
    score: float
    concept: int | None = None
    by_meaning: bool = False


def search(store: Store, query: str, limit: int = 10) -> list[Hit]:
    return find(store, query, limit).hits


def find(store: Store, typed: str, limit: int = 10, offset: int = 0, filters: Filters = _NO_FILTERS) -> Answer:
    """Hits by an identifier come first, then by a title, by a concept (above one half) and by words or meaning."""
    with batch_mode():
        return _find(store, storable(typed), limit, offset, filters)


def _find(store: Store, typed: str, limit: int, offset: int, filters: Filters) -> Answer:
    statistics, wanted, among = Statistics.of(store), offset + limit, filters.contents(store)
    query = understand(store, typed, statistics)
    exactness, having_words = _exactness(store, query, among), _matching(store, query, among)
    by_words, named = _by_words(store, query, statistics, wanted, list(exactness), among)
    by_words = [replace(found, by_meaning=found.content not in having_words) for found in by_words]
    concepts = names.concepts_named(store, query.text.strip(' "“”'))[:_MOST_MEANINGS]
    having_concept = {content for concept in concepts for content in documents.contents_with(store, concept)}
    if query.phrases:
        having_concept &= having_words
    if among is not None:
        having_concept &= among
    needs_all = query.phrases or exactness or among is not None
    by_concept = _by_concept(store, concepts, statistics.texts if needs_all else wanted)
    by_concept = [found for found in by_concept if found.content in having_concept]
    # A note whose title or alias is the query is what was meant, if anything is.
    first = [_Found(content, 1, concepts[0]) if by_concept else _Found(content, 0.5) for content in named]
    ranked = {found.content: found for found in reversed(first + by_concept + by_words)}
    in_order = (ranked[content] for content in dict.fromkeys(found.content for found in first + by_concept + by_words))
    if exactness:
        if _HYPHENATED_PAIR.fullmatch(query.text.strip()):  # `machine-learning` does mean the title `Machine learning`
            exactness |= dict.fromkeys(named, max(exactness.values()))
        in_order = (found for found in _exact_first(list(in_order), exactness))
    total = _count(store, having_words | having_concept | ranked.keys(), filters)
    hits = list(_hits(store, in_order, PassageFinder(query), offset, limit, filters))
    return Answer(hits, total, query.text if query.is_corrected else None)


def concept_hits(store: Store, concept: int, limit: int, offset: int = 0) -> list[Hit]:
    return list(_hits(store, iter(_by_concept(store, [concept], offset + limit)), None, offset, limit))


def candidates(
    store: Store, query: Query, statistics: Statistics, encoding: Floats | None, among: set[int] | None = None
) -> list[int]:
    """The contents to rank: the best by BM25, and the closest in meaning."""
    found = profiles.candidates(store, query.match, RERANK_DEPTH, among)
    if query.has_meaning:
        # The more of the words the collection has, the less it needs to be guessed what they mean.
        lowest = np.interp(query.known_share, (0, 1), _LOWEST_COSINES).item()
        found += statistics.topics.nearest(query.meaning, _MOST_BY_MEANING, lowest, among)
        if encoding is not None:
            found += statistics.encodings.nearest(encoding, _MOST_BY_MEANING, lowest, among)
    return list(dict.fromkeys(found))


def _matching(store: Store, query: Query, among: set[int] | None) -> set[int]:
    listed = "SELECT json_group_array(rowid) FROM words WHERE words MATCH ?"
    found = set(json.loads(value(store, listed, query.match))) if query.match else set()
    return found if among is None else found & among


def _count(store: Store, found: set[int], filters: Filters) -> int:
    """A content may be in several files."""
    places, listed = "FROM documents WHERE content IN (SELECT value FROM json_each(?))", json.dumps(list(found))
    if filters.folder:
        return sum(filters.holds_file(file) for (file,) in store.execute(f"SELECT file {places}", [listed]))
    return value(store, f"SELECT count(*) {places}", listed)


def _exactness(store: Store, query: Query, among: set[int] | None) -> dict[int, int]:
    """For each content that has an identifier of the query, a number that grows with how exactly it has them."""
    exactness: dict[int, int] = {}
    for identifier in query.identifiers:
        match = match_for([], [identifier.words, *query.phrases])
        for content in profiles.candidates(store, match, _READ_FOR_IDENTIFIER, among):
            if grade := identifier.exactness_in(profiles.stored_text(store, content)):
                exactness[content] = exactness.get(content, 0) + grade
    return exactness


def _exact_first(ranked: list[_Found], exactness: dict[int, int]) -> list[_Found]:
    """A hit that moves up takes the best score of those that it passes."""
    ranked = sorted(ranked, key=lambda found: -exactness.get(found.content, 0))
    scores = list(accumulate((found.score for found in reversed(ranked)), max))
    return [replace(found, score=score) for found, score in zip(ranked, reversed(scores), strict=True)]


def _by_concept(store: Store, concepts: Sequence[int], limit: int) -> list[_Found]:
    weights: dict[int, tuple[float, int]] = {}
    for concept in concepts:
        for content, weight, score in documents.weights_of(store, concept, limit):
            weights[content] = max(weights.get(content, (0, 0)), (weight or score * _TOO_COMMON, concept))
    in_order = documents.in_order(store, {content: weight for content, (weight, _) in weights.items()})
    return [_Found(content, max((1 + weights[content][0]) / 2, 0.5001), weights[content][1]) for content in in_order]


def _by_words(
    store: Store, query: Query, statistics: Statistics, limit: int, exact: list[int], among: set[int] | None
) -> tuple[list[_Found], list[int]]:
    """The `exact` contents are always among them. Also gives those that have the query as their title or alias."""
    encoding = encodings.of_query(store, query, statistics)
    reranked = dict.fromkeys(candidates(store, query, statistics, encoding, among) + exact)
    if not (reranked and query.words and (texts := TextProfiles.of(store, list(reranked)))):
        return [], []
    relevances = _BEST_BY_WORDS * relevance(query, texts, statistics, encoding)
    scores = dict(zip(texts.contents, relevances.tolist(), strict=True))
    found = profiles.candidates(store, query.match, limit, among) if limit > RERANK_DEPTH else []
    best = [_Found(content, scores[content]) for content in documents.in_order(store, scores)]
    rest = [_Found(content, min(scores.values())) for content in found if content not in reranked]
    named = _named(texts, query.text)
    return best + rest, [each.content for each in best if each.content in named]


def _named(texts: TextProfiles, name: str) -> set[int]:
    wanted = words_of(folded(name))
    alike = [
        (content, " ".join(words))
        for content, its_names in zip(texts.contents, texts.names, strict=True)
        for words in map(words_of, map(folded, its_names))
        if len(words) == len(wanted)
    ]
    asked, *stems = stems_of([" ".join(wanted), *(name for _, name in alike)])
    return {content for (content, _), its_stems in zip(alike, stems, strict=True) if its_stems == asked}


def _hits(
    store: Store,
    ranked: Iterator[_Found],
    finder: PassageFinder | None,
    offset: int,
    limit: int,
    filters: Filters = _NO_FILTERS,
) -> Iterator[Hit]:
    places = "SELECT id, file FROM documents WHERE content = ? ORDER BY file, position"
    listed = ((found, place) for found in ranked for place in store.execute(places, [found.content]).fetchall())
    listed = ((found, place) for found, place in listed if filters.holds_file(place["file"]))
    for found, (identifier, file) in islice(listed, offset, offset + limit):
        document = contents.load(store, found.content)
        label, passage = _why(store, found, document, finder)
        if finder:
            passage = finder.with_identifier(document, profiles.body_start(store, found.content), passage)
        tags = documents.best_labels(store, found.content)
        yield Hit(identifier, file, document.title, round(found.score, 4), label, passage, tags, found.by_meaning)


def _why(store: Store, found: _Found, document: Document, finder: PassageFinder | None) -> tuple[str | None, Passage]:
    """The concept's label, and where it is defined or else first used. Failing that, the query's best sentence."""
    label, body_start = None, profiles.body_start(store, found.content)
    if found.concept is not None:
        label = value(store, "SELECT label FROM concepts WHERE number = ?", found.concept)
        if findings := documents.findings_of(store, found.content, found.concept):
            concept = documents.concept_in(store, document, findings)
            spans = [(mention.start, mention.end) for mention in concept.mentions]
            defining = [span for span in spans if concept.definition and span[0] >= concept.definition.start]
            in_prose = [span for span in spans if not is_within(document.layout.headings, span[0])]
            if spans:
                return label, passages.around(document, (defining + in_prose + spans)[0], body_start)
    if finder and found.by_meaning:
        return label, finder.closest_in(document, body_start)
    return label, finder.best_in(document, body_start) if finder else passages.around(document, None, body_start)
