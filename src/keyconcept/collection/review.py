"""Make and undo decisions, and take in those of a corrections file."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from sqlite3 import Row

from keyconcept.collection import counting, decisions, gathering, names
from keyconcept.collection.database import Store, transaction, value
from keyconcept.collection.decisions import Decision, Key
from keyconcept.corpus.corrections import LINKING_ACTIONS, VERDICTS, Correction, checked, located, warn_of_unapplied
from keyconcept.corpus.identity import concept_key
from keyconcept.errors import InputError, NotFoundError
from keyconcept.text.codes import base_language

# For a name and a content or None: the tag of that name that is in use or would be written there, and its language.
TagFinder = Callable[[str, int | None], tuple[str, str] | None]


def decide(store: Store, correction: Correction, file: str | None, tag_named: TagFinder) -> Decision:
    """`file` tells apart the documents of two files that use the same id."""
    correction = checked(correction)
    with transaction(store):
        place = None if correction.document is None else names.only_document(store, correction.document, file)
        content = place["content"] if place else None
        stated = place["language"] if place else correction.language and base_language(correction.language)
        correction = replace(correction, document=place["id"] if place else None, language=stated)
        if correction.action in LINKING_ACTIONS:
            return decisions.add(
                store, _as_linked(store, correction), *((place["file"], place["digest"]) if place else ())
            )
        correction = (
            _as_added(store, correction)
            if correction.action == "add"
            else _as_named(store, correction, content, tag_named)
        )
        decision = decisions.add(store, correction, *((place["file"], place["digest"]) if place else ()))
        if not (content and _set_verdict(store, decision, content)):
            gathering.gather_keys(store, decisions.keys_of(store, decision.id))
        if decision.action == "add":
            _check_found(store, decision, content)
    return decision


def undo(store: Store, number: int) -> Decision:
    with transaction(store):
        if not (found := decisions.listed(store, "id = ?", number) if 0 < number < 2**63 else []):
            raise NotFoundError(f"the collection has no decision {number}")
        if source := found[0].source:
            raise InputError(f"decision {number} comes from {source}. Delete it there, and index again")
        keys = decisions.keys_of(store, number)
        decisions.remove(store, number)
        gathering.gather_keys(store, keys)
    return found[0]


def follow_file(store: Store, corrections: Sequence[Correction], folder: Path, *, is_same_file: bool) -> None:
    """Make the decisions say what a corrections file does. A term whose items have changed there has the last word.

    A decision of a review that the file says too is the file's from then on, and goes when it is deleted there.
    """
    with transaction(store):
        if not is_same_file:
            store.execute("UPDATE decisions SET source = NULL, stated_document = NULL WHERE is_reviewed")
        earlier = store.execute("SELECT * FROM decisions WHERE source IS NOT NULL ORDER BY id").fetchall()
        said_before = {_as_stated(row): row for row in earlier if row["digest"] or not row["document"]}
        changed = {_term(each) for each in said_before.keys() ^ set(corrections)}
        kept = {said_before[each]["id"]: each for each in corrections if _term(each) not in changed}
        store.executemany("UPDATE decisions SET source = ? WHERE id = ?", [(_source(it), n) for n, it in kept.items()])
        keys: set[Key] = set()
        for row in (row for row in earlier if row["id"] not in kept):
            keys |= decisions.keys_of(store, row["id"])
            decisions.remove(store, row["id"])
        new = [each for each in corrections if _term(each) in changed]
        ids = [row[0] for row in store.execute("SELECT id FROM documents")] if new else []
        reviewed = {_meaning(each): each.id for each in decisions.listed(store, "source IS NULL")} if new else {}
        for stated, correction in zip(new, located(new, ids, folder), strict=True):
            before = said_before.get(stated)
            number = _add_from_file(store, stated, correction, before, reviewed.pop(_meaning(correction), None))
            keys |= decisions.keys_of(store, number)
        gathering.gather_keys(store, keys)


def warn_of_file(store: Store, is_tag: Callable[[str], bool]) -> None:
    """Names the corrections of the file that apply to no document."""
    if value(store, "SELECT 1 FROM decisions WHERE source IS NOT NULL"):
        applied = {each.source for corpus in gathering.corrected_part(store) for each in corpus.applied()}
        from_file = decisions.listed(store, "source IS NOT NULL AND (action = 'reject' OR digest IS NULL)")
        warn_of_unapplied([each for each in from_file if each.source not in applied and not is_tag(each.concept)])


def _add_from_file(
    store: Store, stated: Correction, correction: Correction, before: Row | None, same: int | None
) -> int:
    """`before` is its row from the last reading, which has followed its document. `same` is a review's decision."""
    query = "SELECT id, file, digest FROM documents JOIN contents ON number = content WHERE id = ?"
    place = store.execute(query, [correction.document]).fetchone() or (correction.document, None, None)
    document, file, digest = (before["document"], before["file"], before["digest"]) if before else place
    if same:
        decisions.remove(store, same)
    number = decisions.add(store, replace(correction, document=document), file, digest).id
    row = (_source(stated), stated.document, bool(same or (before and before["is_reviewed"])), number)
    store.execute("UPDATE decisions SET source = ?, stated_document = ?, is_reviewed = ? WHERE id = ?", row)
    return number


