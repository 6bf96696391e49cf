"""One Markdown file, and which of its tags and links are ours."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from keyconcept.corpus.likeness import sketch_of
from keyconcept.errors import InputError
from keyconcept.limits import MAX_FILE_BYTES
from keyconcept.notes import added_links, editing, journal, tag_field
from keyconcept.notes.added_links import digest
from keyconcept.notes.ledger import Additions
from keyconcept.readers import front_matter
from keyconcept.readers.files import opened, read_limited
from keyconcept.readers.sites import UNKNOWN, Site, SiteFinder

_BOM = "\ufeff"


@dataclass
class Note:
    """The file is `bom + head + body`, where `head` is the front matter."""

    name: str
    path: Path
    bom: str
    head: str
    body: str
    sites: SiteFinder
    additions: Additions | None = None

    @classmethod
    def read(cls, path: Path, name: str, sites: SiteFinder) -> "Note":
        with opened(path) as file:
            data = read_limited(file, str(path), MAX_FILE_BYTES)
        with left_as_it_is(path):
            try:
                text = data.decode()
            except UnicodeDecodeError as error:
                raise InputError(f"it is not UTF-8 (at byte {error.start:,}), which Obsidian and Hugo need") from error
        bom, text = _BOM * text.startswith(_BOM), text.removeprefix(_BOM)
        head = editing.head_of(text)
        return cls(name, path, bom, head, text[len(head) :], sites)

    @cached_property
    def body_digest(self) -> str:
        return digest(self.body)

    @cached_property
    def site(self) -> Site:
        block, fields = front_matter.block_of(self.head), {}
        with suppress(InputError):
            fields = tag_field.fields_in(self.head)
        return self.sites.site_of(self.path, block.syntax if block else None, fields)

    @cached_property
    def tags(self) -> list[str]:
        """Those that the front matter lists."""
        with left_as_it_is(self.path):
            try:
                return tag_field.tags_in(self.head, self.site)
            except InputError:
                editing.check_not_template(self.head, "")  # template code is the likelier cause
                raise

    @property
    def added_tags(self) -> list[str]:
        """Those that we added, and that are still there."""
        return [tag for tag in self.additions.tags if tag not in self.additions.deleted] if self.additions else []

    @property
    def deleted_tags(self) -> list[str]:
        """Those that we added and the user deleted."""
        return self.additions.deleted if self.additions else []

    @property
    def own_head(self) -> str:
        """The front matter as it would be without our tags."""
        if self.additions and (before := self.additions.reversed(self.head)) is not None:
            return before
        with left_as_it_is(self.path):
            return self.head_without(self.added_tags)

    @property
    def own_body(self) -> str:
        """The text as it would be without our links."""
        ours = added_links.located(self.additions.links, self.body) if self.additions else {}
        return added_links.unwrapped(self.body, ours.values())

    def record(self) -> Additions:
        """Of what was added to it. A note that has none gets one."""
        self.additions = self.additions or Additions(self.name, self.body_digest, sketch_of(self.body))
        return self.additions

    def head_without(self, tags: list[str]) -> str:
        if not (added := self.additions) or not tags:
            return self.head
        return editing.without_tags(
            self.head, tags, self._site_when_tagged(), had_field=added.had_field, had_block=added.had_block
        )

    def settle(self) -> None:
        """Bring the record up to date with the note, and drop it once it holds nothing."""
        if added := self.additions:
            head = digest(self.head)
            if added.being_added or added.being_removed or head not in added.reversals:
                added.settle(tag_field.tags_in(self.head, self._site_when_tagged()))
            if head in added.reversals:
                added.reversals = {head: added.reversals[head]}
            if not added.tags:
                added.forget_tags()
            if added.sketch is None or added.body != self.body_digest:
                added.body, added.sketch = self.body_digest, sketch_of(self.body)
            added.name, added.links = self.name, added_links.settled(added.links, self.body)
            added.unlinked_body = digest(self.own_body) if added.links else ""
            if not added.tags and not added.links:
                self.additions = None

    def write(self, head: str, body: str) -> None:
        journal.rewrite(self.path, (self.bom + self.head + self.body).encode(), (self.bom + head + body).encode())
        self.head, self.body = head, body
        for stale in ("tags", "site", "body_digest"):
            vars(self).pop(stale, None)

    def _site_when_tagged(self) -> Site:
        """Our tags are not where the site looks if they were added before it was known, as by earlier releases."""
        if set(self.added_tags).isdisjoint(self.tags):
            with suppress(InputError):
                if not set(self.added_tags).isdisjoint(tag_field.tags_in(self.head)[-1:]):
                    return UNKNOWN
        return self.site


@contextmanager
def left_as_it_is(path: Path) -> Iterator[None]:
    """Puts the note's name before the reason why it cannot be edited."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: is left as it is, since {error}") from error
