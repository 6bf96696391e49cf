"""How the parts of a Word or PowerPoint file refer to each other: the Open Packaging Conventions (ECMA-376, part 2)."""

import posixpath
from typing import NamedTuple

from lxml import etree

from keyconcept.readers.archive import Archive, referred_to

_PACKAGE = ""


class Relationship(NamedTuple):
    kind: str  # the last word of its type, which the strict and the transitional format share
    part: str


def relationships(archive: Archive, source: str) -> dict[str, Relationship]:
    """By id, the parts that this one refers to. What lies outside the file is not among them."""
    if (listing := _listing_of(source)) not in archive:
        return {}
    return {
        each.get("Id", ""): Relationship(
            posixpath.basename(each.get("Type", "")), referred_to(each.get("Target", ""), source)
        )
        for each in archive.xml(listing).iterfind("{*}Relationship")
        if each.get("TargetMode") != "External"
    }


def related_part(archive: Archive, source: str, kind: str, usual: str) -> str | None:
    """The part of this kind, if there is one. Where `source` lists no relationships, it has its `usual` name."""
    listed = [each.part for each in relationships(archive, source).values() if each.kind == kind]
    return next((part for part in (listed if _listing_of(source) in archive else [usual]) if part in archive), None)


def main_part(archive: Archive, usual: str, root: str) -> str:
    """`root` names its outermost element, which tells a Word file from a presentation or a workbook."""
    if not (part := related_part(archive, _PACKAGE, "officeDocument", usual)):
        raise ValueError("it has no main part")
    with archive.open(part) as file:
        _, element = next(etree.iterparse(file, ("start",), resolve_entities=False, recover=True), (None, None))
    if element is None or element.tag.rpartition("}")[2] != root:
        raise ValueError(f"its main part is no {root}")
    return part


def stated_title(archive: Archive) -> str:
    """The title among the file's properties."""
    part = related_part(archive, _PACKAGE, "core-properties", "docProps/core.xml")
    return archive.xml(part).findtext("{*}title") or "" if part else ""


def relationship_id(element: etree._Element, attribute: str = "id") -> str:
    return next((str(value) for key, value in element.attrib.items() if str(key).endswith(f"}}{attribute}")), "")


def is_hidden_shape(element: etree._Element) -> bool:
    """For the element that holds a shape's name."""
    return element.get("hidden") in ("1", "true")


def _listing_of(source: str) -> str:
    folder, file = posixpath.split(source)
    return posixpath.join(folder, "_rels", f"{file}.rels")
