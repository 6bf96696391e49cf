"""How the writers of a whole book or course name it and its entries, and cite its places."""

import os
from bisect import bisect_right
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

import regex

from keyconcept.corpus.book import Book
from keyconcept.corpus.identity import is_acronym
from keyconcept.records import Entry, Place
from keyconcept.text.excerpts import Piece, typed_pieces
from keyconcept.writers.quoting import inert_markdown, inert_tex, place_of, printable

_LINKED_SUFFIXES = (".md", ".markdown", ".mdx", ".html", ".htm", ".xhtml")


def title_of(book: Book, kind: str) -> str:
    """`kind` is what is being written, such as "Index"."""
    return f"{kind}: {book.names[0]}" if len(book.names) == 1 and book.documents[0].title else kind


def with_acronyms(name: str, entry: Entry) -> str:
    acronyms = [alias for alias in entry.aliases if is_acronym(alias) and not name.startswith(f"{alias} (")]
    return f"{name} ({', '.join(acronyms)})" if acronyms else name


def cited(book: Book, place: Place, *, always_named: bool = False) -> str:
    """A place's document, if there are several, and its page, time or heading there."""
    name, within = book.names[place.document], place_of(place)
    parts = [name if always_named or len(book.names) > 1 else "", within if within != name else ""]
    return ", ".join(filter(None, parts))


def is_main_heading(entry: Entry) -> bool:
    """A reader may look for "linear probing" under either word. "Degree of a vertex" is under its first already."""
    return entry.kind != "aspect" and not (entry.parent and entry.name.startswith(f"{entry.parent} "))


def is_defining(entry: Entry, place: Place) -> bool:
    """Whether a reader who turns to this place finds the definition there."""
    found = entry.definition
    return found is not None and found.document == place.document and place_of(found) == place_of(place)


def markdown_link(book: Book, place: Place, words: str, folder: Path) -> str:
    """The words, leading from a file in `folder` to the place's section, if its document is Markdown or a web page."""
    document = book.documents[place.document]
    if not document.id.lower().endswith(_LINKED_SUFFIXES) or place.page is not None:
        return inert_markdown(words)
    sections = document.layout.sections
    before = bisect_right(sections, place.start, key=lambda section: section.start)
    anchor = sections[before - 1].anchor if before else ""
    path = quote(Path(os.path.relpath(document.id, folder)).as_posix(), errors="replace")
    return f"[{inert_markdown(words)}]({path}{'#' * bool(anchor)}{quote(anchor, errors='replace')})"


def markdown_name(name: str, entry: Entry) -> str:
    name = with_acronyms(name, entry)
    return markdown_of([Piece("code", name)]) if entry.kind == "code" else markdown_words(name)


def markdown_words(name: str) -> str:
    """A formula in it is typeset."""
    return inert_markdown(name) if "`" in name else markdown_of(typed_pieces(name))


def markdown_of(pieces: Iterable[Piece]) -> str:
    """Words stay words, code stays code, and a formula is typeset."""
    return "".join(map(_markdown, pieces))


def _markdown(piece: Piece) -> str:
    if piece.kind == "words":
        return inert_markdown(piece.text)
    if piece.kind == "maths":
        return f"${inert_tex(piece.text)}$"
    fence = "`" * (max(map(len, regex.findall("`+", piece.text)), default=0) + 1)
    code = regex.sub(r"\{(?=[{%])", "{\u2060", printable(piece.text))  # templates are filled in even in code
    return f"{fence} {code} {fence}" if len(fence) > 1 else f"`{code}`"
