"""Add links to notes, and take them back."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from keyconcept.corpus.links import syntax
from keyconcept.corpus.links.choosing import FolderLinks, Link
from keyconcept.corpus.links.folder import Addresses
from keyconcept.corpus.notes import SUFFIXES
from keyconcept.errors import InputError
from keyconcept.notes import added_links, editing, writing
from keyconcept.notes.added_links import AddedLink
from keyconcept.notes.note import Note, left_as_it_is
from keyconcept.notes.vault import OnError, Vault
from keyconcept.readers import folders


@dataclass(frozen=True)
class Change(writing.Edit):
    """The links that a note gains, and the words of those that it loses."""

    added: list[Link]
    removed: list[str]
    new_records: Sequence[AddedLink] = ()
    ended_records: Sequence[AddedLink] = ()


class LinkStyle:
    """Wikilinks or Markdown's: as most of the folder's links are, or else as Obsidian is set to write them."""

    def __init__(self, folder: Path, links: FolderLinks) -> None:
        folder = folder.resolve()
        top = next((each for each in (folder, *folder.parents) if (each / ".obsidian").is_dir()), None)
        self._is_wiki = links.prefers_wikilinks
        if self._is_wiki is None:
            self._is_wiki = top is not None and not _is_set_to_markdown(top)
        # A name must be the only one in the whole vault, of which the folder may be a part.
        top = top or folder
        self._prefix = "" if top == folder else f"{folder.relative_to(top).as_posix()}/"
        found = folders.walk(str(top), SUFFIXES, folders.PassedOver()) if self._is_wiki else ()
        self._addresses = Addresses(Path(each).relative_to(top).as_posix() for each in found if isinstance(each, str))

    def marks(self, note: str, text: str, link: Link) -> tuple[str, str]:
        name = self._addresses.shortest_name(self._prefix + link.target)
        wiki = syntax.wiki_marks(text, link.start, link.end, name) if self._is_wiki else None
        return wiki or syntax.markdown_marks(note, link.target)


def plan(note: Note, links: Sequence[Link], style: LinkStyle, is_rejected: Callable[[str, str], bool]) -> Change | None:
    """`links` are for the note without ours. `is_rejected` takes a link's words and address.

    Our earlier links stay, unless they are rejected. One that the user deleted comes back only if it is accepted.
    """
    records = note.additions.links if note.additions else []
    present = added_links.located(records, note.body)
    ended = {it: at for it, at in present.items() if is_rejected(note.body[slice(*at.words)], at.address)}
    body = added_links.unwrapped(note.body, ended.values())
    kept = sorted(added_links.located([each for each in present if each not in ended], body).values())
    added, pieces, done, starts = [], [], 0, dict[int, Link]()
    own_text = note.head + note.own_body
    for link in links:
        earlier = [it for it in records if it not in ended and (it.is_for(link.target) or it.has_words(link.text))]
        is_barred = any(it.state != "deleted" or link.verdict != "accepted" for it in earlier)
        if link.verdict == "rejected" or is_barred or (start := _place_in(link, len(note.head), kept)) is None:
            continue
        opening, closing = style.marks(note.name, own_text, link)
        pieces.append(body[done:start])
        starts[sum(map(len, pieces))] = link
        pieces.append(opening + link.text + closing)
        added.append(link)
        done = start + len(link.text)
    if not added and not ended:
        return None
    linked = "".join([*pieces, body[done:]])
    written = [each for each in syntax.links_in(linked) if each.start in starts]
    with left_as_it_is(note.path):
        editing.check_not_template(note.head, note.body)
        if len(written) != len(added) or added_links.unwrapped(linked, written) != body:
            raise InputError("its brackets are such that a link could not be taken back")
    new = [AddedLink.of(linked, each, starts[each.start].target) for each in written]
    return Change(note, note.head, linked, added, [note.body[slice(*at.words)] for at in ended.values()], new, [*ended])


def add_links(vault: Vault, changes: Sequence[Change], on_error: OnError) -> list[Change]:
    for change in changes:
        change.note.record().links.extend(change.new_records)
        for record in change.ended_records:
            record.state = "being removed"
    return writing.write(vault, changes, on_error)


def take_back(vault: Vault, on_error: OnError) -> list[Change]:
    """Removes all our links, and forgets which ones the user deleted."""
    changes = []
    for note in vault.notes:
        if record := note.additions:
            present = added_links.located(record.links, note.body)
            record.links = list(present)
            note.settle()
            for link in present:
                link.state = "being removed"
            words = [note.body[slice(*link.words)] for link in sorted(present.values())]
            changes += [Change(note, note.head, note.own_body, [], words)] if words else []
    made = writing.write(vault, changes, on_error, is_undoing=True)
    writing.warn_of_lost([record.name for record in vault.lost if record.links], "linked")
    return made


def _place_in(link: Link, head_length: int, kept: Sequence[syntax.WrittenLink]) -> int | None:
    """Where it starts in a body that has these links of ours. None if one of them has some of its words."""
    start = link.start - head_length
    for other in kept:
        if start + len(link.text) <= other.start:
            break
        if start < other.start + (length := other.words[1] - other.words[0]):
            return None
        start += other.end - other.start - length
    return start


def _is_set_to_markdown(vault: Path) -> bool:
    with suppress(OSError, ValueError, AttributeError):
        return bool(json.loads((vault / ".obsidian" / "app.json").read_bytes()).get("useMarkdownLinks"))
    return False
