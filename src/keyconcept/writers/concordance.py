"""A Word document for AutoMark: a table of the words to look for, and the index entry to mark at each."""

import zipfile
from collections.abc import Iterator
from typing import BinaryIO
from xml.sax.saxutils import escape

from keyconcept.corpus.book import Book
from keyconcept.lazy_regex import lazy_regex
from keyconcept.records import Entry
from keyconcept.text.excerpts import plain
from keyconcept.writers.quoting import printable

_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_CONTENT_TYPES = (
    f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Override PartName="/word/document.xml" '
    'ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>'
)
_RELATIONSHIPS = (
    f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships"><Relationship Id="rId1" '
    f'Type="{_SCHEMAS}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/></Relationships>'
)
_TABLE_START = '<w:tbl><w:tblPr/><w:tblGrid><w:gridCol w:w="4500"/><w:gridCol w:w="4500"/></w:tblGrid>'
# In an XE field, a colon begins a subentry, a semicolon a sort key, and a quotation mark ends the entry.
_FIELD_SIGNS = lazy_regex(r'[\\:;"]')


def write(book: Book, stream: BinaryIO) -> None:
    rows = "".join(
        f"<w:tr>{_cell(form)}{_cell(_marked_as(entry))}</w:tr>"
        for entry in book.concepts
        for form in _forms(book, entry)
    )
    table = f"{_TABLE_START}{rows}</w:tbl>" if rows else ""
    document = (
        f'<w:document xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main"><w:body>{table}<w:p/></w:body></w:document>'
    )
    parts = {"[Content_Types].xml": _CONTENT_TYPES, "_rels/.rels": _RELATIONSHIPS, "word/document.xml": document}
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in parts.items():
            # A ZipInfo has a fixed date, so that the same book gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), _XML + content, zipfile.ZIP_DEFLATED)


def _forms(book: Book, entry: Entry) -> Iterator[str]:
    """Word looks for exact text, so each case and number that the book uses needs a row."""
    written = (plain(book.documents[number], start, end) for number, start, end in book.stretches_of(entry))
    return iter(sorted(set(written) or {entry.name}))


def _marked_as(entry: Entry) -> str:
    levels = [entry.parent, entry.term] if entry.parent else [entry.term]
    return ":".join(_FIELD_SIGNS.sub(r"\\\g<0>", level) for level in levels)


def _cell(text: str) -> str:
    return f"<w:tc><w:p><w:r><w:t>{escape(printable(text))}</w:t></w:r></w:p></w:tc>"
