"""A collection's concepts: the list of them, and all that it knows of one."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from sqlite3 import Row

from keyconcept.collection import contents, counting, documents, names, passages, profiles
from keyconcept.collection.database import Store, storable, value
from keyconcept.collection.documents import OF_CONCEPT
from keyconcept.collection.passages import Passage
from keyconcept.collection.search import Hit, concept_hits
from keyconcept.corpus.findings import Origin, find_by_words
from keyconcept.corpus.identity import concept_key
from keyconcept.corpus.relations.related import relatedness
from keyconcept.text.excerpts import wording

_DOCUMENTS_COMPARED = 100
_LISTED = """
    FROM concepts LEFT JOIN languages USING (language)
    WHERE documents > 0 AND verdict IS NOT 'rejected'
        AND (:part = '' OR instr(fold(label), :part) OR instr(key, :key))
        AND (verdict = 'accepted' OR document_frequency - 1 < 0.9 * max(contents - 1, 1))"""
_MOST_DOCUMENTS_FIRST = "documents DESC, (SELECT max(score) FROM findings WHERE concept = number) DESC, key, language"


@dataclass(frozen=True)
class Summary:
    text: str
    language: str
    documents: int
    verdict: str | None


@dataclass(frozen=True)
class Defined:
    id: str
    file: str
    title: str
    passage: Passage


@dataclass(frozen=True)
class Neighbour:
    text: str
    score: float
    # The other neighbours that it shares a document with.
    also: list[str]


@dataclass(frozen=True)
class ConceptDetails:
    text: str
    language: str
    documents: int  # that it is a concept of
    mentioned_in: int  # those, and the documents that only hold its words
    verdict: str | None
    aliases: list[str]
    parent: str | None
    children: list[str]
    vocabulary_id: str | None
    definition: Defined | None
    related: list[Neighbour]
    mentions: list[Hit]


def listed(store: Store, limit: int, offset: int = 0, containing: str = "") -> list[Summary]:
    """Those of the most documents first, without the rejected ones and those that every document holds."""
    query = f"SELECT number {_LISTED} ORDER BY {_MOST_DOCUMENTS_FIRST} LIMIT :limit OFFSET :offset"
    rows = store.execute(query, _filter(store, containing) | {"limit": limit, "offset": offset}).fetchall()
    return [summary(store, row[0]) for row in rows]


def count(store: Store, containing: str = "") -> int:
    """How many `listed` has in all."""
    return store.execute(f"SELECT count(*) {_LISTED}", _filter(store, containing)).fetchone()[0]


def starting_with(store: Store, typed: str, limit: int = 10) -> list[Summary]:
    """Suggestions for a search box: the concepts whose label or alias begins so, those of most documents first."""
    languages = [row[0] for row in store.execute("SELECT language FROM languages")]
    # The last word may be unfinished, and so only looks like a plural: `clas`.
    keys = {
        concept_key(spelling, code) for code in languages for spelling in (storable(typed), storable(typed).upper())
    }
    query = """
        SELECT root.number, root.documents, root.key FROM concepts own
        CROSS JOIN concepts root ON root.number = coalesce(own.merged_into, own.number)
        WHERE root.documents AND root.verdict IS NOT 'rejected' AND own.number IN (
            SELECT number FROM concepts WHERE key >= :key AND key < :key || char(1114111)
            UNION SELECT concept FROM aliases WHERE key >= :key AND key < :key || char(1114111) AND name NOT NULL
        ) GROUP BY root.number ORDER BY 2 DESC, 3 LIMIT :limit"""
    found = {tuple(row) for key in keys if key for row in store.execute(query, {"key": key, "limit": limit})}
    return [summary(store, number) for number, _, _ in sorted(found, key=lambda row: (-row[1], row[2]))[:limit]]


def summary(store: Store, concept: int) -> Summary:
    query = "SELECT label, language, verdict FROM concepts WHERE number = ?"
    label, language, verdict = store.execute(query, [concept]).fetchone()
    counting = f"""
        SELECT count(*) FROM documents
        WHERE content IN (SELECT content FROM weighed WHERE {OF_CONCEPT} AND verdict IS NOT 'rejected')"""
    return Summary(label, language, store.execute(counting, {"concept": concept}).fetchone()[0], verdict)


def details(store: Store, concept: int, limit: int = 10, offset: int = 0) -> ConceptDetails:
    """`offset` is for the mentions. Those of the documents that only hold its words come last."""
    brief, aliases = summary(store, concept), aliases_of(store, concept)
    passing = _mentioning_in_passing(store, concept, brief.language)
    mentions = concept_hits(store, concept, limit, offset)
    start = max(offset - brief.documents, 0)
    mentions += _passing_hits(
        store, passing[start : start + limit - len(mentions)], [brief.text, *aliases], brief.language
    )
    query = """
        SELECT own.vocabulary_id, parent.label FROM concepts own
        LEFT JOIN concepts parent ON parent.number = own.parent WHERE own.number = ?"""
    vocabulary_id, parent = store.execute(query, [concept]).fetchone()
    return ConceptDetails(
        **vars(brief),
        mentioned_in=brief.documents + len(passing),
        aliases=aliases,
        parent=parent,
        children=sorted(row[0] for row in store.execute("SELECT label FROM concepts WHERE parent = ?", [concept])),
        vocabulary_id=vocabulary_id,
        definition=definition_of(store, concept),
        related=_related(store, concept, limit),
        mentions=mentions,
    )


def aliases_of(store: Store, concept: int) -> list[str]:
    label = value(store, "SELECT label FROM concepts WHERE number = ?", concept)
    query = """
        SELECT written_label FROM concepts WHERE number = ?
        UNION SELECT name FROM aliases WHERE concept = ? AND name IS NOT NULL"""
    found = [row[0] for variant in names.variants(store, concept) for row in store.execute(query, (variant, variant))]
    return sorted({name.lower(): name for name in sorted(found) if name.lower() != label.lower()}.values())


def _mentioning_in_passing(store: Store, concept: int, language: str) -> list[Row]:
    """The documents that hold one of its names, though it is not among their concepts."""
    own_names = "SELECT written_label FROM concepts WHERE number = :concept OR merged_into = :concept"
    holding = counting.contents_holding(
        store, [row[0] for row in store.execute(own_names, {"concept": concept})], language
    )
    query = f"""
        SELECT id, file, content FROM documents WHERE content IN (SELECT value FROM json_each(:holding))
            AND content NOT IN (SELECT content FROM weighed WHERE {OF_CONCEPT}) ORDER BY file, position"""
    return store.execute(query, {"holding": json.dumps(holding), "concept": concept}).fetchall()


def _passing_hits(store: Store, places: list[Row], terms: list[str], language: str) -> Iterator[Hit]:
    for identifier, file, content in places:
        document = contents.load(store, content)
        found = find_by_words([(document, ())], terms, language, Origin.ADDED)
        first = min((span for each in found for span in each.mentions), default=None)
        passage = passages.around(document, first, profiles.body_start(store, content))
        yield Hit(identifier, file, document.title, 0, None, passage, documents.best_labels(store, content))


def _filter(store: Store, containing: str) -> dict[str, str | None]:
    """The parameters of `_LISTED`. The key lets a plural find its singular."""
    store.create_function("fold", 1, str.casefold, deterministic=True)  # SQLite's own knows only ASCII
    return {"part": storable(containing).casefold(), "key": concept_key(storable(containing), "en") or None}


def definition_of(store: Store, concept: int) -> Defined | None:
    query = f"""
        SELECT weighed.*, id, file FROM weighed JOIN documents USING (content)
        WHERE {OF_CONCEPT} AND coalesce(definition, definition_score) IS NOT NULL AND definition IS NOT ''
            AND verdict IS NOT 'rejected'
        ORDER BY coalesce(definition_score, 0) + score / 2 DESC, file, position"""
    if not (row := store.execute(query, {"concept": concept}).fetchone()):
        return None
    document = contents.load(store, row["content"])
    found = documents.concept_in(store, document, [row]).definition
    assert found
    place = found.heading, found.page, found.page_label, found.time
    passage = Passage(found.start, found.end, found.text, wording(document, found), None, *place)
    return Defined(row["id"], row["file"], document.title, passage)


def _related(store: Store, concept: int, limit: int) -> list[Neighbour]:
    """The concepts that are met with in the same documents. Of very many documents, its foremost stand for all."""
    own = [row[0] for row in documents.weights_of(store, concept, _DOCUMENTS_COMPARED)]
    query = """
        SELECT DISTINCT weighed.label, content, documents FROM weighed JOIN concepts ON number = concept
        WHERE content IN (SELECT value FROM json_each(?)) AND concept != ? AND weight > 0"""
    shared, totals = defaultdict[str, set[int]](set), dict[str, int]()
    for label, content, total in store.execute(query, (json.dumps(own), concept)):
        shared[label].add(content)
        totals[label] = total or 1
    scores = {label: relatedness(len(its), len(own), max(totals[label], len(its))) for label, its in shared.items()}
    # Among equals, which in a small collection are many, the one that matters most there comes first.
    ranks = {
        row["label"]: rank for content in own[:1] for rank, (row, *_) in enumerate(documents.ranked(store, content))
    }
    best = sorted(scores, key=lambda label: (-round(scores[label], 6), ranks.get(label, len(ranks)), label))[:limit]

    def also(label: str) -> list[str]:
        return [other for other in best if other != label and len(shared[label] & shared[other]) > 1]

    return [Neighbour(label, round(scores[label], 4), also(label)) for label in best]
