"""What there is to review: the documents, least confident first, and the concepts of each."""

import hashlib
from dataclasses import dataclass
from sqlite3 import Row

from keyconcept.collection.database import Store, value
from keyconcept.corpus.findings import Origin

_TAGS_JUDGED = 5


@dataclass(frozen=True)
class Progress:
    reviewed: int
    total: int
    # The first content after the current one that awaits review.
    next: int | None


def index_digest(store: Store) -> str:
    """Changes when indexing adds, removes, moves or extracts a document, and not with a decision."""
    query = """
        SELECT group_concat(file || id || hex(digest) || fingerprint)
        FROM documents CROSS JOIN contents ON number = content"""
    return hashlib.sha256((value(store, query) or "").encode()).hexdigest()[:16]


def in_order(store: Store) -> list[int]:
    """Every content, by the total score of its best few concepts. No decision changes this order."""
    query = """
        SELECT number FROM contents WHERE number IN (SELECT content FROM documents) ORDER BY (
            SELECT total(score) FROM (
                SELECT score FROM findings WHERE content = number AND origin = ? ORDER BY score DESC LIMIT ?
            )
        ), digest"""
    return [row[0] for row in store.execute(query, (Origin.MODEL, _TAGS_JUDGED))]


def reviewed(store: Store) -> set[int]:
    """The contents that have a decision of their own."""
    return {row[0] for row in store.execute("SELECT number FROM decisions JOIN contents USING (digest)")}


def progress(store: Store, queue: list[int], current: int | None = None) -> Progress:
    """What was skipped comes round again."""
    done = reviewed(store)
    position = queue.index(current) if current is not None and current in queue else -1
    turns = [*queue[position + 1 :], *queue[: max(position, 0)]]
    return Progress(len(done.intersection(queue)), len(queue), next((each for each in turns if each not in done), None))


def concepts_to_judge(store: Store, content: int) -> list[list[Row]]:
    """The findings of each concept, with those rejected here. Verdicts do not change the order, so no row moves."""
    query = """
        SELECT * FROM weighed WHERE content = :content
            AND (weight > 0 OR concept IN (SELECT concept FROM verdicts WHERE content = :content))
        ORDER BY score * (1 - share) DESC, label"""
    grouped: dict[int, list[Row]] = {}
    for row in store.execute(query, {"content": content}):
        grouped.setdefault(row["concept"], []).append(row)
    return list(grouped.values())
