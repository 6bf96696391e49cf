"""F1 of proposed links against those that authors made, when some or all of the notes have lost theirs."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from benchmarks.collection.notes import records
from keyconcept.corpus.links import syntax
from keyconcept.corpus.links.choosing import FolderLinks
from keyconcept.corpus.links.folder import LinkableNote, linkable


class LinkedFolder:
    def __init__(self, file: Path) -> None:
        self.name, self._records = file.name.partition(".")[0], records(file)
        self.linked = {(note["id"], link["target"]) for note in self._records for link in note["links"]}
        # Linked only outside the prose, and so neither right nor wrong.
        self.listed = {(note["id"], target) for note in self._records for target in note["listed"]} - self.linked

    def keeping(self, share: float) -> set[str]:
        """The notes that keep their links."""
        names = [note["id"] for note in self._records]
        names.sort(key=lambda name: hashlib.sha256(f"keep {name}".encode()).digest())
        return set(names[: round(share * len(names))])

    def notes(self, kept_share: float) -> list[LinkableNote]:
        kept = self.keeping(kept_share)
        return [linkable(note["id"], _text_of(note, with_links=note["id"] in kept)) for note in self._records]

    def f1(self, kept_share: float, weights: Mapping[str, float] | None = None) -> float:
        chosen, kept = FolderLinks(self.notes(kept_share), weights=weights), self.keeping(kept_share)
        judged = [note["id"] for note in self._records if note["id"] not in kept]
        found = {(name, link.target) for name in judged for link in chosen.of_note(name)} - self.listed
        wanted = {pair for pair in self.linked if pair[0] not in kept}
        return 200 * len(found & wanted) / max(len(found) + len(wanted), 1)


def measure(data: Path, work: Path, split: str = "test") -> Iterator[tuple[str, str]]:
    for folder in map(LinkedFolder, sorted((data / "linked" / split).glob("*.jsonl.gz"))):
        yield f"F1 of links in {folder.name}: none kept; half kept", f"{folder.f1(0):.1f}; {folder.f1(0.5):.1f}"


def _text_of(note: dict[str, Any], *, with_links: bool) -> str:
    text = note["text"]
    for link in reversed(note["links"]) if with_links else ():
        opening, closing = syntax.markdown_marks(note["id"], link["target"])
        text = text[: link["start"]] + opening + text[link["start"] : link["end"]] + closing + text[link["end"] :]
    fields = (f"{name}: {json.dumps(note[name], ensure_ascii=False)}\n" for name in ("title", "aliases") if note[name])
    return f"---\n{''.join(fields)}---\n{text}\n"
