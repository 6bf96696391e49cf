"""Find by their words the concepts that the user decided on: those added, and those that the model no longer gives."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from keyconcept.collection import contents, counting, names
from keyconcept.collection.contents import Origin
from keyconcept.collection.database import Store, value
from keyconcept.corpus.identity import name_key
from keyconcept.records import Concept, Document
from keyconcept.stages.define import PatternDefiner
from keyconcept.stages.detect import Detection
from keyconcept.stages.group import group
from keyconcept.stages.label import labelled_concepts
from keyconcept.stages.rank import ConfidenceRanker, checked_scores
from keyconcept.stages.select import Choice
from keyconcept.text.batch import TokenBatch, batches
from keyconcept.text.phrase_tables import short_hashes
from keyconcept.text.versions import default_language
from keyconcept.text.vocabulary import Term, TermIndex

# Terms are found by their words alone, so reviewing needs no model.
_NOTHING_DETECTED = Detection(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0, np.float32))


def find_added(store: Store, within: Sequence[int]) -> None:
    """Look for every added term in these new contents."""
    for language, terms in _added(store).items():
        query = "SELECT number FROM contents WHERE number = ? AND language = ?"
        _add(store, [content for content in within if value(store, query, content, language)], language, terms)


def refresh_added(store: Store, label: str, language: str) -> None:
    """Find a term that was just added in all that holds it, or forget one whose adding was undone."""
    key = name_key(label, language)
    concept = value(store, "SELECT number FROM concepts WHERE key = ? AND language = ?", key, language)
    store.execute("DELETE FROM findings WHERE concept = ? AND is_added = ?", (concept, Origin.ADDED))
    if terms := [term for term in _added(store).get(language, []) if name_key(term, language) == key]:
        holding = holders(store, [label], language)
        _add(store, holding, language, terms)
        store.execute("UPDATE concepts SET holders = ? WHERE key = ? AND language = ?", (len(holding), key, language))
    store.execute("UPDATE concepts SET documents = NULL WHERE number = ?", [concept])
    counting.label_concepts(store)


def holders(store: Store, labels: Iterable[str], language: str) -> list[int]:
    """The contents that may hold any of the terms. If one has a stop word at an end, its longest phrase tells."""
    probes = []
    for label in labels:
        start, stop, hashes = TokenBatch([Document(label)], default_language(language)).phrases
        probes.append(short_hashes(hashes[np.argsort(start - stop)[:1]]))
    return counting.holders_of(store, language, np.concatenate(probes))


def decided_concepts(store: Store) -> set[int]:
    """The concepts that a decision on the whole collection names."""
    decisions = store.execute("SELECT concept, target, language FROM decisions WHERE document IS NULL").fetchall()
    named = (names.root_of(store, label, language) for *labels, language in decisions for label in labels if label)
    return {concept for concept in named if concept is not None}


def decided_labels(store: Store, content: int | None, decided: set[int]) -> list[str]:
    """How a content writes those of its concepts that a decision names. They are to be kept when its text changes."""
    query = """
        SELECT coalesce(merged_into, number), findings.label FROM findings JOIN concepts ON number = concept
        WHERE content = ? AND is_added != ?"""
    judged = {row[0] for row in store.execute("SELECT concept FROM verdicts WHERE content = ?", [content])}
    found = store.execute(query, (content, Origin.ADDED))
    return [label for concept, label in found if concept in decided or concept in judged]


def keep(store: Store, within: Sequence[int], labels: Sequence[str]) -> None:
    """Make the terms concepts of those contents that hold their words. They rank last there, unless accepted."""
    if not (within and labels):
        return
    language = value(store, "SELECT language FROM contents WHERE number = ?", within[0])
    for content, found in _find(store, within, language, labels):
        lowest = value(store, "SELECT min(score) FROM findings WHERE content = ?", content) or 1
        concepts = (replace(concept, score=min(concept.score, 0.9 * lowest)) for concept in found)
        contents.add_findings(store, content, language, concepts, Origin.KEPT)


def keep_missing(store: Store) -> bool:
    """For the decisions whose concept has left its document, or the whole collection, while its words have not.

    Tells whether anything was found.
    """
    in_document: defaultdict[int, list[str]] = defaultdict(list)
    anywhere: defaultdict[str, list[str]] = defaultdict(list)
    for decision in store.execute("SELECT * FROM decisions WHERE action != 'add'").fetchall():
        label, language = decision["concept"], decision["language"]
        concept = names.root_of(store, label, language)
        if decision["document"] is None:
            anywhere[language] += [label] * (concept is None)
        elif content := value(store, "SELECT number FROM contents WHERE digest = ?", decision["digest"]):
            is_there = value(store, "SELECT 1 FROM weighed WHERE content = ? AND concept = ?", content, concept)
            in_document[content] += [label] * (decision["action"] == "accept" and not is_there)
    changes_before = store.total_changes
    for content, labels in in_document.items():
        keep(store, [content], labels)
    for language, labels in anywhere.items():
        keep(store, holders(store, labels, language) if labels else [], labels)
    return store.total_changes > changes_before


def drop_unneeded(store: Store) -> None:
    """Remove the kept findings that no decision names any more."""
    query = """
        SELECT content, concept, coalesce(merged_into, number) FROM findings JOIN concepts ON number = concept
        WHERE is_added = ?"""
    decided = decided_concepts(store)
    for content, variant, concept in store.execute(query, [Origin.KEPT]).fetchall():
        is_judged = value(store, "SELECT 1 FROM verdicts WHERE content = ? AND concept = ?", content, concept)
        if concept not in decided and not is_judged:
            for table in ("findings", "aliases"):
                store.execute(f"DELETE FROM {table} WHERE content = ? AND concept = ?", (content, variant))
            store.execute("UPDATE concepts SET documents = NULL WHERE number = ?", [variant])
    counting.label_concepts(store)


def _added(store: Store) -> dict[str, list[str]]:
    terms: dict[str, list[str]] = {}
    for language, label in store.execute("SELECT language, concept FROM decisions WHERE action = 'add' ORDER BY id"):
        terms.setdefault(language, []).append(label)
    return terms


def _add(store: Store, within: Sequence[int], language: str, labels: Sequence[str]) -> None:
    """An acronym with several meanings is not added to a text that says which one it has there."""
    ambiguous = {label for label in labels if len(names.meanings_of(store, label, language)) > 1}
    for content, found in _find(store, within, language, labels):
        concepts = [
            concept
            for concept in found
            if concept.text not in ambiguous or not names.meanings_of(store, concept.text, language, content)
        ]
        contents.add_findings(store, content, language, concepts, Origin.ADDED)


def _find(
    store: Store, within: Sequence[int], language: str, labels: Sequence[str]
) -> Iterator[tuple[int, list[Concept]]]:
    """Every term, with no choosing among those that overlap, so that none depends on what else was looked for."""
    rules = default_language(language)
    terms = TermIndex([Term(label, label) for label in labels], rules)
    numbers = iter(within)
    for part in batches(contents.load(store, number) for number in within):
        batch = TokenBatch(part, rules)
        found = group(batch, _NOTHING_DETECTED, terms.find(batch))
        choices: list[list[Choice]] = [[] for _ in part]
        for number, score in enumerate(checked_scores(ConfidenceRanker(), found, _NOTHING_DETECTED).tolist()):
            choices[found.document[number]].append(Choice(number, score, found.occurrences(number)))
        for concepts in labelled_concepts(found, choices, PatternDefiner(), _NOTHING_DETECTED, terms.terms):
            yield next(numbers), list(concepts)
