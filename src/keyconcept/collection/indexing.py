"""Bring a collection up to date with its folder.

Each batch is one transaction, and a file gets its stamp only with its last document. So a run that is killed keeps
its work, the next one finishes it, and two at once merely repeat each other.
"""

import hashlib
import json
import os
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from keyconcept import readers
from keyconcept.collection import contents, counting, encodings, gathering, moves, profiles, statistics
from keyconcept.collection.contents import Extracted
from keyconcept.collection.database import (
    Store,
    erase_free_space,
    note_revision,
    save_setting,
    setting,
    storable,
    transaction,
    use_write_ahead_log,
    value,
)
from keyconcept.corpus.findings import Origin
from keyconcept.corpus.likeness import follow, sketch_of, whole_sketch_of
from keyconcept.corpus.notes import NoteFields, is_note, note_fields, titled
from keyconcept.errors import CollectionError, InputError
from keyconcept.extractor import Extractor, fingerprint, map_batches, model_of, with_options
from keyconcept.notes.ledger import Additions
from keyconcept.progress import track
from keyconcept.readers.files import stamp
from keyconcept.readers.folders import PassedOver
from keyconcept.readers.parsed import Parsed, ReadOptions
from keyconcept.records import Document
from keyconcept.stages.select import TopTags

# More are kept than are shown, since the collection's frequencies and the user's decisions reorder them.
CONCEPTS_KEPT = 20
_STEPS_A_TRANSACTION = 1000
_TEXTS_COMPARED, _TEXTS_A_PASS = 2000, 200
_NOTHING = Document("")


@dataclass
class Changes:
    """The files of a run, by what happened to each."""

    new: int = 0
    changed: int = 0
    moved: int = 0
    deleted: int = 0
    unchanged: int = 0
    unreadable: int = 0
    documents: int = 0  # in the collection afterwards
    passed_over: str = ""  # a count of the files of other formats


