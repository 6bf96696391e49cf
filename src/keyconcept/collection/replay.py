"""Work out from the list of decisions what the collection shows. The list alone is lasting, so any can be undone."""

import json
from sqlite3 import Row

from keyconcept.collection import names
from keyconcept.collection.contents import Origin, text_digests
from keyconcept.collection.database import Store, value
from keyconcept.corpus.identity import long_forms, name_key

VERDICTS = {"accept": "accepted", "add": "accepted", "reject": "rejected"}


def replay(store: Store) -> None:
    store.execute(
        "UPDATE concepts SET merged_into = NULL, renamed = NULL, verdict = NULL"
        " WHERE coalesce(merged_into, renamed, verdict) IS NOT NULL"
    )
    store.execute("DELETE FROM aliases WHERE content = 0")
    store.execute("DELETE FROM verdicts")
    _join_acronyms(store)
    for decision in store.execute("SELECT * FROM decisions ORDER BY id").fetchall():
        _apply(store, decision)


def _apply(store: Store, decision: Row) -> None:
    action, language, target = decision["action"], decision["language"], decision["target"]
    if (concept := names.root_of(store, decision["concept"], language)) is None:
        return  # it has left the collection, and the decision waits for its return
    if action == "add":
        concept = _join_added_alias(store, concept, decision["concept"], language)
    if action == "merge" and (into := names.root_of(store, target, language)) is not None:
        _merge(store, concept, into)
    elif action in ("rename", "merge"):
        store.execute("UPDATE concepts SET renamed = ? WHERE number = ?", (target, concept))
        store.execute(
            "INSERT OR IGNORE INTO aliases VALUES (?, ?, 0, ?)", (name_key(target, language), concept, target)
        )
    elif decision["document"] is None:
        store.execute("UPDATE concepts SET verdict = ? WHERE number = ?", (VERDICTS[action], concept))
        store.execute("DELETE FROM verdicts WHERE concept = ?", [concept])
    else:
        query = "INSERT OR REPLACE INTO verdicts SELECT number, ?, ? FROM contents WHERE digest = ?"
        store.execute(query, (concept, VERDICTS[action], decision["digest"]))


def _join_added_alias(store: Store, concept: int, label: str, language: str) -> int:
    """An added phrase that is already another name for one concept, as its acronym is, stays that concept."""
    meanings = names.meanings_of(store, label, language)
    if len(meanings) != 1:
        return concept
    is_extracted = "SELECT 1 FROM findings WHERE concept = ? AND is_added != ?"
    if value(store, is_extracted, concept, Origin.ADDED):  # a concept in its own right, which joins as others do
        return concept
    _merge(store, concept, meanings[0])
    return meanings[0]


def _merge(store: Store, concept: int, into: int) -> None:
    """Acceptance passes to the other concept. A rejection holds only in documents that do not have the other."""
    if concept == into:
        return
    store.execute(
        """DELETE FROM verdicts WHERE concept = ? AND verdict = 'rejected'
        AND EXISTS (SELECT 1 FROM weighed WHERE content = verdicts.content AND concept = ?)""",
        (concept, into),
    )
    store.execute("UPDATE OR IGNORE verdicts SET concept = ? WHERE concept = ?", (into, concept))
    store.execute("UPDATE concepts SET merged_into = ? WHERE number = ? OR merged_into = ?", (into, concept, concept))
    if value(store, "SELECT verdict FROM concepts WHERE number = ?", concept) == "accepted":
        store.execute("UPDATE concepts SET verdict = coalesce(verdict, 'accepted') WHERE number = ?", [into])


def _join_acronyms(store: Store) -> None:
    """An acronym that was judged before its long form came is the user's concept, and may mean something else."""
    named = store.execute("SELECT concept, language FROM decisions WHERE action != 'add'")
    judged = {name_key(label, language) for label, language in named}
    # Each one-word concept, with each concept that has it as an alias.
    pairs = store.execute("""
        SELECT DISTINCT short.number AS short, short.label, short.key, short.language, long.number AS long, name,
            long.documents
        FROM aliases CROSS JOIN concepts long ON long.number = aliases.concept
        CROSS JOIN concepts short ON short.key = aliases.key AND short.language = long.language
        WHERE short.vocabulary_id IS NULL AND short.label NOT GLOB '* *' ORDER BY short.key""").fetchall()
    labels = [(pair["short"], pair["language"], pair["label"]) for pair in pairs if pair["key"] not in judged]
    aliases = [(pair["long"], pair["language"], pair["name"]) for pair in pairs]
    documents_with = {pair["long"]: pair["documents"] or 0 for pair in pairs}
    documents = value(store, "SELECT count(*) FROM contents")
    for short, long in long_forms(labels, aliases, documents_with.__getitem__, documents).items():
        _merge(store, short, long)


def follow_documents(store: Store, since: int = 0) -> None:
    """A decision stays with its document when that is edited, and when it is moved."""
    query = "SELECT id, file, digest FROM documents JOIN contents ON number = content WHERE {} ORDER BY file, position"
    for decision in store.execute("SELECT * FROM decisions WHERE document IS NOT NULL AND id >= ?", [since]).fetchall():
        same_text = store.execute(query.format("digest BETWEEN ? AND ?"), text_digests(decision["digest"])).fetchall()
        same_id = store.execute(query.format("id = ?"), [decision["document"]]).fetchall()
        # Its text under a new id has moved, whatever now has the old one. A copy that was there before has not.
        places = [row for row in same_text if row in same_id]
        places += [row for row in same_text if row["id"] not in json.loads(decision["copies"])]
        places += sorted(same_id, key=lambda row: row["file"] != decision["file"])
        if places:
            copies = json.dumps(
                [
                    row["id"]
                    for row in store.execute(query.format("digest BETWEEN ? AND ?"), text_digests(places[0]["digest"]))
                ]
            )
            update = "UPDATE decisions SET document = ?, file = ?, digest = ?, copies = ? WHERE id = ?"
            store.execute(update, (*places[0], copies, decision["id"]))
