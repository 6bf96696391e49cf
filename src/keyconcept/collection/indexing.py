"""Bring a collection up to date with its folder.

Each batch is one transaction, and a file gets its stamp only with its last document. So a run that is killed keeps
its work, the next one finishes it, and two at once merely repeat each other.
"""

import hashlib
import os
import warnings
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from keyconcept import readers
from keyconcept.collection import contents, counting, profiles, replay, terms
from keyconcept.collection.contents import Extracted
from keyconcept.collection.database import (
    Store,
    save_setting,
    setting,
    storable,
    transaction,
    use_write_ahead_log,
    value,
)
from keyconcept.corpus.notes import NoteFields, is_note, note_fields, titled
from keyconcept.corpus.tags.facts import CONCEPTS_A_NOTE
from keyconcept.errors import CollectionError, InputError
from keyconcept.extractor import Extractor, fingerprint, map_batches
from keyconcept.progress import track
from keyconcept.readers.entry import Entry, ReadOptions
from keyconcept.readers.files import stamp
from keyconcept.readers.folders import PassedOver
from keyconcept.records import Document

# More are kept than are shown, since the collection's frequencies and the user's decisions reorder them.
CONCEPTS_KEPT = CONCEPTS_A_NOTE
_STEPS_A_TRANSACTION = 1000
_NOTHING = Document("")


@dataclass
class Changes:
    new: int = 0
    changed: int = 0
    moved: int = 0
    deleted: int = 0
    unchanged: int = 0
    unreadable: int = 0


@dataclass(frozen=True)
class _Step:
    """A file's next document or, without one, its end."""

    file: str
    position: int
    document: Document | None = None
    digest: bytes = b""
    needs_extracting: bool = False
    stamp: str | None = None
    note: NoteFields | None = None


