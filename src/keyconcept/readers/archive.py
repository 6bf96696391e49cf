"""Zip archives of XML, which Office files and e-books are."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from lxml import etree

from keyconcept.errors import InputError
from keyconcept.limits import check_unpacked

_PROPERTIES = "docProps/core.xml"
_OLD_OFFICE_FILE = b"\xd0\xcf\x11\xe0"


@contextmanager
def unpacked(data: bytes, name: str, kind: str, limit: int) -> Iterator[zipfile.ZipFile]:
    """The sizes that an archive declares can be trusted, since `zipfile` reads no further."""
    if data.startswith(_OLD_OFFICE_FILE):
        raise InputError(f"{name}: is encrypted, or in an old format. Save it as .docx or .pptx without a password")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for member in archive.infolist():
                check_unpacked(member.file_size, member.compress_size, limit, name)
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise zipfile.BadZipFile("its compression is not deflate")
            check_unpacked(sum(member.file_size for member in archive.infolist()), len(data), limit, name)
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, etree.LxmlError) as error:
        raise InputError(f"{name}: not {kind}, or a damaged one ({error})") from error


def member_bytes(archive: zipfile.ZipFile, member: str) -> bytes:
    with archive.open(member) as file:
        return file.read(archive.getinfo(member).file_size)  # without a size, a lying header would unpack it all


def member_xml(archive: zipfile.ZipFile, member: str) -> etree._Element:
    """An undeclared namespace is let pass: pandoc writes formulas so."""
    parser = etree.XMLParser(resolve_entities=False, recover=True)
    root = etree.fromstring(member_bytes(archive, member), parser)
    for error in parser.error_log.filter_from_fatals():
        raise ValueError(f"{member}: {error.message}")
    return root


def stated_title(archive: zipfile.ZipFile) -> str:
    """The title among an Office file's properties."""
    has_properties = _PROPERTIES in archive.namelist()
    return member_xml(archive, _PROPERTIES).findtext("{*}title") or "" if has_properties else ""
