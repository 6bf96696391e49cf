"""Find documents by concept, alias or words, each with the passage that shows why."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, islice

import regex

from keyconcept.batch_mode import batch_mode
from keyconcept.collection import contents, documents, names, passages, profiles
from keyconcept.collection.database import Store, storable, value
from keyconcept.collection.documents import OF_CONCEPT
from keyconcept.collection.folding import folded
from keyconcept.collection.passages import Passage, PassageFinder
from keyconcept.collection.profiles import Statistics, TextProfiles
from keyconcept.collection.query import Query, match_for, understand
from keyconcept.collection.relevance import relevance
from keyconcept.corpus.words import stems_of, words_of
from keyconcept.records import Document, is_within

__all__ = ["Answer", "Hit", "Passage", "concept_hits", "find", "search"]

# So many of the best texts by BM25 are ranked again, by all that is known of them. The rest follow them in that order.
RERANK_DEPTH = 100
_READ_FOR_IDENTIFIER = 300  # texts, of those that have its words in a row
_HYPHENATED_PAIR = regex.compile(r"\p{L}+-\p{L}+")
_MOST_MEANINGS = 5
_TOO_COMMON = 0.1
_BEST_BY_WORDS = 0.49


@dataclass(frozen=True)
class Hit:
    id: str
    file: str
    title: str
    score: float
    concept: str | None  # None for a hit by words alone
    passage: Passage
    tags: list[str]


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


def search(store: Store, query: str, limit: int = 10) -> list[Hit]:
    return find(store, query, limit).hits


def find(store: Store, typed: str, limit: int = 10, offset: int = 0) -> Answer:
    """Hits by an identifier come first, then by a title, by a concept (above one half) and by words (below)."""
    statistics, wanted = Statistics.of(store), offset + limit
    with batch_mode():
        query = understand(store, storable(typed), statistics)
        exactness = _exactness(store, query)
        by_words, named = _by_words(store, query, statistics, wanted, list(exactness))
    concepts = names.concepts_named(store, query.text.strip(' "“”'))[:_MOST_MEANINGS]
    having_words = _matching(store, query)
    having_concept = {content for concept in concepts for content in _contents_with(store, concept)}
    if query.phrases:
        having_concept &= having_words
    by_concept = [
        found
        for found in _by_concept(store, concepts, len(having_concept) if query.phrases or exactness else wanted)
        if found.content in having_concept
    ]
    # A note whose title or alias is the query is what was meant, if anything is.
    first = [_Found(content, 1, concepts[0]) if by_concept else _Found(content, 0.5) for content in named]
    ranked = {found.content: found for found in reversed(first + by_concept + by_words)}
    in_order = (ranked[content] for content in dict.fromkeys(found.content for found in first + by_concept + by_words))
    if exactness:
        if _HYPHENATED_PAIR.fullmatch(query.text.strip()):  # `machine-learning` does mean the title `Machine learning`
            exactness |= dict.fromkeys(named, max(exactness.values()))
        in_order = (found for found in _exact_first(list(in_order), exactness))
    counting = "SELECT count(*) FROM documents WHERE content IN (SELECT value FROM json_each(?))"
    total = value(store, counting, json.dumps(list(having_words | having_concept)))
    hits = list(_hits(store, in_order, PassageFinder(query), offset, limit))
    return Answer(hits, total, query.text if query.is_corrected else None)


def concept_hits(store: Store, concept: int, limit: int, offset: int = 0) -> list[Hit]:
    return list(_hits(store, iter(_by_concept(store, [concept], offset + limit)), None, offset, limit))


def _matching(store: Store, query: Query) -> set[int]:
    listed = "SELECT json_group_array(rowid) FROM words WHERE words MATCH ?"
    return set(json.loads(value(store, listed, query.match))) if query.match else set()


def _exactness(store: Store, query: Query) -> dict[int, int]:
    """For each content that has an identifier of the query, a number that grows with how exactly it has them."""
    exactness: dict[int, int] = {}
    for identifier in query.identifiers:
        match = match_for([], [identifier.words, *query.phrases])
        for content in profiles.candidates(store, match, _READ_FOR_IDENTIFIER):
            if grade := identifier.exactness_in(profiles.stored_text(store, content)):
                exactness[content] = exactness.get(content, 0) + grade
    return exactness


def _exact_first(ranked: list[_Found], exactness: dict[int, int]) -> list[_Found]:
    """A hit that moves up takes the best score of those that it passes."""
    ranked = sorted(ranked, key=lambda found: -exactness.get(found.content, 0))
    scores = list(accumulate((found.score for found in reversed(ranked)), max))
    return [replace(found, score=score) for found, score in zip(ranked, reversed(scores), strict=True)]


def _contents_with(store: Store, concept: int) -> list[int]:
    query = f"SELECT content FROM weighed WHERE {OF_CONCEPT} AND verdict IS NOT 'rejected'"
    return [row[0] for row in store.execute(query, {"concept": concept})]


def _by_concept(store: Store, concepts: Sequence[int], limit: int) -> list[_Found]:
    weights: dict[int, tuple[float, int]] = {}
    for concept in concepts:
        for content, weight, score in documents.weights_of(store, concept, limit):
            weights[content] = max(weights.get(content, (0, 0)), (weight or score * _TOO_COMMON, concept))
    in_order = documents.in_order(store, {content: weight for content, (weight, _) in weights.items()})
    return [_Found(content, max((1 + weights[content][0]) / 2, 0.5001), weights[content][1]) for content in in_order]


def _by_words(
    store: Store, query: Query, statistics: Statistics, limit: int, exact: list[int]
) -> tuple[list[_Found], list[int]]:
    """The `exact` contents are always among them. Also gives those that have the query as their title or alias."""
    found = profiles.candidates(store, query.match, max(limit, RERANK_DEPTH))
    reranked = dict.fromkeys(found[:RERANK_DEPTH] + exact)
    if not reranked:
        return [], []
    texts = TextProfiles.of(store, list(reranked))
    scores = dict(zip(texts.contents, (_BEST_BY_WORDS * relevance(query, texts, statistics)).tolist(), strict=True))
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
    store: Store, ranked: Iterator[_Found], finder: PassageFinder | None, offset: int, limit: int
) -> Iterator[Hit]:
    places = "SELECT id, file FROM documents WHERE content = ? ORDER BY file, position"
    listed = ((found, place) for found in ranked for place in store.execute(places, [found.content]).fetchall())
    for found, (identifier, file) in islice(listed, offset, offset + limit):
        document = contents.load(store, found.content)
        label, passage = _why(store, found, document, finder)
        if finder:
            passage = finder.with_identifier(document, profiles.body_start(store, found.content), passage)
        tags = documents.best_labels(store, found.content)
        yield Hit(identifier, file, document.title, round(found.score, 4), label, passage, tags)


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
    return label, finder.best_in(document, body_start) if finder else passages.around(document, None, body_start)
