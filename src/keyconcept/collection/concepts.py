"""A collection's concepts: the list of them, and all that it knows of one."""

from collections import Counter
from dataclasses import dataclass

from keyconcept.collection import contents, documents, names
from keyconcept.collection.database import Store, storable, value
from keyconcept.collection.documents import OF_CONCEPT
from keyconcept.collection.search import Hit, Passage, concept_hits
from keyconcept.corpus.identity import name_key
from keyconcept.corpus.passages import plain

_DOCUMENTS_COMPARED = 100
_LISTED = """
    FROM concepts LEFT JOIN languages USING (language)
    WHERE merged_into IS NULL AND verdict IS NOT 'rejected'
        AND (:part = '' OR instr(fold(coalesce(renamed, label)), :part) OR instr(key, :key))
        AND (verdict = 'accepted' OR holders - 1 < 0.9 * max(contents - 1, 1))"""
_MOST_DOCUMENTS_FIRST = """
    documents + (SELECT total(documents) FROM concepts m WHERE m.merged_into = concepts.number) DESC,
    (SELECT max(score) FROM findings WHERE concept = number) DESC, key, language"""


@dataclass(frozen=True)
class Summary:
    text: str
    language: str
    documents: int
    verdict: str | None


@dataclass(frozen=True)
class Defined:
    id: str
    file: str
    title: str
    passage: Passage


@dataclass(frozen=True)
class Neighbour:
    text: str
    score: float
    # The other neighbours that it shares a document with.
    also: list[str]


@dataclass(frozen=True)
class Profile:
    text: str
    language: str
    documents: int
    verdict: str | None
    aliases: list[str]
    vocabulary_id: str | None
    definition: Defined | None
    related: list[Neighbour]
    mentions: list[Hit]


def listed(store: Store, limit: int, offset: int = 0, containing: str = "") -> list[Summary]:
    """Those of the most documents first, without the rejected ones and those that every document holds."""
    query = f"SELECT number {_LISTED} ORDER BY {_MOST_DOCUMENTS_FIRST} LIMIT :limit OFFSET :offset"
    rows = store.execute(query, _filter(store, containing) | {"limit": limit, "offset": offset}).fetchall()
    return [summary(store, row[0]) for row in rows]


def count(store: Store, containing: str = "") -> int:
    """How many `listed` has in all."""
    return store.execute(f"SELECT count(*) {_LISTED}", _filter(store, containing)).fetchone()[0]


def starting_with(store: Store, typed: str, limit: int = 10) -> list[Summary]:
    """Suggestions for a search box: the concepts whose label or alias begins so, those of most documents first."""
    languages = [row[0] for row in store.execute("SELECT language FROM languages")]
    # The last word may be unfinished, and so only looks like a plural: `clas`.
    keys = {name_key(spelling, code) for code in languages for spelling in (storable(typed), storable(typed).upper())}
    query = """
        SELECT root.number, root.documents, root.key FROM concepts own
        CROSS JOIN concepts root ON root.number = coalesce(own.merged_into, own.number)
        WHERE root.verdict IS NOT 'rejected' AND own.number IN (
            SELECT number FROM concepts WHERE key >= :key AND key < :key || char(1114111)
            UNION SELECT concept FROM aliases WHERE key >= :key AND key < :key || char(1114111)
        ) GROUP BY root.number ORDER BY 2 DESC, 3 LIMIT :limit"""
    found = {tuple(row) for key in keys if key for row in store.execute(query, {"key": key, "limit": limit})}
    return [summary(store, number) for number, _, _ in sorted(found, key=lambda row: (-row[1], row[2]))[:limit]]


def mentions(store: Store, concept: int, limit: int, offset: int = 0) -> list[Hit]:
    """A concept's documents, best first. `Summary.documents` is their total."""
    return concept_hits(store, concept, limit, offset)


def summary(store: Store, concept: int) -> Summary:
    query = "SELECT coalesce(renamed, label), language, verdict FROM concepts WHERE number = ?"
    label, language, verdict = store.execute(query, [concept]).fetchone()
    counting = f"""
        SELECT count(*) FROM documents
        WHERE content IN (SELECT content FROM weighed WHERE {OF_CONCEPT} AND verdict IS NOT 'rejected')"""
    return Summary(label, language, store.execute(counting, {"concept": concept}).fetchone()[0], verdict)


def profile(store: Store, concept: int, limit: int = 10) -> Profile:
    brief = summary(store, concept)
    return Profile(
        **vars(brief),
        aliases=aliases_of(store, concept, brief.text),
        vocabulary_id=value(store, "SELECT vocabulary_id FROM concepts WHERE number = ?", concept),
        definition=_definition(store, concept),
        related=_related(store, concept, limit),
        mentions=mentions(store, concept, limit),
    )


def aliases_of(store: Store, concept: int, label: str) -> list[str]:
    query = "SELECT label FROM concepts WHERE number = ? UNION SELECT name FROM aliases WHERE concept = ? AND content"
    found = [row[0] for variant in names.variants(store, concept) for row in store.execute(query, (variant, variant))]
    return sorted({name.lower(): name for name in sorted(found) if name.lower() != label.lower()}.values())


def _filter(store: Store, containing: str) -> dict[str, str | None]:
    """The parameters of `_LISTED`. The key lets a plural find its singular."""
    store.create_function("fold", 1, str.casefold, deterministic=True)  # SQLite's own knows only ASCII
    return {"part": storable(containing).casefold(), "key": name_key(storable(containing), "en") or None}


def _definition(store: Store, concept: int) -> Defined | None:
    query = f"""
        SELECT weighed.*, id, file FROM weighed JOIN documents USING (content)
        WHERE {OF_CONCEPT} AND defines IS NOT NULL ORDER BY defines + score / 2 DESC, file, position"""
    if not (row := store.execute(query, {"concept": concept}).fetchone()):
        return None
    document = contents.load(store, row["content"])
    found = documents.concept_in(store, document, [row]).definition
    assert found
    place = found.heading, found.page, found.page_label, found.time
    passage = Passage(found.start, found.end, found.text, plain(document, found.start, found.end), None, *place)
    return Defined(row["id"], row["file"], document.title, passage)


def _related(store: Store, concept: int, limit: int) -> list[Neighbour]:
    """The concepts that matter in the same documents."""
    scores, shared, total = Counter[str](), dict[str, set[int]](), 0.0
    for content, _, score in documents.weights_of(store, concept, _DOCUMENTS_COMPARED):
        total += score
        for row in (rows[0] for rows in documents.ranked(store, content) if rows[0]["concept"] != concept):
            scores[row["label"]] += score * row["weight"]
            shared.setdefault(row["label"], set()).add(content)
    best = sorted(scores, key=lambda label: (-round(scores[label], 6), label))[:limit]

    def also(label: str) -> list[str]:
        return [other for other in best if other != label and len(shared[label] & shared[other]) > 1]

    return [Neighbour(label, round(scores[label] / (total or 1), 4), also(label)) for label in best]
