"""Word files. The XML is streamed, since a whole tree takes thirty times the memory of its text."""

from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile

from lxml import etree

from keyconcept.errors import InputError
from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.archive import Archive, name_key, unpacked
from keyconcept.readers.blocks import LINE_BREAK, Assembler, Block, Role, Run
from keyconcept.readers.docx.chunks import ContentTypes, read_chunk
from keyconcept.readers.docx.styles import (
    Format,
    Styles,
    is_on,
    paragraph_style,
    run_format,
    styles_in,
    value_of,
    with_paragraph_properties,
)
from keyconcept.readers.fonts import symbol_text
from keyconcept.readers.office import (
    is_hidden_shape,
    main_part,
    related_part,
    relationship_id,
    relationships,
    stated_title,
)
from keyconcept.readers.parsed import Parsed, ReadOptions

_CHARACTERS = {"tab": " ", "ptab": " ", "br": LINE_BREAK, "cr": LINE_BREAK, "noBreakHyphen": "-"}
# A text box is stored twice, moved text in both of its places, and a ruby's reading beside its word.
_NOT_READ = ("{*}Fallback", "{*}moveFrom", "{*}rt", "{*}del")
_NOTES = ("footnote", "endnote")
_HIDDEN_IN_VML = lazy_regex(r"visibility\s*:\s*hidden")
_NOT_PROSE = lazy_regex(r"toc |index |table of figures|bibliography")
_ROLES = {"definition term": Role.TERM, "list heading": Role.TERM}
_ROLES |= {"definition": Role.DESCRIPTION, "list contents": Role.DESCRIPTION}
# Authors also give whole paragraphs an outline level, to find them in the navigation pane.
_LONGEST_OUTLINED = 300
_DEEPEST_EMBEDDING = 8


def parse(data: bytes, name: str, options: ReadOptions) -> Parsed:
    assembler = Assembler(name, options)
    with unpacked(data, name, "a Word file", options.max_file_bytes) as archive:
        reader = _Reader(archive, name, assembler, options.max_file_bytes)
        reader.read()
        return assembler.entry(reader.title or stated_title(archive) or assembler.opening_heading)


