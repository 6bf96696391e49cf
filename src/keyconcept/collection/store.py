"""Open a collection's file, and change it in transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from keyconcept.errors import CollectionError
from keyconcept.output import is_read_only

FORMAT_VERSION = 1
_APPLICATION_ID = 0x6B657963  # keyc
_WAIT_SECONDS = 600
_CACHE_KILOBYTES = 64_000

Store = sqlite3.Connection


@contextmanager
def opened(path: Path | None, *, create: bool = False) -> Iterator[Store]:
    """Without a path, a collection that is gone when the block ends."""
    if path and not create and not path.is_file():
        raise CollectionError(f"{path}: no such collection. Make it with: keyconcept index FOLDER --db FILE")
    try:
        address = _address(path) if path else ""
        with closing(sqlite3.connect(address, _WAIT_SECONDS, isolation_level=None, uri=True)) as store:
            store.row_factory = sqlite3.Row
            store.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
            if create and _is_blank(store):
                _create(store)
            _check_format(store, path)
            yield store
    except sqlite3.DatabaseError as error:
        remedy = ". Free some space and run the command again" if "full" in str(error) or "I/O" in str(error) else ""
        raise CollectionError(f"{path or 'the temporary collection'}: {error}{remedy}") from error


@contextmanager
def transaction(store: Store, *, writing: bool = True) -> Iterator[None]:
    """Writers take turns. A reader sees one state throughout, and holds up nobody."""
    store.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
    with store:
        yield


@contextmanager
def reading(path: Path) -> Iterator[Store]:
    with opened(path) as store, transaction(store, writing=False):
        yield store


def value(store: Store, query: str, *parameters: Any) -> Any:
    """The first cell of a query's answer, or None."""
    row = store.execute(query, parameters).fetchone()
    return row[0] if row else None


def storable(text: str) -> str:
    """SQLite refuses half a surrogate pair. Offsets stay as they are."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def is_collection(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(15) == b"SQLite format 3"


def _address(path: Path) -> str:
    """SQLite makes two files beside a collection even to read it, unless it is told that nothing can change."""
    path = path.resolve()
    if not path.exists() or not (is_read_only(path) or is_read_only(path.parent)):
        return path.as_uri()
    is_in_use = path.with_name(f"{path.name}-wal").exists()  # by someone who may write to it
    return f"{path.as_uri()}?mode=ro" + ("" if is_in_use else "&immutable=1")


def _is_blank(store: Store) -> bool:
    return not value(store, "SELECT count(*) FROM sqlite_master")


def _create(store: Store) -> None:
    statement = ""
    with transaction(store):
        if _is_blank(store):  # or another run has just been here
            # `executescript` would commit first.
            for line in Path(__file__).with_name("schema.sql").read_text("utf-8").splitlines(keepends=True):
                if sqlite3.complete_statement(statement := statement + line):
                    store.execute(statement)
                    statement = ""
            store.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            store.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def use_write_ahead_log(store: Store) -> None:
    """So that searches go on while an index is written. SQLite does not wait its turn for this change."""
    try:
        store.execute("PRAGMA journal_mode = WAL")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:  # a run beside us is making the same change
            raise


def _check_format(store: Store, path: Path | None) -> None:
    if value(store, "PRAGMA application_id") != _APPLICATION_ID:
        raise CollectionError(f"{path}: not a keyconcept collection, so it is left alone")
    if (version := value(store, "PRAGMA user_version")) > FORMAT_VERSION:
        raise CollectionError(f"{path}: its format version {version} is too new. Upgrade keyconcept")
