"""Open a collection's file, making it or bringing it up to date if need be."""

import atexit
import shutil
import sqlite3
import tempfile
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

from keyconcept.collection import migration
from keyconcept.collection.database import Store, storable, transaction, value
from keyconcept.errors import CollectionError
from keyconcept.output import is_read_only
from keyconcept.readers.files import stamp

__all__ = ["Store", "is_collection", "opened", "reading", "storable", "transaction", "value"]

_APPLICATION_ID = 0x6B657963  # keyc
_WAIT_SECONDS = 600
_CACHE_KILOBYTES = 64_000
_copying = threading.Lock()


@contextmanager
def opened(path: Path | None, *, create: bool = False) -> Iterator[Store]:
    """Without a path, a collection that is gone when the block ends."""
    if path and not create and not path.is_file():
        raise CollectionError(f"{path}: no such collection. Make it with: keyconcept index FOLDER --db FILE")
    try:
        with _connected(_address(path) if path else "") as store:
            if create and _is_blank(store):
                _create(store)
            _check_format(store, path)
            if path and _is_read_only(path) and not migration.is_current(store):
                with _copying:
                    copy = _migrated_copy(path.resolve(), stamp(str(path)))
                with _connected(f"{copy.as_uri()}?mode=ro&immutable=1") as migrated:
                    yield migrated
            else:
                migration.migrate(store)
                yield store
    except sqlite3.DatabaseError as error:
        remedy = ". Free some space and run the command again" if "full" in str(error) or "I/O" in str(error) else ""
        raise CollectionError(f"{path or 'the temporary collection'}: {error}{remedy}") from error


@contextmanager
def reading(path: Path) -> Iterator[Store]:
    with opened(path) as store, transaction(store, writing=False):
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
        yield store


def _is_read_only(path: Path) -> bool:
    return path.exists() and (is_read_only(path) or is_read_only(path.resolve().parent))


def _address(path: Path) -> str:
    """SQLite makes two files beside a collection even to read it, unless it is told that nothing can change."""
    path = path.resolve()
    if not _is_read_only(path):
        return path.as_uri()
    is_in_use = path.with_name(f"{path.name}-wal").exists()  # by someone who may write to it
    return f"{path.as_uri()}?mode=ro" + ("" if is_in_use else "&immutable=1")


@cache
def _migrated_copy(path: Path, its_stamp: str) -> Path:
    """For an old collection that may not be changed. The copy lasts as long as this process."""
    folder = tempfile.mkdtemp(prefix="keyconcept-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    copy = Path(folder, "collection.db")
    with _connected(_address(path)) as source, _connected(copy.as_uri()) as store:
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


def _check_format(store: Store, path: Path | None) -> None:
    if value(store, "PRAGMA application_id") != _APPLICATION_ID:
        raise CollectionError(f"{path}: not a keyconcept collection, so it is left alone")
    if (version := value(store, "PRAGMA user_version")) > migration.FORMAT_VERSION:
        raise CollectionError(f"{path}: its format version {version} is too new. Upgrade keyconcept")
