"""What depends on the whole collection: each concept's one label, and how many documents hold it."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

import numpy as np

from keyconcept.arrays import Ints
from keyconcept.collection.database import Store
from keyconcept.corpus.labels import commonest_label

_TEXTS_A_PASS = 2000


def label_concepts(store: Store) -> None:
    """For those whose findings have changed. The label is the one that most documents use."""
    store.execute("DELETE FROM concepts WHERE documents IS NULL AND number NOT IN (SELECT concept FROM findings)")
    rows = store.execute("""
        SELECT number, findings.label FROM concepts CROSS JOIN findings ON concept = number
        WHERE documents IS NULL ORDER BY number""")
    uses = ((number, Counter(row[1] for row in its_rows)) for number, its_rows in groupby(rows, itemgetter(0)))
    updates = [(labels.total(), commonest_label(labels), number) for number, labels in uses]
    store.executemany("UPDATE concepts SET documents = ?, label = ? WHERE number = ?", updates)


def count_holders(store: Store) -> None:
    store.execute("DELETE FROM languages")
    store.execute("INSERT INTO languages SELECT language, count(*) FROM phrases WHERE length(hashes) GROUP BY language")
    for (language,) in store.execute("SELECT language FROM languages").fetchall():
        rows = store.execute("SELECT number, probe, holders FROM concepts WHERE language = ?", [language])
        number, probe, before = np.fromiter(map(tuple, rows), np.dtype((np.int64, 3))).T
        probes, which = np.unique(probe.astype(np.uint32), return_inverse=True)
        holders = np.zeros(len(probes), np.int64)
        for _, hashes in phrase_hashes(store, language):
            every = np.sort(np.concatenate(hashes))
            holders += np.searchsorted(every, probes, "right") - np.searchsorted(every, probes, "left")
        changed = np.flatnonzero(holders[which] != before)
        updates = zip(holders[which][changed].tolist(), number[changed].tolist(), strict=True)
        store.executemany("UPDATE concepts SET holders = ? WHERE number = ?", updates)


def holders_of(store: Store, language: str, probes: Ints) -> list[int]:
    """The contents that hold any of these phrases."""
    wanted, found = np.unique(probes), []
    for contents, hashes in phrase_hashes(store, language):
        owner = np.repeat(contents, list(map(len, hashes)))
        found += np.unique(owner[np.isin(np.concatenate(hashes), wanted)]).tolist()
    return found


def phrase_hashes(store: Store, language: str) -> Iterator[tuple[list[int], list[Ints]]]:
    rows = store.execute("SELECT content, hashes FROM phrases WHERE language = ?", [language])
    while part := rows.fetchmany(_TEXTS_A_PASS):
        yield [row[0] for row in part], [np.frombuffer(row[1], "<u4") for row in part]