class _Reader:
    """Reads one file into the assembler. The Word files that it embeds share its limit, of which `room` is left."""

    def __init__(self, archive: Archive, name: str, assembler: Assembler, limit: int, depth: int = 0) -> None:
        self._archive, self._name, self._assembler, self._depth = archive, name, assembler, depth
        self.title, self.room = "", limit - archive.size
        self._main = main_part(archive, "word/document.xml", "document")
        styles = related_part(archive, self._main, "styles", "word/styles.xml")
        self._styles = styles_in(archive.xml(styles)) if styles else {}
        self._unmarked_notes: set[tuple[str, str | None]] = set()
        self._chunks_read: set[str] = set()

    def read(self) -> None:
        notes = (related_part(self._archive, self._main, f"{kind}s", f"word/{kind}s.xml") for kind in _NOTES)
        for part in (self._main, *filter(None, notes)):
            related = relationships(self._archive, part)
            for element in _streamed(self._archive, part):
                if _tag(element) == "p":
                    self._read_paragraph(element)
                elif (chunk := related.get(relationship_id(element))) and not self._is_unseen(element):
                    self._read_chunk(chunk.part)

    def _read_paragraph(self, paragraph: etree._Element) -> None:
        style, is_unseen = paragraph_style(paragraph, self._styles), self._is_unseen(paragraph)
        for mark in paragraph.iter("{*}footnoteReference", "{*}endnoteReference"):
            if is_unseen or self._is_unseen(mark):
                self._unmarked_notes.add((_tag(mark).removesuffix("Reference"), value_of(mark, "id")))
        if not is_unseen and not _NOT_PROSE.match(style.name):
            self._assembler.add(block := _block(paragraph, style, self._styles))
            self.title = self.title or (block.text if style.name == "title" else "")

    def _is_unseen(self, element: etree._Element) -> bool:
        return not _is_original(element) or any(map(self._hides, element.iterancestors()))

    def _hides(self, holder: etree._Element) -> bool:
        """Whether all that is in it is hidden. A run may hold a text box, and a note is hidden with its mark."""
        match _tag(holder):
            case "r":
                paragraph = next(holder.iterancestors("{*}p"), holder)
                return run_format(holder, paragraph_style(paragraph, self._styles), self._styles).hidden
            case "tr":
                properties = takewhile(lambda child: _tag(child) != "tc", holder.iterchildren("{*}*"))
                return any(is_on(mark) for each in properties for mark in each.iterchildren("{*}hidden", "{*}del"))
            case "anchor" | "inline" | "wsp" | "grpSp":
                named = next(holder.iterchildren("{*}docPr", "{*}cNvPr"), None)
                return named is not None and is_hidden_shape(named)
            case "footnote" | "endnote" as kind:
                return (kind, value_of(holder, "id")) in self._unmarked_notes
        return "style" in holder.attrib and bool(_HIDDEN_IN_VML.search(holder.get("style", "")))

    def _read_chunk(self, part: str) -> None:
        if name_key(part) in self._chunks_read:
            return
        self._chunks_read.add(name_key(part))
        data, where = self._archive.read(part), f"{self._name}: {part}"
        if not data.startswith(b"PK\x03\x04"):
            read_chunk(data, self._content_types.of(part), where, self._assembler.add)
            return
        if self._depth == _DEEPEST_EMBEDDING:
            raise InputError(f"{where}: files are embedded too deeply. Open it in Word and save it again")
        with unpacked(data, where, "a Word file", self.room) as archive:
            embedded = _Reader(archive, where, self._assembler, self.room, self._depth + 1)
            embedded.read()
        self.title, self.room = self.title or embedded.title, embedded.room

    @cached_property
    def _content_types(self) -> ContentTypes:
        return ContentTypes(self._archive)


def _streamed(archive: Archive, part: str) -> Iterator[etree._Element]:
    """Paragraphs, rows and embedded parts, each freed once it has been read."""
    with archive.open(part) as file:
        for _, element in etree.iterparse(file, tag=("{*}p", "{*}tr", "{*}altChunk"), resolve_entities=False):
            yield element
            element.clear()
            if (before := element.getprevious()) is not None:
                element.getparent().remove(before)


def _block(paragraph: etree._Element, style: Format, styles: Styles) -> Block:
    own = with_paragraph_properties(style, paragraph)
    runs = [_run(run, style, styles) for run in paragraph.iter("{*}r") if _is_original(run)]
    is_outlined_prose = not style.level and sum(len(run.text) for run in runs) > _LONGEST_OUTLINED
    level = 1 if style.name == "title" else 0 if is_outlined_prose else own.level
    return Block(runs, level, _ROLES.get(style.name, Role.LIST_ITEM if own.is_listed else None))


def _is_original(element: etree._Element) -> bool:
    return next(element.iterancestors(*_NOT_READ), None) is None


def _run(run: etree._Element, paragraph: Format, styles: Styles) -> Run:
    own = run_format(run, paragraph, styles)
    text = "" if own.hidden else "".join(map(_text, run.iterchildren("{*}*")))
    is_link = next(run.iterancestors("{*}hyperlink"), None) is not None or own.name == "hyperlink"
    is_maths = run.tag.endswith("/math}r")
    return Run(text, bold=own.bold, italic=own.italic, link=is_link, code=own.code or paragraph.code or is_maths)


def _text(child: etree._Element) -> str:
    tag = _tag(child)
    if tag == "sym":
        return symbol_text(value_of(child, "font") or "", int(value_of(child, "char") or "20", 16))
    return child.text or "" if tag == "t" else _CHARACTERS.get(tag, "")


def _tag(element: etree._Element) -> str:
    return element.tag.rpartition("}")[2]
