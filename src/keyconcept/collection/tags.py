"""The tags that `keyconcept tag --db` would write into a collection's notes, with the decisions on them."""

import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from keyconcept.arrays import Floats
from keyconcept.collection import contents, documents, names
from keyconcept.collection.contents import Origin
from keyconcept.collection.database import Store, setting, value
from keyconcept.collection.replay import VERDICTS
from keyconcept.corpus.identity import name_key
from keyconcept.corpus.notes import is_note, stored_note_fields
from keyconcept.corpus.tags import spelling
from keyconcept.corpus.tags.choosing import Suggestion, TagOptions, choose_tags
from keyconcept.corpus.tags.facts import CONCEPTS_A_NOTE, gather_facts
from keyconcept.corpus.tags.folder import NoteFacts
from keyconcept.records import Result

_DEFAULTS = TagOptions()


@dataclass(frozen=True)
class _Chosen:
    """For all notes, before the decisions on single documents."""

    notes: dict[str, tuple[int, NoteFacts, list[Suggestion]]]  # by file, each with its content
    in_use: dict[str, str]  # the owner's tags, by identity


# Choosing takes the whole folder, and a review asks about one note after another.
_last: tuple[object, _Chosen] | None = None
_choosing = threading.Lock()


def would_write(store: Store, content: int) -> list[Suggestion]:
    """With the default options. Rejected tags are listed too, and are not written. Only a Markdown note has any."""
    chosen = _chosen(store)
    files = (row[0] for row in store.execute("SELECT file FROM documents WHERE content = ? ORDER BY file", [content]))
    return next((_as_reviewed(store, chosen, file, _DEFAULTS) for file in files if file in chosen.notes), [])


def of_all_notes(store: Store, options: TagOptions, vectors: Mapping[str, Floats]) -> dict[str, list[Suggestion]]:
    chosen = _choose(store, options, vectors)
    return {file: _as_reviewed(store, chosen, file, options) for file in chosen.notes}


def tag_named(store: Store, name: str, content: int | None) -> tuple[str, str] | None:
    """A tag that the owner uses, or that would be written into this note or any, and its language."""
    chosen = _chosen(store)
    for its_content, note, suggested in chosen.notes.values():
        if content in (None, its_content):
            offered = {spelling.identity(each.tag, note.language): each.tag for each in suggested}
            identity = spelling.identity(name, note.language)
            if tag := offered.get(identity) or chosen.in_use.get(identity):
                return name if name in offered.values() else tag, note.language
    return None


def _chosen(store: Store) -> _Chosen:
    global _last
    shaping = "SELECT * FROM decisions WHERE document IS NULL OR action = 'add' ORDER BY id"
    state = setting(store, "revision"), [tuple(row) for row in store.execute(shaping)]
    with _choosing:
        if not _last or _last[0] != state:
            _last = state, _choose(store, _DEFAULTS, {})
        return _last[1]


def _choose(store: Store, options: TagOptions, vectors: Mapping[str, Floats]) -> _Chosen:
    listed = store.execute("SELECT file, content FROM documents").fetchall()
    files = dict(sorted((file, content) for file, content in listed if is_note(file)))
    fields, bodies = [], []
    for file, content in files.items():
        document = contents.load(store, content)
        added = {row[0] for row in store.execute("SELECT tag FROM added_tags WHERE file = ?", [file])}
        its_fields = stored_note_fields(document)
        fields.append(replace(its_fields, tags=[tag for tag in its_fields.tags if tag not in added]))
        bodies.append(document.text[its_fields.body_start :])
    notes = gather_facts((_result(store, content, file) for file, content in files.items()), fields, bodies)
    rejected = [name for name, verdict in _decisions(store, None).items() if verdict == "rejected"]
    suggested = choose_tags(notes, replace(options, excluded=[*options.excluded, *rejected]), vectors)
    in_use = {spelling.identity(tag, note.language): tag for note in reversed(notes) for tag in note.own_tags}
    return _Chosen(
        {note.name: (files[note.name], note, its) for note, its in zip(notes, suggested, strict=True)}, in_use
    )


