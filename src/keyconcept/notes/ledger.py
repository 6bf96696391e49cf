"""The record of the tags and links that were added to each note, so that they can be taken back. It holds no text."""

import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from keyconcept.corpus.likeness import Sketch
from keyconcept.errors import InputError
from keyconcept.notes import tag_field
from keyconcept.notes.added_links import AddedLink, digest
from keyconcept.notes.journal import flush_folder
from keyconcept.output import write_private_file

NAME = ".keyconcept-tags.json"
FORMAT, FORMAT_VERSION = "keyconcept-tags", 3
_LONGEST_COMPARED = 2000

Edit = tuple[int, int, str]  # a range, and what replaces it


@dataclass(eq=False)
class Additions:
    """What was added to one note, and how to know that note again."""

    name: str
    body: str  # a digest of all that follows the front matter
    sketch: Sketch | None  # of the same; formats 1 and 2 had none
    # By the digest of a front matter that we wrote, the edits that give back the user's own.
    reversals: dict[str, list[Edit]] = field(default_factory=dict)
    # Whether the user's own front matter had a field for tags, and whether there was any.
    had_field: bool = False
    had_block: bool = False
    # A tag stays here when the user deletes it, so that it is not added again. One that we remove does not.
    tags: list[str] = field(default_factory=list)
    # Those of `tags` that the user has deleted. If they type one again, it is their own.
    deleted: list[str] = field(default_factory=list)
    # Saved before the note is written. After a crash, the note itself shows whether the change reached it.
    being_added: list[str] = field(default_factory=list)
    being_removed: list[str] = field(default_factory=list)
    links: list[AddedLink] = field(default_factory=list)
    unlinked_body: str = ""  # a digest of the body without them

    def remember(self, own_head: str, head: str) -> None:
        """Keep the way back from a front matter with our tags to the user's own."""
        self.reversals[digest(head)] = _edits(head, own_head)

    def reversed(self, head: str) -> str | None:
        """The front matter as it was, byte for byte, unless the user has edited it since."""
        if (edits := self.reversals.get(digest(head))) is None:
            return None
        for start, end, replacement in reversed(edits):
            head = head[:start] + replacement + head[end:]
        return head

    def forget_removed(self) -> None:
        self.tags = [tag for tag in self.tags if tag not in self.being_removed]

    def forget_tags(self) -> None:
        self.tags, self.deleted, self.reversals = [], [], {}

    def settle(self, present: Collection[str]) -> None:
        """Bring the record up to date with the tags that the note has, after a write, a crash or the user's edit."""
        if not any(tag in present and tag not in self.deleted for tag in self.being_removed):
            self.forget_removed()
        arrived = [tag for tag in self.being_added if tag in present]
        self.tags = [tag for tag in self.tags if tag not in arrived] + arrived
        deleted = [tag for tag in self.tags if tag not in present or (tag in self.deleted and tag not in arrived)]
        if set(deleted) - set(self.deleted):  # the same bytes could only come back by the user's hand
            self.reversals = {}
        self.deleted, self.being_added, self.being_removed = deleted, [], []


