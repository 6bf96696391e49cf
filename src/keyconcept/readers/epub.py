"""E-books: the chapters in reading order."""

import posixpath
import zipfile
from urllib.parse import unquote

from lxml import etree

from keyconcept.errors import InputError
from keyconcept.readers.archive import member_bytes, member_xml, unpacked
from keyconcept.readers.blocks import Assembler
from keyconcept.readers.entry import Entry, ReadOptions
from keyconcept.readers.markup import BlockReader, prepared
from keyconcept.readers.plain import decode

_LOCKS = "META-INF/encryption.xml"


def parse(data: bytes, name: str, options: ReadOptions) -> Entry:
    with unpacked(data, name, "an EPUB", options.max_file_bytes) as archive:
        roots = member_xml(archive, "META-INF/container.xml").iterfind(".//{*}rootfile")
        package_file = next((root.get("full-path", "") for root in roots), "")
        package = member_xml(archive, package_file)
        chapters = _chapters(package, posixpath.dirname(package_file))
        if _encrypted(archive) & set(chapters):
            raise InputError(f"{name}: this e-book is encrypted (DRM), so its text cannot be read")
        assembler = Assembler(name, options)
        for chapter in chapters:
            where = f"{name}: {chapter}"
            BlockReader(where, assembler.add).read(
                prepared(decode(member_bytes(archive, chapter), where, is_page=True))
            )
    return assembler.entry(package.findtext(".//{http://purl.org/dc/elements/1.1/}title") or "")


def _chapters(package: etree._Element, folder: str) -> list[str]:
    files = {
        item.get("id"): posixpath.normpath(posixpath.join(folder, unquote(item.get("href", ""))))
        for item in package.iterfind(".//{*}manifest/{*}item")
        if "html" in item.get("media-type", "html") and "nav" not in item.get("properties", "").split()
    }
    order = (reference.get("idref") for reference in package.iterfind(".//{*}spine/{*}itemref"))
    return list(dict.fromkeys(files[identifier] for identifier in order if identifier in files))


def _encrypted(archive: zipfile.ZipFile) -> set[str]:
    """Free books list their fonts here."""
    if _LOCKS not in archive.namelist():
        return set()
    return {unquote(lock.get("URI", "")) for lock in member_xml(archive, _LOCKS).iterfind(".//{*}CipherReference")}
