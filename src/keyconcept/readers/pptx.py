"""PowerPoint files: each slide's title, text, tables and diagrams, and then its notes. A slide counts as a page."""

import posixpath
import zipfile
from collections.abc import Iterator

from lxml import etree

from keyconcept.readers.archive import member_xml, stated_title, unpacked
from keyconcept.readers.blocks import LINE_BREAK, Assembler, Block, Role, Run
from keyconcept.readers.entry import Entry, ReadOptions
from keyconcept.readers.fonts import MONOSPACED, with_symbols

_PRESENTATION = "ppt/presentation.xml"
_TITLES = ("title", "ctrTitle")
# What the master puts on every slide: its number, the date, the header and the footer.
_MARGINS = ("sldNum", "dt", "hdr", "ftr")
# These have bullets unless they say otherwise.
_BULLETED = ("body", "obj")


def parse(data: bytes, name: str, options: ReadOptions) -> Entry:
    assembler = Assembler(name, options)
    with unpacked(data, name, "a PowerPoint file", options.max_file_bytes) as archive:
        presentation, related = member_xml(archive, _PRESENTATION), _relationships(archive, _PRESENTATION)
        first_printed = int(presentation.get("firstSlideNum", "1"))
        slides = [related[_relationship_id(slide)][1] for slide in presentation.iterfind("{*}sldIdLst/{*}sldId")]
        done: set[str] = set()
        for index, slide in enumerate(slides):
            place = Run("", page=index + 1, page_label=None if first_printed == 1 else str(first_printed + index))
            for kind, part in _parts(archive, slide) if slide not in done else ():
                if part not in done:
                    assembler.extend(_blocks(member_xml(archive, part), place, is_slide=kind == "slide"))
                done.add(part)
        # The stated title is often that of the template.
        return assembler.entry(assembler.opening_heading or stated_title(archive))


def _parts(archive: zipfile.ZipFile, slide: str) -> list[tuple[str, str]]:
    related = _relationships(archive, slide).values()
    return [("slide", slide), *sorted(part for part in related if part[0] in ("diagramData", "notesSlide"))]


def _relationships(archive: zipfile.ZipFile, part: str) -> dict[str, tuple[str, str]]:
    """By id, the kind and the name of each part that this one refers to."""
    folder, file = posixpath.split(part)
    try:
        listed = member_xml(archive, f"{folder}/_rels/{file}.rels")
    except KeyError:
        return {}
    return {
        each.get("Id", ""): (
            posixpath.basename(each.get("Type", "")),
            posixpath.normpath(posixpath.join(folder, each.get("Target", ""))).lstrip("/"),
        )
        for each in listed.iterfind("{*}Relationship")
    }


def _relationship_id(slide: etree._Element) -> str:
    return next((str(value) for key, value in slide.attrib.items() if str(key).endswith("}id")), "")


def _blocks(part: etree._Element, place: Run, *, is_slide: bool) -> Iterator[Block]:
    """The title first, and the rest in the order in which PowerPoint reads it aloud."""
    etree.strip_elements(part, "{*}Fallback")
    paragraphs = [(_placeholder(paragraph), paragraph) for paragraph in part.iter("{*}p")]
    title = [
        run
        for kind, paragraph in paragraphs
        if kind in _TITLES
        for run in (*_runs(paragraph, place), place._replace(text=" "))
    ]
    yield Block(title, 1 if place.page == 1 else 2)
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
