"""Change the notes. The ledger is saved first, so no crash can leave a tag that it does not know."""

import warnings
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from keyconcept.corpus.likeness import sketch_of
from keyconcept.errors import KeyconceptError
from keyconcept.notes import editing, tag_field
from keyconcept.notes.ledger import Additions
from keyconcept.notes.note import Note, left_as_it_is
from keyconcept.notes.vault import OnError, Vault
from keyconcept.readers.sites import Site, zola_site

_WRITTEN_AT_ONCE = 8  # a write mostly waits for the disk, which serves several with one flush


@dataclass(frozen=True)
class Change:
    """The tags that a note gains and loses, and its front matter afterwards."""

    note: Note
    added: list[str]
    removed: list[str]
    head: str


def plan(vault: Vault, wanted: Iterable[tuple[Note, list[str], list[str]]], on_error: OnError) -> list[Change]:
    """`wanted` gives a note, the tags to add, and those to remove, of which only `note.added_tags` are ever removed.

    Even one of `note.deleted_tags` is added if it is asked for. A note that cannot be edited safely is named, and has
    no change.
    """
    changes, uses_taxonomies = [], vault.uses_taxonomies
    for note, to_add, to_remove in wanted:
        site = note.site
        if uses_taxonomies and not site.program and note.head.lstrip().startswith("+++"):
            site = zola_site(note.path)
        try:
            if change := _change(note, to_add, to_remove, site):
                changes.append(change)
        except KeyconceptError as error:
            on_error(error)
    return changes


def add_tags(vault: Vault, planned: list[Change], on_error: OnError) -> list[Change]:
    """Makes the planned changes, and gives those that were made. A note that cannot be written costs only itself."""
    announced = []
    for change in planned:
        try:
            _announce(change)
            announced.append(change)
        except KeyconceptError as error:
            on_error(error)
    vault.clear_scratch_files()
    vault.save_ledger()
    return _write(vault, announced, on_error)


def take_back(vault: Vault, on_error: OnError) -> list[Change]:
    """Removes all our tags, and forgets which ones the user deleted."""
    changes = []
    for note in vault.notes:
        try:
            if note.additions and (head := note.own_head) != note.head:
                changes.append(Change(note, [], note.added_tags, head))
                note.additions.being_removed = list(note.additions.tags)
            else:
                note.additions = None
        except KeyconceptError as error:
            on_error(error)
    vault.clear_scratch_files()
    try:
        vault.save_ledger()
    except KeyconceptError as error:  # a disk with no room for the ledger must not keep the notes from getting smaller
        warnings.warn(str(error), stacklevel=1)
    made = _write(vault, changes, on_error)
    if lost := vault.lost:
        warnings.warn(f"{len(lost)} tagged notes were not found, first {lost[0]}. Their record is kept", stacklevel=1)
    return made


def _change(note: Note, to_add: list[str], to_remove: list[str], site: Site) -> Change | None:
    removed = [tag for tag in note.added_tags if tag in to_remove]
    added = [tag for tag in dict.fromkeys(to_add) if tag not in note.tags and tag not in to_remove]
    if added and not site.is_page:
        warnings.warn(f"{note.path}: gets no tags, since it is not a page to {site.program}", stacklevel=1)
        added = []
    if not added and not removed:
        return None
    head = note.own_head if removed and removed == note.added_tags else None
    with left_as_it_is(note.path):
        head = note.head_without(removed) if head is None else head
        if added:
            editing.check_taggable(head, note.body, site)
            had, newline = tag_field.tags_in(head, site), editing.line_end_of(note.head or note.body)
            head = editing.with_tags(head, added, newline, site)
            added = tag_field.tags_in(head, site)[len(had) :] if had else added  # as they are written
    return Change(note, added, removed, head) if head != note.head else None


def _announce(change: Change) -> None:
    """Until the note is written, both its present front matter and its next one can be reversed."""
    note, own_head = change.note, change.note.own_head
    record = note.additions or Additions(note.name, note.body_digest, sketch_of(note.body))
    record.had_field, record.had_block = tag_field.has_tag_field(own_head, note.site), bool(own_head)
    record.remember(own_head, change.head)
    record.being_added, record.being_removed = change.added, change.removed
    note.additions = record


def _write(vault: Vault, changes: list[Change], on_error: OnError) -> list[Change]:
    pool = ThreadPoolExecutor(_WRITTEN_AT_ONCE)
    try:
        failures = list(pool.map(_failure_to_write, changes))
    finally:
        pool.shutdown(cancel_futures=True)
    for change, failure in zip(changes, failures, strict=True):
        if failure:
            on_error(failure)
        elif change.note.additions:
            change.note.additions.forget_removed()
        change.note.settle()
    vault.save_ledger()
    return [change for change, failure in zip(changes, failures, strict=True) if not failure]


def _failure_to_write(change: Change) -> KeyconceptError | None:
    try:
        change.note.write(change.head)
    except KeyconceptError as error:
        return error
    return None
