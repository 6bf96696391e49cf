"""PowerPoint files: each slide's title, text, tables and diagrams, and then its notes. A slide counts as a page.

Hidden slides and shapes are not read.
"""

from collections.abc import Iterator

from lxml import etree

from keyconcept.readers.archive import Archive, name_key, unpacked
from keyconcept.readers.blocks import LINE_BREAK, Assembler, Block, Role, Run
from keyconcept.readers.fonts import MONOSPACED, with_symbols
from keyconcept.readers.office import is_hidden_shape, main_part, relationship_id, relationships, stated_title
from keyconcept.readers.parsed import Parsed, ReadOptions

_TITLES = ("title", "ctrTitle")
# What the master puts on every slide: its number, the date, the header and the footer.
_MARGINS = ("sldNum", "dt", "hdr", "ftr")
# These have bullets unless they say otherwise.
_BULLETED = ("body", "obj")


def parse(data: bytes, name: str, options: ReadOptions) -> Parsed:
    assembler = Assembler(name, options)
    with unpacked(data, name, "a PowerPoint file", options.max_file_bytes) as archive:
        main = main_part(archive, "ppt/presentation.xml", "presentation")
        presentation, related = archive.xml(main), relationships(archive, main)
        first_printed = int(presentation.get("firstSlideNum", "1"))
        done: set[str] = set()
        level = 1
        for index, listed in enumerate(presentation.iterfind("{*}sldIdLst/{*}sldId")):
            place = Run("", page=index + 1, page_label=None if first_printed == 1 else str(first_printed + index))
            for number, part in enumerate(_shown_parts(archive, related[relationship_id(listed)].part, done)):
                assembler.extend(_blocks(part, place, level, is_slide=not number))
                level = 2
        # The stated title is often that of the template.
        return assembler.entry(assembler.opening_heading or stated_title(archive))


def _shown_parts(archive: Archive, name: str, done: set[str]) -> Iterator[etree._Element]:
    """A slide, its diagrams and its notes. Each part is read once, however often it is referred to."""
    if name_key(name) in done:
        return
    done.add(name_key(name))
    if (slide := archive.xml(name)).get("show") in ("0", "false"):
        return
    related = relationships(archive, name)
    for shape in _remove_hidden_shapes(slide):
        for diagram in shape.iter("{*}relIds"):
            related.pop(relationship_id(diagram, "dm"), None)
    yield slide
    for kind, other in sorted(related.values()):
        if kind in ("diagramData", "notesSlide") and name_key(other) not in done:
            done.add(name_key(other))
            _remove_hidden_shapes(part := archive.xml(other))
            yield part


def _remove_hidden_shapes(part: etree._Element) -> list[etree._Element]:
    """A hidden group takes its members with it."""
    shapes = [
        shape
        for shape in part.iter("{*}sp", "{*}grpSp", "{*}graphicFrame")
        if any(map(is_hidden_shape, shape.iterfind("*/{*}cNvPr")))
    ]
    for shape in shapes:
        if (parent := shape.getparent()) is not None:
            parent.remove(shape)
    return shapes


def _blocks(part: etree._Element, place: Run, level: int, *, is_slide: bool) -> Iterator[Block]:
    """The title first, and the rest in the order in which PowerPoint reads it aloud."""
    etree.strip_elements(part, "{*}Fallback")
    paragraphs = [(_placeholder(paragraph), paragraph) for paragraph in part.iter("{*}p")]
    title = [
        run
        for kind, paragraph in paragraphs
        if kind in _TITLES
        for run in (*_runs(paragraph, place), place._replace(text=" "))
    ]
    yield Block(title, level)
    for kind, paragraph in paragraphs:
        if kind not in _TITLES and kind not in _MARGINS:
            bullets = {mark.tag.rpartition("}")[2] for mark in paragraph.iterfind("{*}pPr/{*}*")}
            has_bullet = (is_slide and kind in _BULLETED) or not bullets.isdisjoint(("buChar", "buAutoNum"))
            yield Block(
                list(_runs(paragraph, place)), role=Role.LIST_ITEM if has_bullet and "buNone" not in bullets else None
            )


def _placeholder(paragraph: etree._Element) -> str | None:
    shape = next(paragraph.iterancestors("{*}sp"), None)
    placeholder = None if shape is None else shape.find("{*}nvSpPr/{*}nvPr/{*}ph")
    return None if placeholder is None else placeholder.get("type", "obj")


def _runs(paragraph: etree._Element, place: Run) -> Iterator[Run]:
    for run in paragraph.iter("{*}r", "{*}br"):
        if run.tag.endswith("}br"):
            yield place._replace(text=LINE_BREAK)
            continue
        properties, font, symbols = (run.find(f"{{*}}rPr{path}") for path in ("", "/{*}latin", "/{*}sym"))
        bold, italic = (properties is not None and properties.get(key) in ("1", "true") for key in "bi")
        yield place._replace(
            text=with_symbols(run.findtext("{*}t") or "", "" if symbols is None else symbols.get("typeface", "")),
            bold=bold,
            italic=italic,
            link=run.find("{*}rPr/{*}hlinkClick") is not None,
            code=run.tag.endswith("/math}r")
            or (font is not None and bool(MONOSPACED.search(font.get("typeface", "")))),
        )