def _result(store: Store, content: int, file: str) -> Result:
    """As the model scored it, but with the mergers and labels of the review."""
    query = """
        SELECT weighed.*, is_added,
            iif(variant = weighed.concept AND renamed IS NULL, findings.label, weighed.label) AS written
        FROM weighed JOIN findings ON findings.content = weighed.content AND findings.concept = variant
        JOIN concepts ON number = weighed.concept WHERE weighed.content = ? ORDER BY weighed.score DESC, written"""
    rows = store.execute(query, [content]).fetchall()
    extracted = [row for row in rows if row["is_added"] != Origin.ADDED][:CONCEPTS_A_NOTE]
    document, concepts = contents.load(store, content, file), []
    for concept in dict.fromkeys(row["concept"] for row in extracted):
        findings = [row for row in extracted if row["concept"] == concept]
        found = documents.concept_in(store, document, findings)
        concepts.append(replace(found, text=findings[0]["written"], score=findings[0]["score"]))
    language = document.language or ""
    return Result(id=file, title=document.title, language=language, concepts=tuple(concepts), text=document.text)


def _decisions(store: Store, content: int | None) -> dict[str, str]:
    """The verdicts on the whole collection and on this content, by each name that they were given for, latest last."""
    query = """
        SELECT action, concept, language FROM decisions WHERE action IN ('accept', 'add', 'reject')
        AND (document IS NULL OR digest = (SELECT digest FROM contents WHERE number = ?)) ORDER BY id"""
    verdicts: dict[str, str] = {}
    for action, name, language in store.execute(query, [content]).fetchall():
        verdicts.pop(name, None)
        verdicts[name] = VERDICTS[action]
        # Under a new label it is still the same concept. After a merger it is not.
        renamed = "SELECT renamed FROM concepts WHERE number = ? AND key = ?"
        if label := value(store, renamed, names.root_of(store, name, language), name_key(name, language)):
            verdicts[label] = VERDICTS[action]
    return verdicts


def _as_reviewed(store: Store, chosen: _Chosen, file: str, options: TagOptions) -> list[Suggestion]:
    """Accepted tags come first. Rejecting one does not bring up another, so a review ends with what it has seen."""
    content, note, suggested = chosen.notes[file]

    def identity(name: str) -> str:
        return spelling.identity(name, note.language)

    verdicts = {identity(name): verdict for name, verdict in _decisions(store, content).items()}
    of_concepts = store.execute("SELECT label, verdict FROM weighed WHERE content = ? AND verdict NOT NULL", [content])
    verdicts = {identity(label): verdict for label, verdict in of_concepts} | verdicts
    listed = {identity(each.tag): each for each in suggested}
    own = set(map(identity, note.own_tags))
    for name in _accepted_in(store, content):
        tag = chosen.in_use.get(identity(name)) or (
            None if options.existing_only else spelling.tag_of(name, note.language)
        )
        if tag and identity(name) not in own and verdicts.get(identity(name), "accepted") == "accepted":
            verdicts[identity(name)] = "accepted"
            listed.setdefault(
                identity(name), Suggestion(tag, 1, "accepted in the review", identity(name) not in chosen.in_use)
            )
    judged = [replace(each, verdict=verdicts.get(key)) for key, each in listed.items()]
    in_order = sorted(judged, key=lambda each: each.verdict != "accepted")
    written = [each for each in in_order if each.verdict != "rejected"][: options.top_n]
    return [each for each in in_order if each in written or each.verdict == "rejected"]


def _accepted_in(store: Store, content: int) -> Iterator[str]:
    """Its accepted concepts, and the tags that were accepted for it though they are none of its concepts."""
    concepts = "SELECT label FROM weighed WHERE content = ? AND verdict = 'accepted' ORDER BY weight DESC, label"
    yield from (row[0] for row in store.execute(concepts, [content]).fetchall())
    decided = """
        SELECT concept, language FROM decisions
        WHERE action = 'accept' AND digest = (SELECT digest FROM contents WHERE number = ?) ORDER BY id"""
    for name, language in store.execute(decided, [content]).fetchall():
        concept = names.root_of(store, name, language)
        if not value(store, "SELECT 1 FROM weighed WHERE content = ? AND concept = ?", content, concept):
            yield name
