"""Open a collection's file, making it or bringing it up to date if need be."""

import atexit
import os
import shutil
import sqlite3
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path, PurePath
from urllib.parse import quote

from keyconcept.collection import migration
from keyconcept.collection.database import Store, transaction, value
from keyconcept.errors import CollectionError
from keyconcept.output import is_read_only
from keyconcept.readers.files import stamp

_OLDEST_SQLITE = (3, 32)
_APPLICATION_ID = 0x6B657963  # keyc
_WAIT_SECONDS = 600
_CACHE_KILOBYTES = 64_000
_copying = threading.Lock()


@contextmanager
def opened(path: Path, *, create: bool = False, may_update: bool = True) -> Iterator[Store]:
    """An old collection that may not be updated is read from an updated copy."""
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        needed = ".".join(map(str, _OLDEST_SQLITE))
        raise CollectionError(
            f"collections need SQLite {needed} or later, and this Python has {sqlite3.sqlite_version}"
        )
    if create:
        _create_private_file(path)
    elif not path.is_file():
        raise CollectionError(f"{path}: no such collection. Make it with: keyconcept index FOLDER --db FILE")
    try:
        with _connected(_address(path)) as store:
            if create and _is_blank(store):
                _create(store)
            _check_format(store, path)
            if not migration.is_current(store) and (_is_read_only(path) or not may_update):
                with _copying:
                    copy = _migrated_copy(path.resolve(), stamp(str(path)))
                with _connected(f"{uri_of(copy)}?mode=ro&immutable=1") as migrated:
                    yield migrated
            else:
                migration.migrate(store)
                yield store
    except sqlite3.DatabaseError as error:
        remedy = ". Free some space and run the command again" if "full" in str(error) or "I/O" in str(error) else ""
        raise CollectionError(f"{path}: {error}{remedy}") from error


@contextmanager
def reading(path: Path, *, may_update: bool = True) -> Iterator[Store]:
    with opened(path, may_update=may_update) as store, transaction(store, writing=False):
        yield store


def is_collection(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(15) == b"SQLite format 3"


@contextmanager
def _connected(address: str) -> Iterator[Store]:
    with closing(sqlite3.connect(address, _WAIT_SECONDS, isolation_level=None, uri=True)) as store:
        store.row_factory = sqlite3.Row
        store.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
        store.execute("PRAGMA secure_delete = ON")
        yield store


def uri_of(path: PurePath) -> str:
    """SQLite takes no host in a URI, so a network share's name stays in the path: `file:////server/share`."""
    written = path.as_posix()
    return "file://" + quote(os.fsencode(written if written.startswith("/") else f"/{written}"), safe="/:")


def _create_private_file(path: Path) -> None:
    """It holds the text of notes that others may not be allowed to read. SQLite gives its other files the same mode."""
    try:
        path.resolve().touch(0o600, exist_ok=False)
    except FileExistsError:
        pass
    except OSError as error:
        raise CollectionError(f"{path}: cannot be made ({error.strerror})") from error


def _is_read_only(path: Path) -> bool:
    # Windows marks a folder read-only to say that it has an icon of its own, as Documents does.
    in_read_only_folder = sys.platform != "win32" and is_read_only(path.resolve().parent)
    return is_read_only(path) or in_read_only_folder


def _address(path: Path) -> str:
    """SQLite makes two files beside a collection even to read it, unless it is told that nothing can change."""
    path = path.resolve()
    if not _is_read_only(path):
        return uri_of(path)
    is_in_use = path.with_name(f"{path.name}-wal").exists()  # by someone who may write to it
    return f"{uri_of(path)}?mode=ro" + ("" if is_in_use else "&immutable=1")


@cache
def _migrated_copy(path: Path, its_stamp: str) -> Path:
    """For an old collection that may not be changed. The copy lasts as long as this process."""
    folder = tempfile.mkdtemp(prefix="keyconcept-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    copy = Path(folder, "collection.db")
    with _connected(_address(path)) as source, _connected(uri_of(copy)) as store:
        source.backup(store)
        migration.migrate(store)
    return copy


def _is_blank(store: Store) -> bool:
    return not value(store, "SELECT count(*) FROM sqlite_master")


def _create(store: Store) -> None:
    with transaction(store):
        if _is_blank(store):  # or another run has just been here
            migration.create_tables(store)
            store.execute(f"PRAGMA application_id = {_APPLICATION_ID}")


def _check_format(store: Store, path: Path) -> None:
    if value(store, "PRAGMA application_id") != _APPLICATION_ID:
        raise CollectionError(f"{path}: not a keyconcept collection, so it is left alone")
    if (version := value(store, "PRAGMA user_version")) > migration.FORMAT_VERSION:
        raise CollectionError(f"{path}: its format version {version} is too new. Upgrade keyconcept")
