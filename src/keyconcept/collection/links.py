"""The links that `keyconcept link` would write into a collection's notes."""

import json
import threading

from keyconcept.collection import contents, decisions
from keyconcept.collection.database import Store, setting
from keyconcept.corpus.corrections import Correction
from keyconcept.corpus.links.choosing import FolderLinks, Link
from keyconcept.corpus.links.folder import LinkableNote, linkable
from keyconcept.corpus.notes import is_note, stored_note_fields
from keyconcept.notes import added_links
from keyconcept.notes.added_links import AddedLink

OF_LINKS = "action IN ('link', 'unlink')"


class CollectionLinks:
    """Choosing takes the whole folder, so the choice is kept until the documents change, or a wanted link does."""

    def __init__(self) -> None:
        self._last: tuple[object, FolderLinks] | None = None
        self._choosing = threading.Lock()

    def of_note(self, store: Store, file: str, content: int) -> list[Link]:
        """Rejected links are listed too. One that the user deleted from the note is not."""
        if not is_note(file):
            return []
        said = list(decisions.to_gather(store, OF_LINKS))
        here = [
            Correction(each.action, each.concept, target=each.target, document=each.document and file)
            for each in said
            if each.document in (None, str(content))
        ]
        wanted = [each for each in said if each.action == "link" and each.source]
        deleted = [each for each in _added_to(store, file) if each.state == "deleted"]
        return [
            link
            for link in self._chosen(store, wanted).of_note(file, here)
            if link.verdict or not any(each.is_for(link.target) or each.has_words(link.text) for each in deleted)
        ]

    def _chosen(self, store: Store, wanted: list[Correction]) -> FolderLinks:
        state = setting(store, "revision"), wanted
        with self._choosing:
            if not self._last or self._last[0] != state:
                places = store.execute("SELECT file, content FROM documents ORDER BY file").fetchall()
                notes = [_without_our_links(store, file, content) for file, content in places if is_note(file)]
                self._last = state, FolderLinks(notes, wanted)
            return self._last[1]


def _added_to(store: Store, file: str) -> list[AddedLink]:
    return [
        AddedLink(**json.loads(row[0])) for row in store.execute("SELECT link FROM added_links WHERE file = ?", [file])
    ]


def _without_our_links(store: Store, file: str, content: int) -> LinkableNote:
    document = contents.load(store, content, file)
    if ours := added_links.located(_added_to(store, file), document.text):
        return linkable(file, added_links.unwrapped(document.text, ours.values()), document.language)
    return LinkableNote(document, stored_note_fields(document))
