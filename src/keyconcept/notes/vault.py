"""A folder of notes, with what was added to each."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from keyconcept.corpus.notes import SUFFIXES
from keyconcept.errors import InputError, KeyconceptError
from keyconcept.notes import journal, ledger, tag_field
from keyconcept.notes.following import give_records_to_notes
from keyconcept.notes.ledger import Additions, Ledgers
from keyconcept.notes.note import Note
from keyconcept.output import clear_scratch_files
from keyconcept.readers import folders, front_matter
from keyconcept.readers.files import StrPath
from keyconcept.readers.sites import SiteFinder

__all__ = ["Note", "OnError", "Vault", "additions_in", "existing_folder"]

OnError = Callable[[KeyconceptError], None]


class Vault:
    """Open it under `locking.locked`, since it first mends any note that a crash left half written."""

    def __init__(self, folder: Path, on_error: OnError) -> None:
        self.folder, self.notes, self.passed_over = folder, list[Note](), folders.PassedOver()
        if above := ledger.tagged_folder_above(folder):
            raise InputError(
                f"{above} has been tagged or linked as a whole. Use that folder, or first run --undo on it"
            )
        paths = dict(_paths_by_name(folder, self.passed_over, on_error))
        self._folders = sorted({folder, *(path.parent for path in paths.values())})
        every_path = list(paths.values())
        for each in self._folders:
            journal.mend(each, every_path)
        sites = SiteFinder()
        for name, path in paths.items():
            try:
                note = Note.read(path, name, sites)
                _ = note.tags  # a note whose tags cannot be read is named now, and left out
                self.notes.append(note)
            except InputError as error:
                on_error(error)
        self._ledgers = Ledgers(folder, paths)
        unread = paths.keys() - {note.name for note in self.notes}
        self._lost = _claim(self._ledgers, self.notes, unread)
        for note in self.notes:
            note.settle()

    @property
    def lost(self) -> list[Additions]:
        """The records of the notes that cannot be found."""
        return sorted(self._lost, key=lambda record: record.name)

    @property
    def uses_taxonomies(self) -> bool:
        """If so, these are a Zola site's notes, even where its settings are not beside them."""
        heads = (note.head for note in self.notes if front_matter.TAXONOMIES in note.head)
        return any(front_matter.uses_taxonomies(tag_field.fields_in(head)) for head in heads)

    def save_ledger(self) -> None:
        """What belongs to notes that are gone or unreadable is kept for their return."""
        self._ledgers.save([*(note.additions for note in self.notes if note.additions), *self._lost])

    def clear_scratch_files(self) -> None:
        for each in self._folders:
            clear_scratch_files(each)


def existing_folder(folder: StrPath) -> Path:
    if not Path(folder).is_dir():
        raise InputError(f"{folder}: no such folder")
    return Path(folder)


def additions_in(folder: Path) -> dict[str, Additions]:
    """What we added, even if the user deleted it, by each note's present name. Changes nothing.

    Raises InputError if a ledger is damaged, or is another user's.
    """
    top = ledger.tagged_folder_above(folder)
    prefix = f"{folder.resolve().relative_to(top).as_posix()}/" if top else ""
    paths = {prefix + name: path for name, path in _paths_by_name(folder, folders.PassedOver(), lambda _: None)}
    ledgers, notes, found = Ledgers(top or folder, paths), [], {}
    if not ledgers.records:
        return {}
    sites = SiteFinder()
    for name, path in paths.items():
        with suppress(InputError):
            notes.append(Note.read(path, name, sites))
    outside = {record.name for record in ledgers.records if not record.name.startswith(prefix)}
    unread = paths.keys() - {note.name for note in notes}
    _claim(ledgers, notes, unread | {name for name in outside if (ledgers.folder / name).exists()})
    for note in notes:
        with suppress(InputError):
            note.settle()
            if note.additions:
                found[note.name.removeprefix(prefix)] = note.additions
    return found


def _paths_by_name(folder: Path, passed_over: folders.PassedOver, on_error: OnError) -> Iterator[tuple[str, Path]]:
    for found in folders.walk(str(folder), SUFFIXES, passed_over):
        if isinstance(found, InputError):
            on_error(found)
        elif (path := Path(found)).is_symlink():
            passed_over.add("link")
        elif path.suffix.lower() not in SUFFIXES:  # compressed
            passed_over.add(path.suffix.lower())
        else:
            yield path.relative_to(folder).as_posix(), path


def _claim(ledgers: Ledgers, notes: list[Note], unread: set[str]) -> list[Additions]:
    """Gives the records that have no note. That of a file which is there but was not read goes to no other."""
    lost = give_records_to_notes([record for record in ledgers.records if record.name not in unread], notes)
    return lost + [record for record in ledgers.records if record.name in unread]
