"""A collection's concepts in relation: as a graph, as subjects, and as likely synonyms. A place is a document."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from sqlite3 import Row

from keyconcept.collection import concepts, contents, decisions, findings
from keyconcept.collection.concepts import Summary
from keyconcept.collection.database import Store, value
from keyconcept.corpus.relations import subjects as grouping
from keyconcept.corpus.relations.broader import Mention, stated_kinds
from keyconcept.corpus.relations.graph import ConceptGraph, relations_of
from keyconcept.corpus.relations.related import Pair
from keyconcept.corpus.relations.synonyms import likely_synonyms
from keyconcept.records import Entry

_LOWEST_WEIGHT = 0.08
_MOST_COMPARED = 3000  # concepts
_NAMING_CONCEPTS = 2


@dataclass(frozen=True)
class Subject:
    name: str
    concepts: list[Summary]
    contents: list[int]


@dataclass(frozen=True)
class Synonyms:
    """`concept` is the one of fewer documents, which would be merged."""

    concept: Summary
    into: Summary


class _Concepts:
    """Those that matter in some document, numbered in the order of their labels, whenever they were indexed."""

    def __init__(self, store: Store) -> None:
        query = """
            SELECT content, concept, max(weight) FROM weighed JOIN contents ON number = content
            WHERE weight >= ? GROUP BY digest, concept ORDER BY digest"""
        found = store.execute(query, [_LOWEST_WEIGHT]).fetchall()
        listing = """
            SELECT * FROM concepts WHERE number IN (SELECT value FROM json_each(?))
                OR (is_corrected AND verdict IS NOT 'rejected'
                    AND (documents OR number IN (SELECT parent FROM concepts)))
            ORDER BY lower(label), language, key"""
        self.rows: list[Row] = store.execute(listing, [json.dumps(list({row[1] for row in found}))]).fetchall()
        self.place = {row["number"]: place for place, row in enumerate(self.rows)}
        self.weights: defaultdict[int, dict[int, float]] = defaultdict(dict)  # by content
        self.contents: list[set[int]] = [set() for _ in self.rows]
        for content, concept, weight in found:
            self.weights[content][self.place[concept]] = weight
            self.contents[self.place[concept]].add(content)


def graph(store: Store) -> ConceptGraph:
    found = _Concepts(store)
    entries, definitions = [], []
    for row in found.rows:
        label, aliases = row["label"], tuple(concepts.aliases_of(store, row["number"]))
        entries.append(
            Entry(name=label, term=label, aliases=aliases, language=row["language"], vocabulary_id=row["vocabulary_id"])
        )
        defined = concepts.definition_of(store, row["number"])
        definitions.append(defined.passage.excerpt if defined else "")
    given = {place: found.place[row["parent"]] for place, row in enumerate(found.rows) if row["parent"] in found.place}
    relations = relations_of(found.weights.values(), _stated(store, found), given)
    return ConceptGraph(entries, definitions, [row["documents"] for row in found.rows], *relations)


def subjects(store: Store, concepts_each: int) -> tuple[list[Subject], list[Pair]]:
    found, listed = _Concepts(store), []
    groups, pairs = grouping.subjects_of(found.weights)
    for group in groups:
        summaries = [concepts.summary(store, found.rows[place]["number"]) for place in group.concepts[:concepts_each]]
        listed.append(
            Subject(", ".join(each.text for each in summaries[:_NAMING_CONCEPTS]), summaries, group.documents)
        )
    return listed, pairs


def synonyms(store: Store, limit: int) -> list[Synonyms]:
    """A concept that the user has kept separate is in none."""
    found, pairs = _Concepts(store), []
    apart = {each.concept for each in decisions.listed(store, "action = 'separate'")}
    commonest = sorted(range(len(found.rows)), key=lambda place: -len(found.contents[place]))
    for language in dict.fromkeys(found.rows[place]["language"] for place in commonest):
        places = [it for it in commonest if found.rows[it]["language"] == language and found.contents[it]]
        rows = [found.rows[place] for place in places[:_MOST_COMPARED]]
        alike = likely_synonyms([row["label"] for row in rows], [found.contents[it] for it in places], language)
        pairs += [
            (rows[rarer], rows[commoner]) for commoner, rarer in alike if rows[rarer]["written_label"] not in apart
        ]
    return [Synonyms(*(concepts.summary(store, row["number"]) for row in pair)) for pair in pairs[:limit]]


def _stated(store: Store, found: _Concepts) -> Iterator[Pair]:
    for content in found.weights:
        if value(store, "SELECT language FROM contents WHERE number = ?", content) == "en":
            rows = store.execute("SELECT variant, concept FROM weighed WHERE content = ? AND weight > 0", [content])
            mentions = [
                Mention(*span, found.place[concept])
                for variant, concept in rows.fetchall()
                if concept in found.place
                for span in findings.one(store, content, variant).mentions
            ]
            yield from stated_kinds(contents.load(store, content).text, mentions)
