"""The few ways in which all of this package talks to SQLite."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

Store = sqlite3.Connection


@contextmanager
def transaction(store: Store, *, writing: bool = True) -> Iterator[None]:
    """Writers take turns. A reader sees one state throughout, and holds up nobody."""
    store.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
    with store:
        yield


def value(store: Store, query: str, *parameters: Any) -> Any:
    """The first cell of a query's answer, or None."""
    row = store.execute(query, parameters).fetchone()
    return row[0] if row else None


def setting(store: Store, name: str) -> Any:
    return value(store, "SELECT value FROM settings WHERE name = ?", name)


def save_setting(store: Store, name: str, its_value: str | bytes | int) -> None:
    store.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, its_value))


def storable(text: str) -> str:
    """SQLite refuses half a surrogate pair. Offsets stay as they are."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def run_script(store: Store, name: str) -> None:
    """A file of this package, within the open transaction: `executescript` would commit first."""
    statement = ""
    for line in Path(__file__).with_name(name).read_text("utf-8").splitlines(keepends=True):
        if sqlite3.complete_statement(statement := statement + line):
            store.execute(statement)
            statement = ""


def use_write_ahead_log(store: Store) -> None:
    """So that searches go on while an index is written. SQLite does not wait its turn for this change."""
    try:
        store.execute("PRAGMA journal_mode = WAL")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:  # a run beside us is making the same change
            raise


def erase_free_space(store: Store) -> None:
    """Deleted rows are overwritten, but copies of them may lie in the log, and in pages that were rearranged."""
    if setting(store, "has_deleted_documents"):
        store.execute("VACUUM")
        store.execute("DELETE FROM settings WHERE name = 'has_deleted_documents'")
    store.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def note_revision(store: Store) -> None:
    """Tells whoever keeps something worked out from the documents that they have changed."""
    save_setting(store, "revision", os.urandom(8))
