"""Word files. The XML is streamed, since a whole tree takes thirty times the memory of its text."""

import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, replace

import regex
from lxml import etree

from keyconcept.readers.archive import member_xml, stated_title, unpacked
from keyconcept.readers.blocks import LINE_BREAK, Assembler, Block, Role, Run
from keyconcept.readers.entry import Entry, ReadOptions
from keyconcept.readers.fonts import symbol_text

_CHARACTERS = {"tab": " ", "ptab": " ", "br": LINE_BREAK, "cr": LINE_BREAK, "noBreakHyphen": "-"}
# A text box is stored twice, moved text in both of its places, and a ruby's reading beside its word.
_REPEATS = ("{*}Fallback", "{*}moveFrom", "{*}rt")
_NOTES = ("word/footnotes.xml", "word/endnotes.xml")
_HEADING = regex.compile(r"heading (\d)")
_NOT_PROSE = regex.compile(r"toc |index |table of figures|bibliography")
_CODE = regex.compile(r"^(?:(?:source|html|inline|program) )?code(?: ?(?:block|char|listing))?$|verbatim|preformatted")
_ROLES = {"definition term": Role.TERM, "list heading": Role.TERM}
_ROLES |= {"definition": Role.DESCRIPTION, "list contents": Role.DESCRIPTION}
_BODY_OUTLINE_LEVEL = 9
# Authors also give whole paragraphs an outline level, to find them in the navigation pane.
_LONGEST_OUTLINED = 300
_DEEPEST_STYLE = 20


@dataclass(frozen=True, slots=True)
class _Format:
    """What a style, or a paragraph's or run's own properties, says of the text."""

    # In English and lower case. A style's id is in the language of the author's Word.
    name: str = ""
    level: int = 0
    is_listed: bool = False
    bold: bool = False
    italic: bool = False
    hidden: bool = False
    code: bool = False


_PLAIN = _Format()
_Styles = dict[str | None, _Format]


def parse(data: bytes, name: str, options: ReadOptions) -> Entry:
    assembler, title = Assembler(name, options), ""
    with unpacked(data, name, "a Word file", options.max_file_bytes) as archive:
        styles, members = _styles(archive), archive.namelist()
        main = next((member for member in members if regex.fullmatch(r"word/document\d*\.xml", member)), "document.xml")
        for part in (main, *(member for member in _NOTES if member in members)):
            for block, is_title in _paragraphs(archive, part, styles):
                assembler.add(block)
                title = title or (block.text if is_title else "")
        return assembler.entry(title or stated_title(archive) or assembler.opening_heading)


def _styles(archive: zipfile.ZipFile) -> _Styles:
    if "word/styles.xml" not in archive.namelist():
        return {}
    elements = {
        _value(style, "styleId"): style for style in member_xml(archive, "word/styles.xml").iterfind("{*}style")
    }
    styles: _Styles = {}

    def resolved(identifier: str | None, depth: int) -> _Format:
        if identifier is None or identifier not in elements or depth > _DEEPEST_STYLE:
            return _PLAIN
        if identifier not in styles:
            style = elements[identifier]
            base = resolved(_value(style.find("{*}basedOn")), depth + 1)
            name = (_value(style.find("{*}name")) or "").lower()
            heading = _HEADING.fullmatch(name)
            own = replace(
                base,
                name=name,
                level=int(heading[1]) if heading else base.level,
                bold=base.bold or name == "strong",
                italic=base.italic or name == "emphasis",
                code=base.code or bool(_CODE.search(name)),
            )
            styles[identifier] = _with_run_properties(_with_paragraph_properties(own, style), style)
        return styles[identifier]

    return {identifier: resolved(identifier, 0) for identifier in elements}


def _with_paragraph_properties(base: _Format, owner: etree._Element) -> _Format:
    if (outline := _value(owner.find("{*}pPr/{*}outlineLvl")) or "").isdecimal():
        base = replace(base, level=int(outline) + 1 if int(outline) < _BODY_OUTLINE_LEVEL else 0)
    if numbering := _value(owner.find("{*}pPr/{*}numPr/{*}numId")):
        base = replace(base, is_listed=numbering != "0")
    return base


def _with_run_properties(base: _Format, owner: etree._Element) -> _Format:
    if (properties := owner.find("{*}rPr")) is None:
        return base

    def is_on(tag: str, otherwise: bool) -> bool:
        switch = properties.find(f"{{*}}{tag}")
        return otherwise if switch is None else _value(switch) not in ("0", "false", "off")

    return replace(
        base, bold=is_on("b", base.bold), italic=is_on("i", base.italic), hidden=is_on("vanish", base.hidden)
    )


def _paragraphs(archive: zipfile.ZipFile, part: str, styles: _Styles) -> Iterator[tuple[Block, bool]]:
    """Each with whether it is the title."""
    with archive.open(part) as file:
        for _, element in etree.iterparse(file, tag=("{*}p", "{*}tr"), resolve_entities=False):
            style = styles.get(_value(element.find("{*}pPr/{*}pStyle")), _PLAIN)
            if element.tag.endswith("p") and not _NOT_PROSE.match(style.name) and _is_original(element):
                yield _block(element, style, styles), style.name == "title"
            element.clear()
            if (before := element.getprevious()) is not None:
                element.getparent().remove(before)


def _block(paragraph: etree._Element, style: _Format, styles: _Styles) -> Block:
    own = _with_paragraph_properties(style, paragraph)
    runs = [_run(run, style, styles) for run in paragraph.iter("{*}r") if _is_original(run)]
    is_outlined_prose = not style.level and sum(len(run.text) for run in runs) > _LONGEST_OUTLINED
    level = 1 if style.name == "title" else 0 if is_outlined_prose else own.level
    return Block(runs, level, _ROLES.get(style.name, Role.LIST_ITEM if own.is_listed else None))


def _is_original(element: etree._Element) -> bool:
    return next(element.iterancestors(*_REPEATS), None) is None


def _run(run: etree._Element, paragraph_style: _Format, styles: _Styles) -> Run:
    """A paragraph's style sets whole quotations in italics, which stresses nothing, so only the run's own counts."""
    own = _with_run_properties(styles.get(_value(run.find("{*}rPr/{*}rStyle")), _PLAIN), run)
    text = "" if own.hidden else "".join(map(_text, run.iterchildren("{*}*")))
    is_link = next(run.iterancestors("{*}hyperlink"), None) is not None or own.name == "hyperlink"
    is_maths = run.tag.endswith("/math}r")
    return Run(text, bold=own.bold, italic=own.italic, link=is_link, code=own.code or paragraph_style.code or is_maths)


def _text(child: etree._Element) -> str:
    tag = child.tag.rpartition("}")[2]
    if tag == "sym":
        return symbol_text(_value(child, "font") or "", int(_value(child, "char") or "20", 16))
    return child.text or "" if tag == "t" else _CHARACTERS.get(tag, "")


def _value(element: etree._Element | None, attribute: str = "val") -> str | None:
    return None if element is None else element.get(f"{{{etree.QName(element).namespace}}}{attribute}")
