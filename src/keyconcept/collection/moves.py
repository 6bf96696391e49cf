"""Follow documents that were edited, moved or both, so that decisions and links stay with them."""

import json
from collections import defaultdict
from collections.abc import Iterable
from sqlite3 import Row

from keyconcept.collection.contents import TEXT_DIGEST_BYTES
from keyconcept.collection.database import Store, value
from keyconcept.corpus.findings import Origin
from keyconcept.corpus.likeness import Sketch, follow, sketch_of, whole_sketch_of
from keyconcept.readers import front_matter

Name = tuple[str, str]  # a document's file and id

_BEST_CONCEPTS, _FEWEST_SHARED = 4, 2
_LEFT = "SELECT file, id, content FROM earlier_documents EXCEPT SELECT file, id, content FROM documents"
_ARRIVED = "SELECT file, id, content FROM documents EXCEPT SELECT file, id, content FROM earlier_documents"
_WAITING = """
    SELECT * FROM decisions WHERE digest IS NOT NULL AND NOT EXISTS (
        SELECT 1 FROM contents JOIN earlier_documents ON content = number WHERE contents.digest = decisions.digest
    )"""


def follow_documents(store: Store) -> dict[Name, Name | None]:
    """Gives where each changed document is now, or None if it is gone. Call it before contents are removed."""
    left, arrived = (
        {(file, name): content for file, name, content in store.execute(each)} for each in (_LEFT, _ARRIVED)
    )
    waiting = store.execute(_WAITING).fetchall()
    followed: dict[Name, Name] = {}
    if left or waiting:
        present = {name: whole_sketch_of(body_of(store, content)) for name, content in arrived.items()}
        sketches = {name: sketch_of(body_of(store, content)) for name, content in left.items()}
        followed = follow(sketches, present)
        in_place = (left.keys() - followed.keys()) & (arrived.keys() - followed.values())
        followed |= {name: name for name in in_place if _have_one_subject(store, left[name], arrived[name])}
        _take_decisions_along(store, left, sketches, {old: (*new, arrived[new]) for old, new in followed.items()})
        for taken in followed.values():
            del present[taken]
        _wake_decisions(store, waiting, present, arrived)
        _note_moves(store, left, followed)
    store.executemany(
        "DELETE FROM earlier_documents WHERE file = ? AND id = ? AND content = ?", store.execute(_LEFT).fetchall()
    )
    store.execute(f"INSERT INTO earlier_documents {_ARRIVED}")
    return {name: followed.get(name) for name in left}


def body_of(store: Store, content: int) -> str:
    return without_front_matter(value(store, "SELECT text FROM texts WHERE content = ?", content) or "")


def without_front_matter(text: str) -> str:
    return text[block.end :] if (block := front_matter.block_of(text)) else text


def _have_one_subject(store: Store, content: int, other: int) -> bool:
    """A note that was written anew in place has few of its words left, but the best of its concepts."""
    query = "SELECT concept FROM findings WHERE content = ? AND origin = ? ORDER BY score DESC LIMIT ?"
    one, two = (
        {row[0] for row in store.execute(query, (each, Origin.MODEL, _BEST_CONCEPTS))} for each in (content, other)
    )
    return len(one & two) >= _FEWEST_SHARED


def _take_decisions_along(
    store: Store, left: dict[Name, int], sketches: dict[Name, Sketch], places: dict[Name, tuple[str, str, int]]
) -> None:
    """Those of a document that is gone keep its sketch, and wait for its return."""
    query = "SELECT id, file, document, number FROM decisions JOIN contents USING (digest)"
    for number, file, document, content in store.execute(query).fetchall():
        if left.get((file, document)) != content:
            continue
        if place := places.get((file, document)):
            _place(store, [number], *place)
        else:
            store.execute(
                "UPDATE decisions SET sketch = ? WHERE id = ?", (json.dumps(sketches[file, document]), number)
            )


def _wake_decisions(store: Store, waiting: list[Row], present: dict[Name, Sketch], arrived: dict[Name, int]) -> None:
    numbers, sketches = defaultdict(list), {}
    by_text = {_digest(store, arrived[name])[:TEXT_DIGEST_BYTES]: name for name in present} if waiting else {}
    for row in waiting:
        name = row["file"], row["document"]
        if same := by_text.get(row["digest"][:TEXT_DIGEST_BYTES]):
            _place(store, [row["id"]], *same, arrived[same])
        elif row["sketch"]:
            numbers[name].append(row["id"])
            sketches[name] = tuple(json.loads(row["sketch"]))
    for old, new in follow(sketches, present).items():
        _place(store, numbers[old], *new, arrived[new])


def _place(store: Store, decisions: Iterable[int], file: str, document: str, content: int) -> None:
    update = "UPDATE decisions SET file = ?, document = ?, digest = ?, sketch = NULL WHERE id = ?"
    store.executemany(update, [(file, document, _digest(store, content), number) for number in decisions])


def _note_moves(store: Store, left: Iterable[Name], followed: dict[Name, Name]) -> None:
    earlier = {old_id: (file, name) for old_id, file, name in store.execute("SELECT * FROM moves")}
    now = {name: followed.get(name) for name in left}
    moves = {old_id: now.get(place, place) for old_id, place in earlier.items()} | {
        old[1]: new for old, new in now.items()
    }
    store.execute("DELETE FROM moves")
    rows = [(old_id, *new) for old_id, new in moves.items() if new and new[1] != old_id]
    store.executemany("INSERT INTO moves VALUES (?, ?, ?)", rows)


def _digest(store: Store, content: int) -> bytes:
    return value(store, "SELECT digest FROM contents WHERE number = ?", content)
