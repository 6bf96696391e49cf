"""Zip archives of XML, which Office files and e-books are."""

import io
import posixpath
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from typing import IO
from urllib.parse import unquote

import regex
from lxml import etree

from keyconcept.errors import InputError
from keyconcept.lazy_regex import lazy_regex
from keyconcept.limits import check_unpacked

_OLD_OFFICE_FILE = b"\xd0\xcf\x11\xe0"
_NAMED_IN_UTF8 = 0x800
_COMMENT_OR_CDATA = lazy_regex(r"<!--.*?(?:-->|\Z)|<!\[CDATA\[(?P<text>.*?)(?:\]\]>|\Z)", regex.DOTALL)


class Archive:
    """Members are found in any letter case, and however their names are escaped.

    Office's part names are the same in any case, and EPUB forbids two names that differ only in it.
    """

    def __init__(self, file: zipfile.ZipFile) -> None:
        self._file, self.size = file, sum(member.file_size for member in file.infolist())
        self._members = {name_key(_stored_name(member)): member for member in file.infolist()}

    def __contains__(self, member: str) -> bool:
        return name_key(member) in self._members

    def open(self, member: str) -> IO[bytes]:
        return self._file.open(self._info(member))

    def read(self, member: str) -> bytes:
        with self.open(member) as file:
            return file.read(self._info(member).file_size)  # without a size, a lying header would unpack it all

    def xml(self, member: str) -> etree._Element:
        """An undeclared namespace is let pass: pandoc writes formulas so."""
        parser = etree.XMLParser(resolve_entities=False, recover=True)
        root = etree.fromstring(self.read(member), parser)
        for error in parser.error_log.filter_from_fatals():
            raise ValueError(f"{member}: {error.message}")
        return root

    def _info(self, member: str) -> zipfile.ZipInfo:
        if member not in self:
            raise ValueError(f"it lacks {member}")
        return self._members[name_key(member)]


@contextmanager
def unpacked(data: bytes, name: str, kind: str, limit: int) -> Iterator[Archive]:
    """The sizes that an archive declares can be trusted, since `zipfile` reads no further."""
    if data.startswith(_OLD_OFFICE_FILE):
        raise InputError(f"{name}: is encrypted, or in an old format. Save it as .docx or .pptx without a password")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as file:
            for member in file.infolist():
                check_unpacked(member.file_size, member.compress_size, limit, name)
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise zipfile.BadZipFile("its compression is not deflate")
            archive = Archive(file)
            check_unpacked(archive.size, len(data), limit, name)
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, etree.LxmlError) as error:
        raise InputError(f"{name}: not {kind}, or a damaged one ({error})") from error


def name_key(member: str) -> str:
    """What the spellings of a member's name have in common."""
    return unicodedata.normalize("NFC", unquote(member).replace("\\", "/").lstrip("/").lower())


def referred_to(reference: str, source: str) -> str:
    """The member that a relative or absolute address means in the member `source`."""
    path = reference.partition("#")[0].replace("\\", "/")
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(source), path)).lstrip("/")


def without_cdata(page: str) -> str:
    """In XHTML a CDATA section is text. An HTML parser would drop it."""
    if "<![CDATA[" not in page:
        return page
    return _COMMENT_OR_CDATA.sub(lambda found: escape(found["text"] or "", quote=False), page)


def _stored_name(member: zipfile.ZipInfo) -> str:
    """EPUB's names are in UTF-8 even where the archive does not say so."""
    is_read_right = member.flag_bits & _NAMED_IN_UTF8
    return member.filename if is_read_right else member.filename.encode("cp437", "replace").decode(errors="replace")
