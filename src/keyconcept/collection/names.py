"""From what a user types to the concepts and documents that it names."""

from collections.abc import Iterator
from functools import partial
from sqlite3 import Row
from unicodedata import normalize

from keyconcept.collection.database import Store, storable, value
from keyconcept.corpus.identity import concept_key, typed_keys
from keyconcept.errors import InputError, NotFoundError
from keyconcept.text.codes import base_language

_ROOT = "JOIN concepts root ON root.number = coalesce(own.merged_into, own.number)"
_PLACES = "SELECT id, file, content, digest, language FROM documents JOIN contents ON number = content"


def concepts_named(store: Store, name: str, language: str | None = None) -> list[int]:
    """Under any case, number or alias, and through any merger. The likeliest meaning comes first."""
    name, found = storable(name), []
    stated = [base_language(language)] if language else []
    query = f"""
        SELECT root.number FROM concepts own {_ROOT} WHERE own.language = :code AND root.documents AND own.number IN (
            SELECT number FROM concepts WHERE key = :key
            UNION SELECT concept FROM aliases WHERE key = :key AND name IS NOT NULL
        ) ORDER BY own.key = :key DESC, root.documents DESC, root.key"""
    for code in stated or [row[0] for row in store.execute("SELECT language FROM languages ORDER BY contents DESC")]:
        for key in typed_keys(name, code):
            found += [row[0] for row in store.execute(query, {"key": key, "code": code})]
    return list(dict.fromkeys(found))


def concept_named(store: Store, name: str, language: str | None = None) -> int:
    if not (found := concepts_named(store, name, language)):
        raise NotFoundError(f"the collection has no concept {name!r}")
    return found[0]


def present_label(store: Store, name: str, language: str | None) -> str:
    """What a decision's concept is called now, after any rename or merger."""
    found = concepts_named(store, name, language)
    return value(store, "SELECT label FROM concepts WHERE number = ?", found[0]) if found else name


def concept_labelled(store: Store, label: str, language: str) -> int | None:
    """The concept that has this label's own key, and does not only go by it as an alias."""
    query = f"SELECT root.number FROM concepts own {_ROOT} WHERE own.key = ? AND own.language = ? AND root.documents"
    return value(store, query, concept_key(label, language), language)


def meanings_of(store: Store, alias: str, language: str) -> list[int]:
    """The concepts that this is another name for."""
    query = """
        SELECT DISTINCT coalesce(merged_into, number) FROM aliases JOIN concepts ON number = concept
        WHERE aliases.key = ? AND language = ? AND name IS NOT NULL"""
    return [row[0] for row in store.execute(query, (concept_key(alias, language), language))]


def variants(store: Store, concept: int) -> list[int]:
    """The concept, and all that were merged into it."""
    return [concept, *(row[0] for row in store.execute("SELECT number FROM concepts WHERE merged_into = ?", [concept]))]


def ancestors(store: Store, concept: int) -> Iterator[int]:
    seen = {concept}
    while (concept := value(store, "SELECT parent FROM concepts WHERE number = ?", concept)) and concept not in seen:
        seen.add(concept)
        yield concept


def documents_named(store: Store, identifier: str, file: str | None = None) -> list[Row]:
    """By its id, in any Unicode form, or else by one that it had before it moved.

    `file` tells apart the records of two files that use the same id.
    """
    asked = {"id": storable(identifier), "file": file and storable(file)}
    store.create_function("nfc", 1, partial(normalize, "NFC"), deterministic=True)
    for condition in (
        "id = :id AND file = coalesce(:file, file)",
        "(file, id) IN (SELECT file, id FROM moves WHERE old_id = :id)",
        "nfc(id) = nfc(:id) AND nfc(file) = nfc(coalesce(:file, file))",
    ):
        if found := store.execute(f"{_PLACES} WHERE {condition} ORDER BY file, position", asked).fetchall():
            return found
    raise NotFoundError(f"the collection has no document {identifier!r}. An id is a path below the indexed folder")


def content_named(store: Store, identifier: str, file: str | None = None) -> int:
    return documents_named(store, identifier, file)[0]["content"]


def only_document(store: Store, identifier: str, file: str | None) -> Row:
    found = documents_named(store, identifier, file)
    if len({row["content"] for row in found}) > 1:
        raise InputError(f"several documents have the id {identifier!r}. Give each its own, or name the file")
    return found[0]
