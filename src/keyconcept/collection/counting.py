"""Which contents hold a phrase, and how many, by the hashes of all their phrases."""

from collections.abc import Iterable, Iterator

import numpy as np

from keyconcept.arrays import Ints
from keyconcept.collection.database import Store
from keyconcept.records import Document
from keyconcept.text.batch import TokenBatch
from keyconcept.text.phrase_tables import short_hashes
from keyconcept.text.versions import default_language

_TEXTS_A_PASS = 2000


def phrase_hash(phrase: str, language: str) -> int:
    return default_language(language).phrase_hash(phrase) >> 32


def count_languages(store: Store) -> None:
    store.execute("DELETE FROM languages")
    store.execute("INSERT INTO languages SELECT language, count(*) FROM phrases WHERE length(hashes) GROUP BY language")


def count_document_frequencies(store: Store) -> None:
    for (language,) in store.execute("SELECT language FROM languages").fetchall():
        query = "SELECT number, phrase_hash, document_frequency FROM concepts WHERE language = ?"
        number, hashes, before = np.fromiter(map(tuple, store.execute(query, [language])), np.dtype((np.int64, 3))).T
        distinct, which = np.unique(hashes.astype(np.uint32), return_inverse=True)
        counts = np.zeros(len(distinct), np.int64)
        for _, of_contents in _stored_hashes(store, language):
            every = np.sort(np.concatenate(of_contents))
            counts += np.searchsorted(every, distinct, "right") - np.searchsorted(every, distinct, "left")
        changed = np.flatnonzero(counts[which] != before)
        updates = zip(counts[which][changed].tolist(), number[changed].tolist(), strict=True)
        store.executemany("UPDATE concepts SET document_frequency = ? WHERE number = ?", updates)


def contents_holding(store: Store, terms: Iterable[str], language: str) -> list[int]:
    """The contents that may hold any of the terms. If one has a stop word at an end, its longest phrase tells."""
    rules, wanted = default_language(language), set[int]()
    for spelling in {spelling for term in terms for spelling in rules.case_variants(term)}:
        start, stop, hashes = TokenBatch([Document(spelling)], rules).phrases
        wanted.update(short_hashes(hashes[np.argsort(start - stop)[:1]]).tolist())
    found = []
    for contents, of_contents in _stored_hashes(store, language) if wanted else ():
        places = np.flatnonzero(np.isin(np.concatenate(of_contents), np.array(list(wanted), np.uint32)))
        owners = np.searchsorted(np.cumsum(list(map(len, of_contents))), places, "right")
        found += [contents[owner] for owner in np.unique(owners).tolist()]
    return found


def _stored_hashes(store: Store, language: str) -> Iterator[tuple[list[int], list[Ints]]]:
    rows = store.execute("SELECT content, hashes FROM phrases WHERE language = ?", [language])
    while part := rows.fetchmany(_TEXTS_A_PASS):
        yield [row[0] for row in part], [np.frombuffer(row[1], "<u4") for row in part]
