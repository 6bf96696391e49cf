"""A folder of notes, with what was added to each."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from keyconcept.corpus.notes import SUFFIXES
from keyconcept.errors import InputError, KeyconceptError
from keyconcept.limits import MAX_FILE_BYTES
from keyconcept.notes import editing, ledger, tag_field
from keyconcept.notes.ledger import Additions
from keyconcept.output import clear_scratch_files, rewrite_file
from keyconcept.readers import folders, front_matter
from keyconcept.readers.files import opened, read_limited

_BOM = "\ufeff"

OnError = Callable[[KeyconceptError], None]


@dataclass
class Note:
    """The file is `bom + head + body`, where `head` is the front matter. `tags` are those that it lists."""

    name: str
    path: Path
    bom: str
    head: str
    body: str
    tags: list[str]
    additions: Additions | None = None

    @cached_property
    def body_digest(self) -> str:
        return ledger.digest(self.body)

    @property
    def own_head(self) -> str:
        """The front matter as it would be without our tags."""
        if not (added := self.additions):
            return self.head
        if (before := added.reversed(self.head)) is not None:
            return before
        with left_as_it_is(self.path):
            return editing.without_tags(self.head, added.tags, had_field=added.had_field, had_block=added.had_block)

    def write(self, head: str) -> None:
        if _bytes_of(self.path) != (self.bom + self.head + self.body).encode():
            raise InputError(f"{self.path}: was edited meanwhile, and is left as it is")
        rewrite_file(self.path, (self.bom + head + self.body).encode())
        self.head = head


class Vault:
    def __init__(self, folder: Path, on_error: OnError) -> None:
        self.folder, self.notes, self.passed_over = folder, list[Note](), folders.PassedOver()
        self._unclaimed = ledger.load(folder)
        for found in folders.walk(str(folder), SUFFIXES, self.passed_over):
            if isinstance(found, InputError):
                on_error(found)
            elif (path := Path(found)).is_symlink():
                self.passed_over.add("link")
            elif path.suffix.lower() not in SUFFIXES:  # compressed
                self.passed_over.add(path.suffix.lower())
            else:
                try:
                    self.notes.append(_read(path, path.relative_to(folder).as_posix()))
                except InputError as error:
                    on_error(error)
        self._by_name = {note.name: note for note in self.notes}
        if not self._unclaimed:
            self._refuse_other_ledgers()
        self._claim_additions()
        for note in self.notes:
            _settle_interrupted_run(note)

    @property
    def lost(self) -> list[str]:
        """The notes that were tagged and cannot be found."""
        return sorted(self._unclaimed)

    @property
    def is_zola_site(self) -> bool:
        heads = (note.head for note in self.notes if front_matter.TAXONOMIES in note.head)
        return any(front_matter.uses_taxonomies(tag_field.fields_in(head)) for head in heads)

    def save_ledger(self) -> None:
        """What belongs to notes that are gone or unreadable is kept for their return."""
        ledger.save(self.folder, self._unclaimed | {note.name: note.additions for note in self.notes if note.additions})

    def clear_scratch_files(self) -> None:
        for parent in {self.folder, *(note.path.parent for note in self.notes)}:
            clear_scratch_files(parent)

    def _claim_additions(self) -> None:
        """A note may have been edited or renamed, and its old name given to another. The surest sign goes first."""
        signs: list[Callable[[str, str, str], Hashable]] = [
            lambda name, head, body: (name, body),
            lambda name, head, body: (head, body),
            lambda name, head, body: (name, head),
            lambda name, head, body: body,
            lambda name, head, body: head,
            lambda name, head, body: name,
        ]
        for sign in signs:
            known = {
                sign(name, head, added.body): name
                for name, added in self._unclaimed.items()
                for head in added.reversals
            }
            for note in (note for note in self.notes if known and not note.additions):
                name = known.get(sign(note.name, ledger.digest(note.head), note.body_digest))
                if name in self._unclaimed and (name == note.name or not self._is_still_there(name)):
                    note.additions = self._unclaimed.pop(name)

    def _is_still_there(self, name: str) -> bool:
        """If so, another note with the same words is a copy."""
        if note := self._by_name.get(name):
            return set(self._unclaimed[name].tags) <= set(note.tags)
        return (self.folder / name).exists()

    def _refuse_other_ledgers(self) -> None:
        below = {parent for note in self.notes for parent in Path(note.name).parents[:-1]}
        for other in [*self.folder.resolve().parents, *(self.folder / parent for parent in sorted(below))]:
            if (other / ledger.NAME).exists():
                raise InputError(f"{other} has been tagged as a whole. Tag that folder, or first run --undo on it")


@contextmanager
def left_as_it_is(path: Path) -> Iterator[None]:
    """Puts the note's name before the reason why it cannot be edited."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: is left as it is, since {error}") from error


def _settle_interrupted_run(note: Note) -> None:
    """The note itself shows how far the last run came."""
    if not (added := note.additions):
        return
    was_undone = added.is_being_undone and added.reversed(note.head) is None and set(added.tags).isdisjoint(note.tags)
    added.tags += [tag for tag in added.pending if tag in note.tags]
    added.pending, added.is_being_undone, added.body = [], False, note.body_digest
    if was_undone or not added.tags:
        note.additions = None


def _bytes_of(path: Path) -> bytes:
    with opened(path) as file:
        return read_limited(file, str(path), MAX_FILE_BYTES)


def _read(path: Path, name: str) -> Note:
    data = _bytes_of(path)
    with left_as_it_is(path):
        try:
            text = data.decode()
        except UnicodeDecodeError as error:
            raise InputError(f"it is not UTF-8 (at byte {error.start:,}), which Obsidian and Hugo need") from error
        bom, text = _BOM * text.startswith(_BOM), text.removeprefix(_BOM)
        head = editing.head_of(text)
        try:
            tags = tag_field.tags_in(head)
        except InputError:
            editing.check_taggable(head, "")  # template code is the likelier cause
            raise
    return Note(name, path, bom, head, text[len(head) :], tags)
