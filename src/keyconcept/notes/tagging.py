"""Change the notes. The ledger is saved first, so no crash can leave a tag that it does not know."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass

from keyconcept.errors import KeyconceptError
from keyconcept.notes import editing, ledger, tag_field
from keyconcept.notes.ledger import Additions
from keyconcept.notes.vault import Note, OnError, Vault, left_as_it_is


@dataclass(frozen=True)
class Change:
    """The tags that a note gains or loses, and its front matter afterwards."""

    note: Note
    tags: list[str]
    head: str


def plan(vault: Vault, suggested: Iterable[tuple[Note, list[str]]], on_error: OnError) -> list[Change]:
    """A note that cannot be edited safely is named, and has no change."""
    changes, is_zola_site = [], vault.is_zola_site
    for note, tags in suggested:
        try:
            if tags:
                with left_as_it_is(note.path):
                    editing.check_taggable(note.head, note.body)
                    newline = editing.line_end_of(note.head or note.body)
                    head = editing.with_tags(note.head, tags, newline, is_zola_site=is_zola_site)
                as_written = tag_field.tags_in(head)[len(note.tags) :] if note.head else tags
                changes.append(Change(note, as_written, head))
        except KeyconceptError as error:
            on_error(error)
    return changes


def add_tags(vault: Vault, planned: list[Change], on_error: OnError) -> list[Change]:
    """Gives the changes that were made. A note that cannot be written costs only itself."""
    recorded, made = [], []
    for change in planned:
        try:
            recorded.append((change, _record(change)))
        except KeyconceptError as error:
            on_error(error)
    vault.clear_scratch_files()
    vault.save_ledger()
    for change, added in recorded:
        try:
            change.note.write(change.head)
        except KeyconceptError as error:
            on_error(error)
            continue
        written = ledger.digest(change.head)
        added.tags, added.pending, added.reversals = added.tags + change.tags, [], {written: added.reversals[written]}
        made.append(change)
    for change, added in recorded:
        added.pending = []
        change.note.additions = added if added.tags else None
    vault.save_ledger()
    return made


def take_back(vault: Vault, on_error: OnError) -> list[Change]:
    tagged = [(note, note.additions) for note in vault.notes if note.additions]
    for _, added in tagged:
        added.is_being_undone = True
    vault.clear_scratch_files()
    try:
        vault.save_ledger()
    except KeyconceptError as error:  # a full disk must not keep the notes from getting smaller
        warnings.warn(str(error), stacklevel=1)
    made = []
    for note, added in tagged:
        try:
            if (head := note.own_head) != note.head:
                note.write(head)
                made.append(Change(note, [tag for tag in added.tags if tag in note.tags], head))
            note.additions = None
        except KeyconceptError as error:
            added.is_being_undone = False
            on_error(error)
    vault.save_ledger()
    if lost := vault.lost:
        warnings.warn(f"{len(lost)} tagged notes were not found, first {lost[0]}. Their record is kept", stacklevel=1)
    return made


def _record(change: Change) -> Additions:
    """Until the note is written, both its present front matter and its next one can be reversed."""
    note, earlier = change.note, change.note.additions
    added = Additions.of_edit(note.body_digest, note.own_head, change.head)
    if earlier:
        added.tags, added.reversals = earlier.tags, earlier.reversals | added.reversals
    added.pending = change.tags
    note.additions = added
    return added
