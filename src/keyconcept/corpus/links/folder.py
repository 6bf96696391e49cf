"""A folder's notes with the links that they have, resolved as Obsidian and GitHub do."""

import posixpath
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import NamedTuple
from unicodedata import normalize

from keyconcept.corpus.links.syntax import WrittenLink, links_in
from keyconcept.corpus.notes import SUFFIXES, NoteFields, note_fields, titled
from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers import markdown
from keyconcept.records import Document, is_within
from keyconcept.text.codes import base_language
from keyconcept.text.identify import language_of

_ADDRESS_ELSEWHERE = lazy_regex(r"[A-Za-z][A-Za-z\d+.-]*+:|//")
_PAGE_ENDING = lazy_regex(r"(?i)(?:\.md|\.markdown|\.html)$")
_FOLDER_PAGES = ("", "/index", "/_index", "/readme")
_WORD = lazy_regex(r"\p{L}{2}")


@dataclass(frozen=True)
class LinkableNote:
    """As its author wrote it, without our links. The document's id is its path."""

    document: Document
    fields: NoteFields


class OwnLink(NamedTuple):
    written: WrittenLink
    target: int
    is_in_prose: bool  # not alone on its line, as in a list of contents


class Addresses:
    """Finds the note that an address leads to. Case and the file's ending do not matter."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_path: dict[str, int] = {}
        self._by_name: defaultdict[str, list[str]] = defaultdict(list)
        for number, path in enumerate(map(_plain, paths)):
            self._by_path[path] = number
            self._by_name[posixpath.basename(path)].append(path)

    def resolve(self, address: str, note: str = "") -> int | None:
        """From the note's own folder, from the top, or by the end of a path, of which the nearest counts."""
        address, here = _plain(address), posixpath.dirname(_plain(note))
        for start in [""] if address.startswith("/") else [here, ""]:
            path = posixpath.normpath(f"/{start}/{address}").lstrip("/")
            for page in _FOLDER_PAGES if address else ():
                if (number := self._by_path.get(path + page)) is not None:
                    return number
        named = self._by_name.get(posixpath.basename(address.rstrip("/")), ())
        ending = f"/{address.strip('/')}"
        fitting = [path for path in named if f"/{path}".endswith(ending) or ending.endswith(f"/{path}")]
        nearest = min(fitting, key=lambda path: (not path.startswith(f"{here}/"), len(path), path), default=None)
        return None if nearest is None else self._by_path[nearest]

    def shortest_name(self, path: str) -> str | None:
        """By which a wikilink leads to this note from any other. A note at the top that has a namesake has none."""
        written = PurePosixPath(path)
        written = written.with_suffix("") if written.suffix.lower() == SUFFIXES[0] else written
        if len(self._by_name[posixpath.basename(_plain(path))]) == 1:
            return written.name
        return str(written) if "/" in path else None


def linkable(name: str, text: str, language: str | None = None) -> LinkableNote:
    with warnings.catch_warnings(action="ignore"):  # an empty note is nothing to warn of
        parsed = markdown.parse_text(text, name)
    document = titled(parsed.document, name)
    document = replace(document, language=base_language(language or language_of(document)))
    return LinkableNote(document, note_fields(document, parsed.fields))


def own_links(notes: Sequence[LinkableNote], addresses: Addresses) -> list[list[OwnLink]]:
    return [list(_resolved(note.document, addresses)) for note in notes]


def _resolved(document: Document, addresses: Addresses) -> Iterator[OwnLink]:
    text = document.text
    for link in links_in(text):
        if is_within(document.layout.code, link.start) or (not link.is_wiki and _ADDRESS_ELSEWHERE.match(link.address)):
            continue
        if (target := addresses.resolve(link.address, document.id)) is not None:
            before, after = text[max(link.start - 20, 0) : link.start], text[link.end : link.end + 20]
            has_neighbour = _WORD.search(before.rpartition("\n")[2]) or _WORD.search(after.partition("\n")[0])
            yield OwnLink(link, target, bool(has_neighbour) and not is_within(document.layout.skipped, link.words[0]))


def _plain(path: str) -> str:
    return _PAGE_ENDING.sub("", normalize("NFC", path)).casefold()
