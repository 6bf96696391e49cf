"""What joins a collection to `keyconcept tag`: the tags that it would write, and the decisions that it follows."""

import json
import threading
from collections.abc import Sequence
from dataclasses import replace

from keyconcept.collection import contents, decisions, findings, moves
from keyconcept.collection.database import Store, setting
from keyconcept.corpus.concepts import gather
from keyconcept.corpus.corrections import Correction
from keyconcept.corpus.findings import Origin
from keyconcept.corpus.likeness import follow, sketch_of, whole_sketch_of
from keyconcept.corpus.notes import is_note, stored_note_fields
from keyconcept.corpus.tags.choosing import Suggestion, TagOptions
from keyconcept.corpus.tags.review import FolderTags, TaggableNote
from keyconcept.records import Document


class CollectionTags:
    """The tags of a collection's notes, with `tag`'s default options.

    Choosing takes the whole folder, and a review asks about one note after another. So the choice is kept until the
    documents change, or a decision that holds everywhere does.
    """

    def __init__(self) -> None:
        self._last: tuple[object, FolderTags] | None = None
        self._choosing = threading.Lock()

    def of_content(self, store: Store, content: int) -> list[Suggestion]:
        """Rejected tags are listed too, and are not written. Only a Markdown note has any."""
        if not (note := _note_with(store, content)):
            return []
        query = """
            SELECT label, verdicts.verdict FROM verdicts JOIN concepts ON number = concept
            WHERE content = ? ORDER BY label"""
        return self._chosen(store).of_note(note, dict(map(tuple, store.execute(query, [content]))))

    def named(self, store: Store, name: str, content: int | None) -> tuple[str, str] | None:
        """A tag that the folder uses, or that is listed for this note or any, and its language."""
        note = content and _note_with(store, content)
        return None if content and not note else self._chosen(store).tag_named(name, note or None)

    def _chosen(self, store: Store) -> FolderTags:
        everywhere = [each for each in decisions.to_gather(store) if not each.document]
        state = setting(store, "revision"), everywhere
        with self._choosing:
            if not self._last or self._last[0] != state:
                self._last = state, _folder_tags(store, everywhere)
            return self._last[1]


def corrections_for(store: Store, notes: Sequence[Document]) -> list[Correction]:
    """The decisions, each with the notes that it is for. Those may have been edited or moved since indexing."""
    query = """
        SELECT id, content FROM documents
        WHERE content IN (SELECT number FROM decisions JOIN contents USING (digest))"""
    decided = dict(map(tuple, store.execute(query)))
    others = {row[0] for row in store.execute("SELECT id FROM documents")} - decided.keys()
    earlier = {name: sketch_of(moves.body_of(store, content)) for name, content in decided.items()}
    # A note that has another document's name may have been moved there, but only if its own place is empty now.
    present = {each.id: each for each in notes}
    candidates = present if decided.keys() - present.keys() else {n: it for n, it in present.items() if n not in others}
    sketches = {
        name: whole_sketch_of(moves.without_front_matter(it.text)) for name, it in candidates.items() if earlier
    }
    names: dict[str, list[str]] = {}
    for old, new in follow(earlier, sketches).items():
        names.setdefault(str(decided[old]), []).append(new)
    return [
        replace(each, document=name, source=None)
        for each in decisions.to_gather(store)
        for name in (names.get(each.document, []) if each.document else [None])
    ]


def _note_with(store: Store, content: int) -> str | None:
    files = (row[0] for row in store.execute("SELECT file FROM documents WHERE content = ? ORDER BY file", [content]))
    return next(filter(is_note, files), None)


def _folder_tags(store: Store, corrections: list[Correction]) -> FolderTags:
    notes, found = [], []
    for file, content in store.execute("SELECT file, content FROM documents ORDER BY file").fetchall():
        if is_note(file):
            document = contents.load(store, content, file)
            fields = stored_note_fields(document)
            ours = [row[0] for row in store.execute("SELECT tag FROM added_tags WHERE file = ?", [file])]
            added, deleted = (
                [tag for tag in fields.tags if tag in ours],
                [tag for tag in ours if tag not in fields.tags],
            )
            notes.append(
                TaggableNote(document, replace(fields, tags=[t for t in fields.tags if t not in ours]), added, deleted)
            )
            # `tag` extracts the notes anew, and so knows nothing of what was kept from their earlier versions.
            found += [
                replace(each, document=file)
                for each in findings.of_content(store, content)
                if each.origin is not Origin.KEPT
            ]
    corpus = gather(
        found, corrections, documents=len(notes), languages={each.document.language or "" for each in notes}
    )
    excluded = json.loads(setting(store, "options") or "{}").get("exclude") or ()
    return FolderTags(corpus, notes, TagOptions(excluded=excluded))
