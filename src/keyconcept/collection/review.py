"""Make, list and undo decisions."""

from dataclasses import dataclass
from typing import Literal

from keyconcept.collection import names, replay, tags, terms
from keyconcept.collection.database import Store, storable, transaction, value
from keyconcept.corpus.identity import name_key
from keyconcept.errors import InputError, NotFoundError
from keyconcept.text.codes import base_language

Action = Literal["accept", "reject", "rename", "merge", "add"]
_LONGEST_LABEL = 200
_COLUMNS = "id, action, concept, language, target, document"


@dataclass(frozen=True)
class Decision:
    id: int
    action: Action
    concept: str
    language: str
    target: str | None  # the new label, or the concept merged into
    document: str | None  # None for the whole collection


def decide(
    store: Store,
    action: Action,
    concept: str,
    *,
    target: str | None = None,
    document: str | None = None,
    file: str | None = None,
    language: str | None = None,
) -> Decision:
    if (action in ("rename", "merge")) != (target is not None):
        raise InputError("rename and merge need a target, and no other action takes one")
    if target is not None and document is not None:
        raise InputError(f"{action} holds for the whole collection, so it takes no document")
    concept, target = _label(concept), None if target is None else _label(target)
    with transaction(store):
        content = None if document is None else _only_content(store, document, file)
        language = value(store, "SELECT language FROM contents WHERE number = ?", content) or language
        if action == "add":
            language = base_language(language) if language else _language_holding(store, concept)
            if content and (meanings := names.meanings_of(store, concept, language, content)):
                is_ambiguous = len(names.meanings_of(store, concept, language)) > 1
                concept = _written_label(store, meanings[0]) if is_ambiguous else concept
        else:
            try:
                _check_has(store, content, concept, language)
                concept, language = _lasting_name(store, concept, language)
            except NotFoundError:  # a tag need not be in the text of the note that gets it
                if target is not None or not (tag := tags.tag_named(store, concept, content)):
                    raise
                concept, language = tag
        if target and (action == "merge" or _is_anothers_label(store, target, concept, language)):
            action, target = "merge", _lasting_name(store, target, language)[0]
            if target == concept:
                raise InputError(f"{concept!r} cannot be merged into itself")
        row = (action, concept, language, target, document and storable(document))
        digest = value(store, "SELECT digest FROM contents WHERE number = ?", content)
        insertion = "INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, '[]')"
        number = store.execute(insertion, (*row, file and storable(file), digest)).lastrowid or 0
        replay.follow_documents(store, since=number)
        if action == "add":
            terms.refresh_added(store, concept, language)
            _check_found(store, concept, language, digest)
        replay.replay(store)
    return Decision(number, *row)


def undo(store: Store, number: int) -> Decision:
    with transaction(store):
        if not (found := [decision for decision in decisions(store) if decision.id == number]):
            raise NotFoundError(f"the collection has no decision {number}")
        store.execute("DELETE FROM decisions WHERE id = ?", [number])
        if found[0].action == "add":
            terms.refresh_added(store, found[0].concept, found[0].language)
        replay.replay(store)
        terms.drop_unneeded(store)
    return found[0]


def decisions(store: Store) -> list[Decision]:
    return [Decision(*row) for row in store.execute(f"SELECT {_COLUMNS} FROM decisions ORDER BY id")]


def copy_decisions(source: Store, store: Store) -> None:
    with transaction(store):
        rows = source.execute("SELECT * FROM decisions")
        store.executemany("INSERT INTO decisions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)


def _label(typed: str) -> str:
    label = " ".join(storable(typed).replace("\0", " ").split())
    if not any(map(str.isalnum, label)) or len(label) > _LONGEST_LABEL:
        raise InputError(f"a concept's name needs a letter or digit, and at most {_LONGEST_LABEL} characters")
    return label


def _only_content(store: Store, document: str, file: str | None) -> int:
    query = "SELECT count(DISTINCT content) FROM documents WHERE id = ? AND file = coalesce(?, file)"
    if value(store, query, storable(document), file and storable(file)) > 1:
        raise InputError(f"several documents have the id {document!r}. Give each its own, or name the file")
    return names.content_named(store, document, file)


def _check_has(store: Store, content: int | None, concept: str, language: str | None) -> None:
    query = "SELECT 1 FROM weighed WHERE content = ? AND concept = ?"
    if content and not value(store, query, content, names.concept_named(store, concept, language)):
        raise NotFoundError(f"{concept!r} is no concept of that document. To make it one, add it")


def _language_holding(store: Store, phrase: str) -> str:
    """The commonest language in which some document holds the phrase."""
    languages = [row[0] for row in store.execute("SELECT language FROM languages ORDER BY contents DESC, language")]
    return next((code for code in languages[:-1] if terms.holders(store, [phrase], code)), ["en", *languages][-1])


def _lasting_name(store: Store, name: str, language: str | None) -> tuple[str, str]:
    """The label that the texts give, and its language: a rename may be undone."""
    query = "SELECT label, language FROM concepts WHERE number = ?"
    return tuple(store.execute(query, [names.concept_named(store, name, language)]).fetchone())


def _written_label(store: Store, concept: int) -> str:
    return value(store, "SELECT label FROM concepts WHERE number = ?", concept)


def _is_anothers_label(store: Store, label: str, concept: str, language: str) -> bool:
    """Two concepts under one label would be one to the reader, so such a rename is a merger."""
    others = names.concepts_named(store, label, language)
    if not others or names.concept_named(store, concept, language) in others:
        return False
    shown = value(store, "SELECT coalesce(renamed, label) FROM concepts WHERE number = ?", others[0])
    return name_key(shown, language) == name_key(label, language)


def _check_found(store: Store, label: str, language: str, digest: bytes | None) -> None:
    query = """
        SELECT 1 FROM concepts c JOIN findings ON concept = c.number JOIN contents t ON t.number = content
        WHERE key = ? AND c.language = ? AND digest = coalesce(?, digest)"""
    if not value(store, query, name_key(label, language), language, digest):
        raise NotFoundError(
            f"{label!r} is no phrase of {'that document' if digest else 'any document'}. Take whole words"
        )