class Indexer:
    """When the release, the model or a setting changes, everything is extracted again."""

    def __init__(self, store: Store, extractor: Extractor, jobs: int = 1) -> None:
        self._store, self._extractor, self._recipe, self._jobs = store, extractor, fingerprint(extractor), jobs
        self.passed_over = PassedOver()

    def index_folder(
        self, folder: Path, options: ReadOptions, on_error: Callable[[InputError], None], *, replace: bool = False
    ) -> Changes:
        """A folder with none of the collection's documents is refused, unless it is meant to `replace` them."""
        store = self._store
        known = dict(map(tuple, store.execute("SELECT path, stamp FROM files")))
        found, is_whole = self._survey(folder, options, on_error)
        stale = {name: place for name, place in found.items() if known.get(name) != place[1]}
        gone = known.keys() - found.keys() if is_whole else set()
        if gone and not replace:
            self._check_is_same_folder(folder, found, known, options)
        use_write_ahead_log(store)
        before = {name: self._digests(name) for name in (*stale, *gone) if name in known}
        failed: set[str] = set()
        self._write(self._folder_steps(stale, options, failed, on_error))
        if gone or setting(store, "is_unsettled"):
            self._settle(gone)
        if setting(store, "folder") != (place := _digest_of_place(folder)):
            save_setting(store, "folder", place)
        return self._changes(before, stale, gone, failed, len(found))

    def index_entries(self, entries: Iterable[Entry]) -> None:
        """Each as a file that is named by its id."""
        self._write(self._step(entry.document.id, 0, entry) for entry in track(entries, "Documents"))
        self._settle(())

    def note_added_tags(self, added: Mapping[str, Iterable[str]]) -> None:
        """By file, the tags that `keyconcept tag` has written."""
        store, rows = self._store, {(storable(file), tag) for file, tags in added.items() for tag in tags}
        if rows != set(map(tuple, store.execute("SELECT * FROM added_tags"))):
            with transaction(store):
                store.execute("DELETE FROM added_tags")
                store.executemany("INSERT INTO added_tags VALUES (?, ?)", rows)
                save_setting(store, "revision", os.urandom(8))

    def _check_is_same_folder(
        self, folder: Path, found: dict[str, tuple[str, str]], known: dict[str, str], options: ReadOptions
    ) -> None:
        """An empty, wrong or unmounted folder must not empty the collection."""
        store = self._store
        if not (documents := value(store, "SELECT count(*) FROM documents")):
            return
        # Two folders may both have a README.md, so a few names in common say little of a folder elsewhere.
        is_same_place = setting(store, "folder") == _digest_of_place(folder)
        shared = found.keys() & known.keys()
        if len(shared) > (0 if is_same_place else len(known) / 2):
            return
        # By their text alone, which is the same whichever release has read them.
        texts = {hash(row[0]) for row in store.execute("SELECT text FROM texts") if row[0].strip()}
        for name in sorted(found, key=lambda name: name not in shared):
            for entry in readers.folder_file_entries(found[name][0], options):
                if not isinstance(entry, InputError) and hash(storable(entry.document.text)) in texts:
                    return
        raise CollectionError(
            f"{folder}: holds none of the collection's {documents:,} documents, so nothing was changed. "
            "If it is the right folder and they should go, add --replace"
        )

    def _survey(
        self, folder: Path, options: ReadOptions, on_error: Callable[[InputError], None]
    ) -> tuple[dict[str, tuple[str, str]], bool]:
        """Each file's path and stamp by its name in the collection, and whether every folder could be listed."""
        found, is_whole, prefix = {}, True, len(str(folder / "x")) - 1
        reading = zlib.crc32(ascii(options).encode())
        for path in readers.folder_files(str(folder), self.passed_over):
            if isinstance(path, InputError):
                on_error(path)
                is_whole = False
            elif is_inside(path, folder):
                name = path[prefix:].replace(os.sep, "/").encode(errors="backslashreplace").decode()
                found[name] = path, f"{self._recipe} {reading} {stamp(path)}"
        return found, is_whole

    def _folder_steps(
        self,
        files: dict[str, tuple[str, str]],
        options: ReadOptions,
        failed: set[str],
        on_error: Callable[[InputError], None],
    ) -> Iterator[_Step]:
        for name, (path, its_stamp) in track(files.items(), "Files", len(files)):
            position = 0
            for entry in readers.renamed(readers.folder_file_entries(path, options, self.passed_over), path, name):
                if isinstance(entry, InputError):
                    on_error(entry)
                    failed.add(name)
                    continue
                yield self._step(name, position, entry)
                position += 1
            yield _Step(name, position, stamp=None if name in failed else its_stamp)

    def _step(self, file: str, position: int, entry: Entry) -> _Step:
        document = titled(entry.document, file) if is_note(file) else entry.document
        digest = contents.digest_of(entry.document, "" if entry.document.title else document.title)
        note = note_fields(document, entry.fields) if is_note(file) else None
        return _Step(file, position, document, digest, self._content(digest) is None, note=note)

    def _write(self, steps: Iterable[_Step]) -> None:
        done = self._with_findings(steps)
        while part := list(islice(done, _STEPS_A_TRANSACTION)):
            with transaction(self._store):
                save_setting(self._store, "is_unsettled", 1)
                decided = terms.decided_concepts(self._store)
                added = {content: step for step, found in part if (content := self._apply(step, found, decided))}
                profiles.add(self._store, [(content, s.document, s.note) for content, s in added.items() if s.document])
                terms.find_added(self._store, list(added))
                save_setting(self._store, "revision", os.urandom(8))

    def _with_findings(self, steps: Iterable[_Step]) -> Iterator[tuple[_Step, Extracted | None]]:
        waiting: deque[_Step] = deque()

        def to_extract() -> Iterator[Document]:
            # An empty stand-in for the others keeps the steps flowing in order, however few are new.
            for step in steps:
                waiting.append(step)
                yield step.document if step.document and step.needs_extracting else _NOTHING

        for found in map_batches(self._extractor, to_extract(), contents.extracted, jobs=self._jobs):
            step = waiting.popleft()
            yield step, found if step.needs_extracting else None

    def _apply(self, step: _Step, found: Extracted | None, decided: set[int]) -> int | None:
        """The content's number, if it is new."""
        store = self._store
        store.execute("INSERT OR REPLACE INTO files VALUES (?, ?)", (step.file, step.stamp))
        if step.document is None:
            store.execute("DELETE FROM documents WHERE file = ? AND position >= ?", (step.file, step.position))
            return None
        added = None
        if (content := self._content(step.digest)) is None:
            # Without findings, it was there when we looked and another run has cleared it away since.
            found = found or next(map_batches(self._extractor, [step.document], contents.extracted))
            to_keep = terms.decided_labels(store, self._earlier_content(step.file, step.document, step.digest), decided)
            content = added = contents.add(store, step.digest, self._recipe, found)
            terms.keep(store, [content], to_keep)
        row = (step.file, step.position, storable(step.document.id), content)
        store.execute("INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?)", row)
        return added

    def _settle(self, gone: Iterable[str]) -> None:
        store = self._store
        with transaction(store):
            for name in gone:
                store.execute("DELETE FROM documents WHERE file = ?", [name])
                store.execute("DELETE FROM files WHERE path = ?", [name])
            unused = "SELECT number FROM contents WHERE number NOT IN (SELECT content FROM documents)"
            for (content,) in store.execute(unused).fetchall():
                contents.remove(store, content)
            counting.label_concepts(store)
            replay.follow_documents(store)
            replay.replay(store)
            if terms.keep_missing(store):
                counting.label_concepts(store)
                replay.replay(store)
            counting.count_holders(store)
            profiles.count_terms(store)
            save_setting(store, "revision", os.urandom(8))
            store.execute("DELETE FROM settings WHERE name = 'is_unsettled'")

    def _content(self, digest: bytes) -> int | None:
        return value(self._store, "SELECT number FROM contents WHERE digest = ? AND recipe = ?", digest, self._recipe)

    def _earlier_content(self, file: str, document: Document, digest: bytes) -> int | None:
        """The same text under other options or another name, or else the document before it was edited."""
        same_id = "SELECT content FROM documents INDEXED BY documents_by_id WHERE id = ? AND file = ?"
        query = "SELECT number FROM contents WHERE digest BETWEEN ? AND ? ORDER BY digest != ?"
        same_text = value(self._store, query, *contents.text_digests(digest), digest)
        return same_text or value(self._store, same_id, storable(document.id), file)

    def _digests(self, file: str) -> tuple[bytes, ...]:
        query = "SELECT digest FROM documents JOIN contents ON number = content WHERE file = ? ORDER BY position"
        return tuple(row[0][: contents.TEXT_DIGEST_BYTES] for row in self._store.execute(query, [file]))

    def _changes(
        self, before: dict[str, tuple[bytes, ...]], stale: Iterable[str], gone: set[str], failed: set[str], files: int
    ) -> Changes:
        changes, left = Changes(unreadable=len(failed)), {before[name] for name in gone}
        for name in set(stale) - failed:
            now = self._digests(name)
            if name in before:
                changes.changed += now != before[name]
            elif now in left:
                left.remove(now)
                changes.moved += 1
            else:
                changes.new += 1
        changes.deleted = len(gone) - changes.moved
        changes.unchanged = files - changes.new - changes.changed - changes.moved - changes.unreadable
        return changes


def _digest_of_place(folder: Path) -> str:
    """A collection may be passed on, and should not tell where its owner keeps things."""
    return hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()[:16]


def is_inside(path: str, folder: Path) -> bool:
    """A link must not bring a file from elsewhere into a collection that may be served."""
    if os.path.islink(path) and not Path(path).resolve().is_relative_to(folder.resolve()):  # noqa: PTH114
        warnings.warn(f"{path}: links to a file outside the folder, and is left out", stacklevel=1)
        return False
    return True
