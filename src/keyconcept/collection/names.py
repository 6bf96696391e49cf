"""From what a user types to the concepts and documents that it names."""

from keyconcept.collection.database import Store, storable, value
from keyconcept.corpus.identity import name_key
from keyconcept.errors import NotFoundError
from keyconcept.text.codes import base_language


def concepts_named(store: Store, name: str, language: str | None = None) -> list[int]:
    """Under any case, number or alias, and through any merger. The likeliest meaning comes first."""
    name, found = storable(name), []
    languages = (
        [base_language(language)] if language else [row[0] for row in store.execute("SELECT language FROM languages")]
    )
    for spelling, code in dict.fromkeys(
        (each, code) for each in (name, name.upper(), name.lower()) for code in languages
    ):
        query = """
            SELECT coalesce(merged_into, number) FROM concepts WHERE language = :code AND number IN (
                SELECT number FROM concepts WHERE key = :key UNION SELECT concept FROM aliases WHERE key = :key
            ) ORDER BY renamed IS :name DESC, key = :key DESC, documents DESC, key"""
        found += [row[0] for row in store.execute(query, {"key": name_key(spelling, code), "code": code, "name": name})]
    return list(dict.fromkeys(found))


def concept_named(store: Store, name: str, language: str | None = None) -> int:
    if not (found := concepts_named(store, name, language)):
        raise NotFoundError(f"the collection has no concept {name!r}")
    return found[0]


def root_of(store: Store, label: str, language: str) -> int | None:
    """The concept that a decision's label names now: by its own key or a name that the user gave, through mergers."""
    query = """
        SELECT coalesce(merged_into, number) FROM concepts WHERE number IN (
            SELECT number FROM concepts WHERE key = :key AND language = :code
            UNION SELECT concept FROM aliases WHERE key = :key AND content = 0
        ) AND language = :code ORDER BY key = :key DESC, key"""
    row = store.execute(query, {"key": name_key(label, language), "code": language}).fetchone()
    return row[0] if row else None


def meanings_of(store: Store, alias: str, language: str, content: int | None = None) -> list[int]:
    """The concepts that this is another name for, in one content or in any."""
    query = """
        SELECT DISTINCT coalesce(merged_into, number) FROM aliases JOIN concepts ON number = concept
        WHERE aliases.key = ? AND language = ? AND content = coalesce(?, content)"""
    return [row[0] for row in store.execute(query, (name_key(alias, language), language, content))]


def variants(store: Store, concept: int) -> list[int]:
    """The concept, and all that were merged into it."""
    return [concept, *(row[0] for row in store.execute("SELECT number FROM concepts WHERE merged_into = ?", [concept]))]


def content_named(store: Store, identifier: str, file: str | None = None) -> int:
    """`file` tells apart the records of two files that use the same id."""
    query = "SELECT content FROM documents WHERE id = ? AND file = coalesce(?, file) ORDER BY file, position"
    if (content := value(store, query, storable(identifier), file and storable(file))) is None:
        raise NotFoundError(f"the collection has no document {identifier!r}. An id is a path below the indexed folder")
    return content