class Ledgers:
    """A folder's ledger and those of its subfolders. Each stays in its folder, and so can be moved with it."""

    def __init__(self, folder: Path, note_names: Iterable[str]) -> None:
        self.folder, self.records = folder, list[Additions]()
        # By the start that a ledger's folder gives to a note's name, such as "" or "work/2024/".
        self._content: dict[str, bytes | None] = {}
        self._counts: dict[str, int] = {}
        for prefix in sorted({"", *(prefix for name in note_names for prefix in _prefixes(name))}):
            data = _content_of(folder / prefix / NAME)
            if data is not None or not prefix:
                records = [] if data is None else _parsed(data, folder / prefix / NAME)
                for record in records:
                    record.name = prefix + record.name
                self.records += records
                self._content[prefix], self._counts[prefix] = data, len(records)

    def save(self, records: Iterable[Additions]) -> None:
        """Each record goes to the ledger that is nearest to its note."""
        entries: dict[str, list[dict[str, Any]]] = {prefix: [] for prefix in self._content}
        for record in sorted(records, key=lambda record: record.name):
            prefix = next((prefix for prefix in _prefixes(record.name) if prefix in entries), "")
            entries[prefix].append(
                vars(record) | {"name": record.name.removeprefix(prefix), "links": list(map(vars, record.links))}
            )
        # A record that changes ledgers is written to the new one first.
        for prefix in sorted(entries, key=lambda prefix: self._counts[prefix] - len(entries[prefix])):
            self._save_one(prefix, entries[prefix])

    def _save_one(self, prefix: str, entries: list[dict[str, Any]]) -> None:
        file = self.folder / prefix / NAME
        text = json.dumps({"format": FORMAT, "format_version": FORMAT_VERSION, "notes": entries}) + "\n"
        if (data := text.encode() if entries else None) == self._content[prefix]:
            return
        if _content_of(file) != self._content[prefix]:  # by a run on a folder above or below, which has its own lock
            raise InputError(f"{file}: was changed meanwhile. Run this again")
        if data:
            write_private_file(file, data)
            flush_folder(file.parent)
        else:
            file.unlink()
        self._content[prefix], self._counts[prefix] = data, len(entries)


def tagged_folder_above(folder: Path) -> Path | None:
    """The folder whose ledger covers this one, if it has none of its own."""
    if (folder / NAME).exists():
        return None
    return next((parent for parent in folder.resolve().parents if (parent / NAME).exists()), None)


def _prefixes(name: str) -> list[str]:
    """The folders that a note is in, from the nearest outwards."""
    folders = name.split("/")[:-1]
    return ["/".join(folders[:depth]) + "/" for depth in range(len(folders), 0, -1)]


def _content_of(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InputError(f"{file}: cannot be read ({error.strerror}). Run this as the user who owns it") from error


def _parsed(data: bytes, file: Path) -> list[Additions]:
    try:
        ledger = json.loads(data)
        if (version := ledger["format_version"]) > FORMAT_VERSION:
            raise InputError(f"{file}: its format version {version} is too new. Upgrade keyconcept")
        if version < FORMAT_VERSION:
            migrated = _from_format_1 if version == 1 else _from_format_2
            return [migrated(name, fields) for name, fields in ledger["notes"].items()]
        records = [Additions(**fields) for fields in ledger["notes"]]
        for record in records:
            record.sketch = None if record.sketch is None else tuple(record.sketch)
            record.links = [AddedLink(**fields) for fields in vars(record)["links"]]
        return records
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{file}: damaged. Restore it, or delete it to keep all tags and links as your own") from error


def _from_format_1(name: str, fields: dict[str, Any]) -> Additions:
    """That format kept the whole front matter, with our tags and without."""
    record = Additions(name, fields["body"], None, tags=fields["tags"], being_added=fields["pending"])
    record.had_field, record.had_block = tag_field.has_tag_field(fields["before"]), bool(fields["before"])
    record.remember(fields["before"], fields["after"])
    return record


def _from_format_2(name: str, fields: dict[str, Any]) -> Additions:
    being_added, is_being_undone = fields.pop("pending"), fields.pop("is_being_undone")
    being_removed = fields["tags"] if is_being_undone else []
    return Additions(name, sketch=None, being_added=being_added, being_removed=being_removed, **fields)


def _edits(source: str, target: str) -> list[Edit]:
    """From one text to the other. We only add to a note, so they hold little but quotes and commas."""
    same_start = _shared_length(source, target)
    source, target = source[same_start:], target[same_start:]
    same_end = _shared_length(source[::-1], target[::-1])
    source, target = source[: len(source) - same_end], target[: len(target) - same_end]
    if not target or len(source) + len(target) > _LONGEST_COMPARED:
        return [(same_start, same_start + len(source), target)]
    steps = SequenceMatcher(None, source, target, autojunk=False).get_opcodes()
    return [
        (same_start + start, same_start + end, target[first:last])
        for kind, start, end, first, last in steps
        if kind != "equal"
    ]


def _shared_length(one: str, other: str) -> int:
    """Of the beginning that two texts have in common."""
    differences = (place for place, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))