def _as_stated(row: Row) -> Correction:
    return Correction(
        row["action"], row["concept"], target=row["target"], document=row["stated_document"], language=row["language"]
    )


def _term(correction: Correction) -> str:
    return concept_key(correction.concept, "en")


def _meaning(correction: Correction) -> tuple[str | None, ...]:
    return correction.action, _term(correction), correction.target, correction.document


def _source(correction: Correction) -> str:
    return Path(correction.source or "").name


def _set_verdict(store: Store, decision: Decision, content: int) -> bool:
    """The latest verdict on one document overrides all others, so for most decisions nothing needs to be gathered."""
    if decision.action not in ("accept", "reject") or decisions.keeps_apart(decision.action, decision.concept):
        return False
    concepts = names.concepts_named(store, decision.concept, decision.language)
    if not (concepts and _has(store, content, concepts[0])):
        return False
    verdict = "accepted" if decision.action == "accept" else "rejected"
    store.execute("INSERT OR REPLACE INTO verdicts VALUES (?, ?, ?)", (content, concepts[0], verdict))
    store.execute("UPDATE concepts SET is_corrected = 1 WHERE number = ?", concepts[:1])
    return True


def _as_linked(store: Store, correction: Correction) -> Correction:
    target = correction.target and names.documents_named(store, correction.target, None)[0]["file"]
    return replace(correction, target=target, language=None)


def _as_added(store: Store, correction: Correction) -> Correction:
    """Without a language, it takes the commonest in which some document holds the phrase."""
    languages = [row[0] for row in store.execute("SELECT language FROM languages ORDER BY contents DESC, language")]
    holding = (code for code in languages[:-1] if counting.contents_holding(store, [correction.concept], code))
    return replace(correction, language=correction.language or next(holding, ["en", *languages][-1]))


def _as_named(store: Store, correction: Correction, content: int | None, tag_named: TagFinder) -> Correction:
    """With each concept under the label that the texts give it, since a rename may be undone."""
    action, name, target = correction.action, correction.concept, correction.target
    meanings = names.concepts_named(store, name, correction.language)
    if action == "separate":
        return replace(correction, language=_written(store, names.concept_named(store, name, correction.language))[1])
    if not (meanings := [each for each in meanings if not content or _has(store, content, each)]):
        # A tag need not be in the text of the note that gets it.
        if action in VERDICTS and (tag := tag_named(name, content)):
            return replace(correction, concept=tag[0], language=tag[1])
        names.concept_named(store, name, correction.language)
        raise NotFoundError(f"{name!r} is no concept of that document. To make it one, add it")
    label, language = _written(store, meanings[0])
    if target and action == "rename" and names.concept_labelled(store, target, language) not in (None, meanings[0]):
        action = "merge"  # two concepts under one label would be one to a reader
    if target and action in ("merge", "nest"):
        if (other := names.concept_named(store, target, language)) == meanings[0]:
            raise InputError(f"{label!r} cannot be {'merged into' if action == 'merge' else 'put under'} itself")
        if action == "nest" and meanings[0] in names.ancestors(store, other):
            raise InputError(f"{target!r} is under {label!r}, so it cannot be its parent")
        target = _written(store, other)[0]
    return replace(correction, action=action, concept=label, target=target, language=language)


def _written(store: Store, concept: int) -> tuple[str, str]:
    return tuple(store.execute("SELECT written_label, language FROM concepts WHERE number = ?", [concept]).fetchone())


def _has(store: Store, content: int, concept: int) -> bool:
    return bool(value(store, "SELECT 1 FROM weighed WHERE content = ? AND concept = ?", content, concept))


def _check_found(store: Store, decision: Decision, content: int | None) -> None:
    meanings = names.concepts_named(store, decision.concept, decision.language)
    if not any(not content or _has(store, content, concept) for concept in meanings):
        where = "that document" if content else "any document"
        raise NotFoundError(f"{decision.concept!r} is no phrase of {where}. Take whole words")
