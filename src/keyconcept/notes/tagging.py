"""Add tags to notes, and take them back."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass

from keyconcept.errors import KeyconceptError
from keyconcept.notes import editing, tag_field, writing
from keyconcept.notes.note import Note, left_as_it_is
from keyconcept.notes.vault import OnError, Vault
from keyconcept.readers.sites import Site, zola_site


@dataclass(frozen=True)
class Change(writing.Edit):
    """The tags that a note gains and loses."""

    added: list[str]
    removed: list[str]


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
    """Makes the planned changes, and gives those that were made."""
    announced = []
    for change in planned:
        try:
            _announce(change)
            announced.append(change)
        except KeyconceptError as error:
            on_error(error)
    return writing.write(vault, announced, on_error)


def take_back(vault: Vault, on_error: OnError) -> list[Change]:
    """Removes all our tags, and forgets which ones the user deleted."""
    changes = []
    for note in vault.notes:
        try:
            if note.additions and (head := note.own_head) != note.head:
                changes.append(Change(note, head, note.body, [], note.added_tags))
                note.additions.being_removed = list(note.additions.tags)
            elif note.additions:
                note.additions.forget_tags()
                note.settle()
        except KeyconceptError as error:
            on_error(error)
    made = writing.write(vault, changes, on_error, is_undoing=True)
    writing.warn_of_lost([record.name for record in vault.lost if record.tags or record.being_added], "tagged")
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
    return Change(note, head, note.body, added, removed) if head != note.head else None


def _announce(change: Change) -> None:
    """Until the note is written, both its present front matter and its next one can be reversed."""
    note, own_head = change.note, change.note.own_head
    record = note.record()
    record.had_field, record.had_block = tag_field.has_tag_field(own_head, note.site), bool(own_head)
    record.remember(own_head, change.head)
    record.being_added, record.being_removed = change.added, change.removed
