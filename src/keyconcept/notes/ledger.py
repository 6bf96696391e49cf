"""The record of which tags were added to which note, so that they can be taken back. It holds no text of a note."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from keyconcept.errors import InputError
from keyconcept.notes import tag_field
from keyconcept.output import write_private_file

NAME = ".keyconcept-tags.json"
FORMAT, FORMAT_VERSION = "keyconcept-tags", 2
_LONGEST_COMPARED = 2000

Edit = tuple[int, int, str]  # a range, and what replaces it


@dataclass
class Additions:
    """What was added to one note."""

    body: str  # a digest of all that follows the front matter
    # By the digest of a front matter that we wrote, the edits that give back the user's own.
    reversals: dict[str, list[Edit]]
    # Whether the user's own front matter had a field for tags, and whether there was any.
    had_field: bool
    had_block: bool
    # A tag stays here when the user deletes it, and so is never added again.
    tags: list[str] = field(default_factory=list)
    # Saved before the note is written. After a crash, the note itself shows whether these reached it.
    pending: list[str] = field(default_factory=list)
    # Saved before the tags are taken back, so that after a crash they do not pass for deleted by the user.
    is_being_undone: bool = False

    @classmethod
    def of_edit(cls, body: str, before: str, after: str) -> "Additions":
        return cls(body, {digest(after): _edits(after, before)}, tag_field.has_tag_field(before), bool(before))

    def reversed(self, head: str) -> str | None:
        """The front matter as it was, byte for byte, unless the user has edited it since."""
        if (edits := self.reversals.get(digest(head))) is None:
            return None
        for start, end, replacement in reversed(edits):
            head = head[:start] + replacement + head[end:]
        return head


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def load(folder: Path) -> dict[str, Additions]:
    if not (file := folder / NAME).exists():
        return {}
    try:
        record = json.loads(file.read_bytes())
        if (version := record["format_version"]) > FORMAT_VERSION:
            raise InputError(f"{file}: its format version {version} is too new. Upgrade keyconcept")
        return {
            name: _from_format_1(fields) if version == 1 else Additions(**fields)
            for name, fields in record["notes"].items()
        }
    except OSError as error:
        raise InputError(f"{file}: cannot be read ({error.strerror}). Run this as the user who owns it") from error
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{file}: damaged. Restore it, or delete it to keep all tags as your own") from error


def save(folder: Path, notes: dict[str, Additions]) -> None:
    file = folder / NAME
    entries = {name: asdict(additions) for name, additions in sorted(notes.items())}
    data = (json.dumps({"format": FORMAT, "format_version": FORMAT_VERSION, "notes": entries}) + "\n").encode()
    if not notes:
        file.unlink(missing_ok=True)
    elif not file.exists() or file.read_bytes() != data:
        write_private_file(file, data)


def _from_format_1(fields: dict[str, Any]) -> Additions:
    """That format kept the whole front matter, with our tags and without."""
    additions = Additions.of_edit(fields["body"], fields["before"], fields["after"])
    additions.tags, additions.pending = fields["tags"], fields["pending"]
    return additions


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
