"""Keep the `concepts` and `verdicts` tables equal to what `gather` makes of all the findings and decisions.

A change touches only the keys that are linked to its own by an alias, a merger or a decision. Just those are gathered
again, so a decision or an edited note costs the same in a collection of any age.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from keyconcept.collection import contents, counting, decisions, findings
from keyconcept.collection.database import Store, value
from keyconcept.collection.decisions import Key
from keyconcept.corpus.concepts import Corpus, CorpusConcept, Search, carry_out, gather
from keyconcept.corpus.findings import Finding, Origin
from keyconcept.corpus.identity import concept_key
from keyconcept.records import Document

_KEYS_A_PASS = 5000
_GIVEN = "(SELECT value FROM json_each(:keys))"
_OWN = f"SELECT number FROM concepts WHERE language = :language AND key IN {_GIVEN}"
_DECISIONS = f"SELECT decision FROM decision_keys WHERE language = :language AND key IN {_GIVEN}"
_LINKED = f"""
    SELECT key FROM concepts WHERE merged_into IN ({_OWN})
    UNION SELECT key FROM concepts WHERE number IN (SELECT merged_into FROM concepts WHERE number IN ({_OWN}))
    UNION SELECT key FROM aliases WHERE concept IN ({_OWN})
    UNION SELECT concepts.key FROM aliases CROSS JOIN concepts ON number = concept
        WHERE aliases.key IN {_GIVEN} AND language = :language
    UNION SELECT key FROM decision_keys WHERE decision IN ({_DECISIONS}) AND +language = :language"""


def gather_keys(store: Store, keys: Iterable[Key]) -> None:
    by_language = defaultdict(set)
    for language, key in keys:
        by_language[language].add(key)
    for language, its_keys in by_language.items():
        _Part(store, language, its_keys).settle()


def gather_changed(store: Store) -> None:
    """After indexing: all that gained or lost a finding, all that a decision names, and two-letter acronyms.

    A decision's document may have changed, and whether two letters are joined depends on the collection's size.
    """
    store.execute("DELETE FROM decision_keys")
    decisions.note_keys(store, decisions.listed(store))
    gather_keys(store, map(tuple, store.execute("SELECT language, key FROM decision_keys").fetchall()))
    store.execute("UPDATE concepts SET documents = NULL WHERE key IN (SELECT key FROM aliases WHERE length(key) <= 2)")
    waiting = "SELECT language, key FROM concepts WHERE documents IS NULL LIMIT ?"
    while keys := store.execute(waiting, [_KEYS_A_PASS]).fetchall():
        gather_keys(store, map(tuple, keys))


def corrected_part(store: Store) -> Iterator[Corpus]:
    """For each language, the concepts that decisions name."""
    for (language,) in store.execute("SELECT DISTINCT language FROM decision_keys").fetchall():
        keys = {row[0] for row in store.execute("SELECT key FROM decision_keys WHERE language = ?", [language])}
        yield _Part(store, language, keys).corpus()


def find_in_new_contents(store: Store, kept: dict[int, list[str]]) -> None:
    """Look for the added terms in new contents, and in each for the terms that are to be `kept` there."""
    added = [Search(language, term, None) for language, term in store.execute("SELECT language, term FROM added_terms")]
    languages = {content: value(store, "SELECT language FROM contents WHERE number = ?", content) for content in kept}

    def within(language: str, document: str | None) -> Iterator[tuple[Document, list[Finding]]]:
        numbers = [int(document)] if document else [number for number, its in languages.items() if its == language]
        return _with_findings(store, numbers)

    of_one = [Search(languages[number], term, str(number)) for number, terms in kept.items() for term in terms]
    for searches in (added, of_one):
        _store_found(store, carry_out(searches, within))


class _Part:
    """Some keys of one language, with all that are linked to them."""

    def __init__(self, store: Store, language: str, keys: set[str]) -> None:
        self._store, self._language, self._keys = store, language, set[str]()
        self._take_in(keys)

    def corpus(self) -> Corpus:
        store, language = self._store, self._language
        corrections = decisions.to_gather(store, f"id IN ({_DECISIONS})", self._parameters)
        size = value(store, "SELECT total(contents) FROM languages")
        return gather(
            findings.of_keys(store, language, self._keys), corrections, documents=int(size), languages=[language]
        )

    def settle(self) -> None:
        """Each step may change the findings, and so what the next one has to do."""
        corpus = self.corpus()
        for step in (self._drop_unneeded, self._find_added_terms, self._find_accepted_terms):
            if step(corpus):
                corpus = self.corpus()
        self._write(corpus)

    def _take_in(self, keys: set[str]) -> None:
        while keys := keys - self._keys:
            self._keys |= keys
            asked = {"language": self._language, "keys": json.dumps(list(keys))}
            keys = {row[0] for row in self._store.execute(_LINKED, asked)}
        self._parameters = {"language": self._language, "keys": json.dumps(list(self._keys))}

    def _drop_unneeded(self, corpus: Corpus) -> bool:
        """A finding that was kept for a decision goes with it."""
        unneeded = [
            each
            for concept in corpus.concepts
            for each in concept.findings
            if each.origin is Origin.KEPT
            and not any(it.document in (None, each.document) for it in concept.corrections)
        ]
        for each in unneeded:
            findings.remove(self._store, "content = ? AND concept = ?", int(each.document), self._row(each.key))
        return bool(unneeded)

    def _find_added_terms(self, corpus: Corpus) -> bool:
        store, language = self._store, self._language
        wanted = {
            concept_key(each.term, language): each for each in sorted(corpus.searches(), key=str) if not each.document
        }
        own_terms = f"FROM added_terms WHERE language = :language AND key IN {_GIVEN}"
        if wanted.keys() == {row[0] for row in store.execute(f"SELECT key {own_terms}", self._parameters)}:
            return False
        store.execute(f"DELETE {own_terms}", self._parameters)
        store.executemany(
            "INSERT OR REPLACE INTO added_terms VALUES (?, ?, ?)",
            [(language, key, each.term) for key, each in wanted.items()],
        )
        rows = json.dumps([row[0] for row in store.execute(_OWN, self._parameters)])
        findings.remove(store, "concept IN (SELECT value FROM json_each(?)) AND origin = ?", rows, Origin.ADDED)
        holding = counting.contents_holding(store, [each.term for each in wanted.values()], language)
        self._take_in(_store_found(store, carry_out(wanted.values(), lambda *_: _with_findings(store, holding))))
        return True

    def _find_accepted_terms(self, corpus: Corpus) -> bool:
        searches = [each for each in corpus.searches() if each.document and each.document.isdecimal()]

        def within(language: str, document: str | None) -> Iterator[tuple[Document, list[Finding]]]:
            return (pair for pair in _with_findings(self._store, [int(document or 0)]) if pair[0].language == language)

        self._take_in(keys := _store_found(self._store, carry_out(searches, within)))
        return bool(keys)

    def _write(self, corpus: Corpus) -> None:
        store = self._store
        rows = dict(
            map(tuple, store.execute(f"SELECT key, number FROM concepts WHERE number IN ({_OWN})", self._parameters))
        )
        store.execute(f"DELETE FROM verdicts WHERE concept IN ({_OWN})", self._parameters)
        for concept in corpus.concepts:
            number = rows.pop(concept.key, None) or self._row(concept.key)
            self._write_concept(corpus, concept, number)
            for key in concept.names.keys() - {concept.key}:
                name = concept.names[key]
                row = (
                    name,
                    name,
                    counting.phrase_hash(name, self._language),
                    number,
                    rows.pop(key, None) or self._row(key),
                )
                store.execute(
                    """UPDATE concepts SET label = ?, written_label = ?, phrase_hash = ?, merged_into = ?,
                    documents = 0, vocabulary_id = NULL, is_corrected = 0, verdict = NULL, parent = NULL,
                    definition = NULL WHERE number = ?""",
                    row,
                )
        store.executemany("DELETE FROM concepts WHERE number = ?", [(number,) for number in rows.values()])

    def _write_concept(self, corpus: Corpus, concept: CorpusConcept, number: int) -> None:
        parent = corpus.named(concept.parent, self._language) if concept.parent else None
        own = [each for each in concept.findings if each.key == concept.key]
        # Frequencies are counted when indexing ends. Until then, an added term is held where it was found.
        least_frequency = len(own) if any(each.origin is Origin.ADDED for each in own) else 0
        self._store.execute(
            """UPDATE concepts SET label = ?, written_label = ?, phrase_hash = ?, documents = ?, merged_into = NULL,
            document_frequency = max(document_frequency, ?), vocabulary_id = ?, is_corrected = ?, verdict = ?,
            parent = ?, definition = ? WHERE number = ?""",
            (
                concept.label,
                concept.written_label,
                counting.phrase_hash(concept.written_label, self._language),
                len({each.document for each in concept.findings}),
                least_frequency,
                concept.vocabulary_id,
                bool(concept.corrections),
                concept.verdict,
                self._row(parent.key) if parent and parent is not concept else None,
                concept.definition,
                number,
            ),
        )
        for document, verdict in concept.verdicts.items():
            if document.isdecimal():
                self._store.execute("INSERT INTO verdicts VALUES (?, ?, ?)", (int(document), number, verdict))

    def _row(self, key: str) -> int:
        return findings.concept_number(self._store, self._language, key)


def _with_findings(store: Store, numbers: Sequence[int]) -> Iterator[tuple[Document, list[Finding]]]:
    return ((contents.load(store, number, str(number)), findings.of_content(store, number)) for number in numbers)


def _store_found(store: Store, found: Iterable[Finding]) -> set[str]:
    """Gives their keys."""
    listed = list(found)
    for finding in listed:
        findings.add(store, int(finding.document), [finding])
    return {finding.key for finding in listed}