@dataclass(frozen=True)
class Survey:
    """How a folder differs from the collection. Files go by their names in the collection."""

    folder: Path
    options: ReadOptions
    files: int
    stale: dict[str, tuple[str, str]]  # new or touched, each with its path and stamp
    gone: set[str]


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
        self._store, self._jobs = store, jobs
        self._extractor = with_options(extractor, selector=TopTags(CONCEPTS_KEPT, grows=True))
        self._fingerprint = fingerprint(self._extractor)
        self._passed_over = PassedOver()

    def survey(
        self, folder: Path, options: ReadOptions, on_error: Callable[[InputError], None], *, replace: bool = False
    ) -> Survey:
        """A folder with none of the collection's documents is refused, unless it is meant to `replace` them."""
        known = dict(map(tuple, self._store.execute("SELECT path, stamp FROM files")))
        found, is_whole = self._files(folder, options, on_error)
        gone = known.keys() - found.keys() if is_whole else set()
        if gone and not replace:
            self._check_is_same_folder(folder, found, known, options)
        stale = {name: place for name, place in found.items() if known.get(name) != place[1]}
        return Survey(folder, options, len(found), stale, gone)

    def take_in(self, survey: Survey, on_error: Callable[[InputError], None]) -> Changes:
        store, failed = self._store, set[str]()
        use_write_ahead_log(store)
        known = (name for name in survey.stale if value(store, "SELECT 1 FROM files WHERE path = ?", name))
        before = {name: self._digests(name) for name in known}
        self._write(self._folder_steps(survey.stale, survey.options, failed, on_error))
        moved = self._settle(survey.gone) if survey.gone or setting(store, "is_unsettled") else {}
        if setting(store, "folder") != (place := _digest_of_place(survey.folder)):
            save_setting(store, "folder", place)
        erase_free_space(store)
        return self._changes(survey, before, moved, failed)

    def note_additions(self, added: Mapping[str, Additions]) -> None:
        """By file, what `keyconcept tag` and `keyconcept link` have written."""
        tags = {(storable(file), tag) for file, its in added.items() for tag in its.tags}
        links = {(storable(file), json.dumps(vars(link))) for file, its in added.items() for link in its.links}
        for table, rows in (("added_tags", tags), ("added_links", links)):
            if rows != set(map(tuple, self._store.execute(f"SELECT * FROM {table}"))):
                with transaction(self._store):
                    self._store.execute(f"DELETE FROM {table}")
                    self._store.executemany(f"INSERT INTO {table} VALUES (?, ?)", rows)
                    note_revision(self._store)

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
        # By their words, which are much the same whichever release has read them, and whatever was edited.
        stored = dict(
            map(tuple, store.execute("SELECT content, text FROM texts ORDER BY content LIMIT ?", [_TEXTS_COMPARED]))
        )
        sketches = {-content: sketch_of(moves.without_front_matter(text)) for content, text in stored.items()}
        sketches = {content: sketch for content, sketch in sketches.items() if sketch}
        by_likelihood = sorted(found, key=lambda name: name not in shared)
        entries = (entry for name in by_likelihood for entry in readers.folder_file_entries(found[name][0], options))
        texts = (entry.document.text for entry in entries if not isinstance(entry, InputError))
        while part := list(islice(texts, _TEXTS_A_PASS)):
            if follow(sketches, dict(enumerate(whole_sketch_of(moves.without_front_matter(text)) for text in part))):
                return
        raise CollectionError(
            f"{folder}: holds none of the collection's {documents:,} documents, so nothing was changed. "
            "If it is the right folder and they should go, add --replace"
        )

    def _files(
        self, folder: Path, options: ReadOptions, on_error: Callable[[InputError], None]
    ) -> tuple[dict[str, tuple[str, str]], bool]:
        """Each file's path and stamp by its name in the collection, and whether every folder could be listed."""
        found, is_whole, prefix = {}, True, len(str(folder / "x")) - 1
        reading = zlib.crc32(ascii(options).encode())
        for path in readers.folder_files(str(folder), self._passed_over):
            if isinstance(path, InputError):
                on_error(path)
                is_whole = False
            else:
                name = path[prefix:].replace(os.sep, "/").encode(errors="backslashreplace").decode()
                found[name] = path, f"{self._fingerprint} {reading} {stamp(path)}"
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
            for entry in readers.renamed(readers.folder_file_entries(path, options, self._passed_over), path, name):
                if isinstance(entry, InputError):
                    on_error(entry)
                    failed.add(name)
                    continue
                yield self._step(name, position, entry)
                position += 1
            yield _Step(name, position, stamp=None if name in failed else its_stamp)

    def _step(self, file: str, position: int, entry: Parsed) -> _Step:
        document = titled(entry.document, file) if is_note(file) else entry.document
        digest = contents.digest_of(entry.document, "" if entry.document.title else document.title)
        note = note_fields(document, entry.fields) if is_note(file) else None
        return _Step(file, position, document, digest, self._content(digest) is None, note=note)

    def _write(self, steps: Iterable[_Step]) -> None:
        done = self._with_findings(steps)
        while part := list(islice(done, _STEPS_A_TRANSACTION)):
            with transaction(self._store):
                save_setting(self._store, "is_unsettled", 1)
                kept: dict[int, list[str]] = {}
                added = {content: step for step, found in part if (content := self._apply(step, found, kept))}
                profiles.add(self._store, [(content, s.document, s.note) for content, s in added.items() if s.document])
                gathering.find_in_new_contents(self._store, kept)
                note_revision(self._store)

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

    def _apply(self, step: _Step, found: Extracted | None, kept: dict[int, list[str]]) -> int | None:
        """The content's number, if it is new. Then `kept` gains the corrected concepts that it had before."""
        store = self._store
        store.execute("INSERT OR REPLACE INTO files VALUES (?, ?)", (step.file, step.stamp))
        if step.document is None:
            store.execute("DELETE FROM documents WHERE file = ? AND position >= ?", (step.file, step.position))
            return None
        added = None
        if (content := self._content(step.digest)) is None:
            # Without findings, it was there when we looked and another run has cleared it away since.
            found = found or next(map_batches(self._extractor, [step.document], contents.extracted))
            corrected = self._corrected_labels(self._earlier_content(step.file, step.document, step.digest))
            content = added = contents.add(store, step.digest, self._fingerprint, found)
            kept[content] = corrected
        row = (step.file, step.position, storable(step.document.id), content)
        store.execute("INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?)", row)
        return added

    def _settle(self, gone: Iterable[str]) -> dict[str, str]:
        """What depends on the whole collection. Gives the new name of each file whose document has moved."""
        store = self._store
        with transaction(store):
            for name in gone:
                store.execute("DELETE FROM documents WHERE file = ?", [name])
                store.execute("DELETE FROM files WHERE path = ?", [name])
            followed = moves.follow_documents(store)
            if None in followed.values():
                save_setting(store, "has_deleted_documents", 1)
            unused = "SELECT number FROM contents WHERE number NOT IN (SELECT content FROM documents)"
            removed = store.execute(unused).fetchall()
            for (content,) in removed:
                contents.remove(store, content)
            profiles.erase_removed(store)
            counting.count_languages(store)
            gathering.gather_changed(store)
            counting.count_document_frequencies(store)
            statistics.recount(store)
            encodings.note_encoder(store, model_of(self._extractor))
            note_revision(store)
            store.execute("DELETE FROM settings WHERE name = 'is_unsettled'")
        return {old[0]: new[0] for old, new in followed.items() if new}

    def _corrected_labels(self, content: int | None) -> list[str]:
        """A concept that the user decided on stays in a document as long as its words do."""
        query = """
            SELECT findings.label FROM findings JOIN concepts own ON own.number = concept
            JOIN concepts root ON root.number = coalesce(own.merged_into, own.number)
            WHERE content = ? AND origin != ? AND root.is_corrected"""
        return [row[0] for row in self._store.execute(query, (content, Origin.ADDED))]

    def _content(self, digest: bytes) -> int | None:
        return value(
            self._store, "SELECT number FROM contents WHERE digest = ? AND fingerprint = ?", digest, self._fingerprint
        )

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
        self, survey: Survey, before: dict[str, tuple[bytes, ...]], moved: dict[str, str], failed: set[str]
    ) -> Changes:
        new = survey.stale.keys() - failed - before.keys()
        moves = len(new & {moved[name] for name in survey.gone & moved.keys()})
        changed = sum(self._digests(name) != digests for name, digests in before.items() if name not in failed)
        return Changes(
            new=len(new) - moves,
            changed=changed,
            moved=moves,
            deleted=len(survey.gone) - moves,
            unchanged=survey.files - len(new) - changed - len(failed),
            unreadable=len(failed),
            documents=value(self._store, "SELECT count(*) FROM documents"),
            passed_over=str(self._passed_over or ""),
        )


def _digest_of_place(folder: Path) -> str:
    """A collection may be passed on, and should not tell where its owner keeps things."""
    return hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()[:16]
