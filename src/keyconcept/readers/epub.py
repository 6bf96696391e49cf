"""E-books: the chapters in reading order."""

import warnings
from collections.abc import Iterator
from dataclasses import replace

from lxml import etree

from keyconcept.errors import InputError
from keyconcept.readers.archive import Archive, name_key, referred_to, unpacked, without_cdata
from keyconcept.readers.blocks import Assembler
from keyconcept.readers.markup import BlockReader, PrintedPage, prepared
from keyconcept.readers.parsed import Parsed, ReadOptions
from keyconcept.readers.plain import decode

_LOCKS = "META-INF/encryption.xml"
_PACKAGE_TYPE = "application/oebps-package+xml"
# EPUB 2 also allows the last two, whose paragraphs and headings have HTML's names.
_PAGE_TYPES = ("html", "dtbook", "oeb1-document")


def parse(data: bytes, name: str, options: ReadOptions) -> Parsed:
    with unpacked(data, name, "an EPUB", options.max_file_bytes) as archive:
        package_file = _package_file(archive)
        package = archive.xml(package_file)
        files = (referred_to(item.get("href", ""), package_file) for item in _pages(package, name))
        chapters = {name_key(file): file for file in files}
        if _encrypted(archive) & chapters.keys():
            raise InputError(f"{name}: this e-book is encrypted (DRM), so its text cannot be read")
        assembler, printed_page = Assembler(name, options), PrintedPage()
        for chapter in chapters.values():
            where = f"{name}: {chapter}"
            page = without_cdata(decode(archive.read(chapter), where, is_page=True))
            BlockReader(where, lambda block: assembler.add(replace(block, anchor="")), page=printed_page).read(
                prepared(page)
            )
    return assembler.entry(package.findtext(".//{http://purl.org/dc/elements/1.1/}title") or "")


def _package_file(archive: Archive) -> str:
    """A container may also list the book in other formats."""
    for root in archive.xml("META-INF/container.xml").iterfind(".//{*}rootfile"):
        if root.get("media-type", _PACKAGE_TYPE) == _PACKAGE_TYPE:
            return referred_to(root.get("full-path", ""), "")
    raise ValueError("its container lists no package")


def _pages(package: etree._Element, name: str) -> Iterator[etree._Element]:
    """The spine's items. For one in another format, the first in its chain of fallbacks that is a page."""
    unread = {item.get("id", ""): item for item in package.iterfind(".//{*}manifest/{*}item")}
    for reference in package.iterfind(".//{*}spine/{*}itemref"):
        item = unread.pop(reference.get("idref", ""), None)
        while item is not None and not _is_page(item):
            if not item.get("fallback") and not item.get("media-type", "").startswith("image/"):
                warnings.warn(f"{name}: {item.get('href')} is no XHTML, and is left out", stacklevel=1)
            item = unread.pop(item.get("fallback", ""), None)
        if item is not None and "nav" not in item.get("properties", "").split():
            yield item


def _is_page(item: etree._Element) -> bool:
    return any(kind in item.get("media-type", "html").lower() for kind in _PAGE_TYPES)


def _encrypted(archive: Archive) -> set[str]:
    """Free books list their fonts here."""
    locks = archive.xml(_LOCKS).iterfind(".//{*}CipherReference") if _LOCKS in archive else ()
    return {name_key(referred_to(lock.get("URI", ""), "")) for lock in locks}
