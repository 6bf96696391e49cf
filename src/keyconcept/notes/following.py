"""Find the note that each record of a ledger belongs to. It may have been edited or moved, and its name reused."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress

from keyconcept.corpus.likeness import follow, whole_sketch_of
from keyconcept.errors import InputError
from keyconcept.notes import added_links, tag_field
from keyconcept.notes.added_links import digest
from keyconcept.notes.ledger import Additions
from keyconcept.notes.note import Note

# Of a note's name and the digests of its front matter and body, the parts that must be equal.
Sign = Callable[[str, str, str], Hashable]


def give_records_to_notes(records: Sequence[Additions], notes: Sequence[Note]) -> list[Additions]:
    """Sets each note's `additions`, by the surest sign first. Gives the records whose notes were not found."""
    names = {note.name for note in notes}
    left = _match(records, notes, lambda name, head, body: (name, body))
    left = _match_by_links(left, notes)
    # While the old name is in use, a file with the same content may be a copy.
    moved = [record for record in left if record.name not in names]
    _match(moved, notes, lambda name, head, body: (head, body))
    _match_by_likeness(_unclaimed(left, notes), notes)
    left = _match(_unclaimed(left, notes), notes, lambda name, head, body: (head, body))
    # All of the text is new. Anyone might type the same tags, but hardly the same title and date too.
    wanted = {record.name for record in left}
    with_fields = [note for note in notes if note.name in wanted and _has_other_fields(note)]
    left = _match(left, with_fields, lambda name, head, body: (name, head))
    _match_without_sketches([record for record in left if record.sketch is None], notes)
    return _unclaimed(left, notes)


def _unclaimed(records: Sequence[Additions], notes: Sequence[Note]) -> list[Additions]:
    claimed = {note.additions for note in notes}
    return [record for record in records if record not in claimed]


def _match(records: Sequence[Additions], notes: Sequence[Note], sign: Sign) -> list[Additions]:
    """Gives the records that are left."""
    known: defaultdict[Hashable, list[Additions]] = defaultdict(list)
    for record in reversed(records):
        for head in record.reversals or [""]:
            known[sign(record.name, head, record.body)].append(record)
    claimed: set[Additions] = set()
    for note in (note for note in notes if known and not note.additions):
        candidates = known.get(sign(note.name, digest(note.head), note.body_digest), [])
        while candidates and not note.additions:
            if (record := candidates.pop()) not in claimed:
                note.additions = record
                claimed.add(record)
    return [record for record in records if record not in claimed]


def _match_by_links(records: Sequence[Additions], notes: Sequence[Note]) -> list[Additions]:
    """A note of a few words is like no other. Under its old name, it still has a link of ours or has just lost all."""
    by_name = {note.name: note for note in notes}
    for record in records:
        if record.links and (note := by_name.get(record.name)) and not note.additions:
            present = added_links.located(record.links, note.body)
            if note.body_digest == record.unlinked_body or any(
                it.is_in_place(note.body, at) for it, at in present.items()
            ):
                note.additions = record
    return _unclaimed(records, notes)


def _match_by_likeness(records: Sequence[Additions], notes: Sequence[Note]) -> None:
    waiting = [record for record in records if record.sketch is not None]
    if not waiting or all(note.additions for note in notes):
        return
    by_name = {note.name: note for note in notes}
    # The notes that are known take part too, since they show which words are a template's.
    present = {note.name: (note.additions and note.additions.sketch) or whole_sketch_of(note.body) for note in notes}
    while waiting:  # more than once if lost notes had the same name
        known = {note.name for note in notes if note.additions}
        turn = {record.name: record for record in reversed(waiting)}
        waiting = [record for record in waiting if turn[record.name] is not record]
        earlier = {name: record.sketch or () for name, record in turn.items()}
        for old, new in follow(earlier, present, taken=known).items():
            by_name[new].additions = turn[old]


def _match_without_sketches(records: Sequence[Additions], notes: Sequence[Note]) -> None:
    """Formats 1 and 2 know an edited note only by its front matter, or by its name and tags."""
    by_name = {note.name: note for note in notes}
    records = _match(records, notes, lambda name, head, body: (name, head))
    gone = [record for record in records if not _has_most_tags(by_name.get(record.name), record)]
    _match(_match(gone, notes, lambda name, head, body: body), notes, lambda name, head, body: head)
    for record in _unclaimed(records, notes):
        if (note := by_name.get(record.name)) and not note.additions:
            if not _has_most_tags(note, record):  # it may be another note: none of the tags is added, or taken
                record.deleted = list(record.tags)
            note.additions = record


def _has_other_fields(note: Note) -> bool:
    with suppress(InputError):
        return bool(tag_field.other_fields(note.head, note.site))
    return False


def _has_most_tags(note: Note | None, record: Additions) -> bool:
    with suppress(InputError):
        return note is not None and 2 * len(set(record.tags) & set(note.tags)) >= len(record.tags)
    return False
