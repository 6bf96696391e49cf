"""The front door for links: read each note without our links, choose, and write."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from keyconcept.batch_mode import batch_mode
from keyconcept.collection import store, tags
from keyconcept.collection.indexing import CONCEPTS_KEPT
from keyconcept.corpus.concepts import gather
from keyconcept.corpus.corrections import LINKING_ACTIONS, Correction, located
from keyconcept.corpus.corrections.reading import Corrections, read_corrections
from keyconcept.corpus.findings import findings_of
from keyconcept.corpus.links.choosing import FolderLinks, Link
from keyconcept.corpus.links.folder import LinkableNote, linkable
from keyconcept.corpus.links.missing import MissingNote, missing_notes
from keyconcept.errors import InputError, raise_error
from keyconcept.extractor import Extractor
from keyconcept.notes import linking
from keyconcept.notes.locking import locked
from keyconcept.notes.note import Note
from keyconcept.notes.vault import OnError, Vault, existing_folder
from keyconcept.progress import track
from keyconcept.readers import front_matter
from keyconcept.readers.files import StrPath


@dataclass(frozen=True)
class NoteLinks:
    """The links that a note gains, and the words of those that it loses."""

    id: str
    links: list[Link]
    removed: list[str] = field(default_factory=list)


class LinkChanges(list[NoteLinks]):
    """For each note that changes. Also tells of the folder."""

    def __init__(self, vault: Vault, read: Sequence[LinkableNote] = (), said: Sequence[Correction] = ()) -> None:
        self.notes, self.passed_over = len(vault.notes), str(vault.passed_over or "")
        self._read, self._said = read, said

    def missing_notes(self) -> list[MissingNote]:
        """The concepts that many notes discuss and none explains. This reads the notes with the default model."""
        documents = [note.document for note in self._read]
        with warnings.catch_warnings(action="ignore"):  # an empty note is nothing to warn of
            results = Extractor(top_n=CONCEPTS_KEPT).extract_many(track(documents, "Concepts", len(documents)))
            findings = [each for result in results for each in findings_of(result)]
        return missing_notes(gather(findings, self._said, documents=len(documents)), self._read)


def suggest_links(
    folder: StrPath,
    *,
    write: bool = False,
    corrections: Corrections | None = None,
    db: StrPath | None = None,
    language: str | None = None,
    on_error: OnError = raise_error,
) -> LinkChanges:
    """The links that each Markdown note of a folder would get. With `write`, they are put around its words.

    `db` is a collection whose decisions to follow. A note that cannot be read or edited raises `InputError`; with
    `on_error`, that is called instead and the others are linked.
    """
    folder, from_file = existing_folder(folder), read_corrections(corrections)
    with locked(folder), front_matter.remembering():
        vault = Vault(folder, on_error)
        read = list(_linkable(vault.notes, language, on_error))
        documents = [each.document for _, each in read]
        said = located(from_file, (each.id for each in documents), folder)
        if db:
            with store.reading(Path(db)) as collection:
                said = [*tags.corrections_for(collection, documents), *said]
        report = LinkChanges(vault, notes := [each for _, each in read], said)
        with batch_mode():
            chosen = FolderLinks(notes, said)
        style, changes = linking.LinkStyle(folder, chosen), list[linking.Change]()
        of_links = [each for each in said if each.action in LINKING_ACTIONS]
        for note, _ in read:
            links, is_rejected = chosen.of_note(note.name, of_links), partial(chosen.is_rejected, note.name, of_links)
            try:
                changes += filter(None, [linking.plan(note, links, style, is_rejected)])
            except InputError as error:
                on_error(error)
        made = linking.add_links(vault, changes, on_error) if write else changes
    report += [NoteLinks(change.note.name, change.added, change.removed) for change in made]
    return report


def undo_links(folder: StrPath, *, on_error: OnError = raise_error) -> LinkChanges:
    """Take back every link that was added to the folder's notes."""
    folder = existing_folder(folder)
    with locked(folder), front_matter.remembering():
        report = LinkChanges(vault := Vault(folder, on_error))
        report += [NoteLinks(change.note.name, [], change.removed) for change in linking.take_back(vault, on_error)]
    return report


def _linkable(notes: Sequence[Note], language: str | None, on_error: OnError) -> Iterator[tuple[Note, LinkableNote]]:
    """Without our earlier links, so that a second run chooses as the first did."""
    for note in track(sorted(notes, key=lambda note: note.name), "Notes", len(notes)):
        try:
            yield note, linkable(note.name, note.head + note.own_body, language)
        except InputError as error:
            on_error(error)
