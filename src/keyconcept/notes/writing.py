"""Change the notes. The ledger is saved first, so no crash can leave a tag or link that it does not know."""

import warnings
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from keyconcept.errors import KeyconceptError
from keyconcept.notes.note import Note
from keyconcept.notes.vault import OnError, Vault

_WRITTEN_AT_ONCE = 8  # a write mostly waits for the disk, which serves several with one flush


@dataclass(frozen=True)
class Edit:
    """A note, and what it is to hold. Its record must already say what is being added or removed."""

    note: Note
    head: str
    body: str


AnyEdit = TypeVar("AnyEdit", bound=Edit)


def write(vault: Vault, edits: Sequence[AnyEdit], on_error: OnError, *, is_undoing: bool = False) -> list[AnyEdit]:
    """Gives the edits that were made. A note that cannot be written costs only itself."""
    vault.clear_scratch_files()
    try:
        vault.save_ledger()
    except KeyconceptError as error:
        if not is_undoing:  # a disk with no room for the ledger must not keep the notes from getting smaller
            raise
        warnings.warn(str(error), stacklevel=1)
    pool = ThreadPoolExecutor(_WRITTEN_AT_ONCE)
    try:
        failures = list(pool.map(_failure_to_write, edits))
    finally:
        pool.shutdown(cancel_futures=True)
    for edit, failure in zip(edits, failures, strict=True):
        if failure:
            on_error(failure)
        elif edit.note.additions:
            edit.note.additions.forget_removed()
        edit.note.settle()
    vault.save_ledger()
    return [edit for edit, failure in zip(edits, failures, strict=True) if not failure]


def warn_of_lost(names: Sequence[str], kind: str) -> None:
    if names:
        warnings.warn(f"{len(names)} {kind} notes were not found, first {names[0]}. Their record is kept", stacklevel=1)


def _failure_to_write(edit: Edit) -> KeyconceptError | None:
    try:
        edit.note.write(edit.head, edit.body)
    except KeyconceptError as error:
        return error
    return None
