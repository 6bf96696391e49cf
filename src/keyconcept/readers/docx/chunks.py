"""The pages and texts that report generators embed in a Word file (`altChunk`), for Word to convert on opening it."""

import email
import posixpath
import warnings
from collections.abc import Callable

from keyconcept.readers.archive import Archive, name_key, without_cdata
from keyconcept.readers.blocks import Block, Run
from keyconcept.readers.markup import BlockReader, prepared
from keyconcept.readers.plain import decode

_TYPES = "[Content_Types].xml"


class ContentTypes:
    """What a file says that its parts are. A part's own entry outranks that of its suffix."""

    def __init__(self, archive: Archive) -> None:
        entries = archive.xml(_TYPES).iterfind("{*}*") if _TYPES in archive else ()
        self._types = {
            name_key(entry.get("PartName") or f".{entry.get('Extension')}"): entry.get("ContentType", "").lower()
            for entry in entries
        }

    def of(self, part: str) -> str:
        key = name_key(part)
        return self._types.get(key) or self._types.get(posixpath.splitext(key)[1], "")


def read_chunk(data: bytes, content_type: str, where: str, on_block: Callable[[Block], None]) -> None:
    if content_type.startswith(("message/rfc822", "multipart/related")):  # a page saved with its pictures
        page = next(
            (part for part in email.message_from_bytes(data).walk() if part.get_content_maintype() == "text"), None
        )
        if page is not None and isinstance(content := page.get_payload(decode=True), bytes):
            _read_text(_decoded(content, page.get_content_charset(), where), page.get_content_type(), where, on_block)
    elif "html" in content_type or content_type.startswith("text/plain"):
        _read_text(decode(data, where, is_page="html" in content_type), content_type, where, on_block)
    else:
        remedy = "Open the file in Word and save it again"
        warnings.warn(
            f"{where}: is embedded as {content_type or 'no known type'}, and left out. {remedy}", stacklevel=1
        )


def _decoded(content: bytes, charset: str | None, where: str) -> str:
    try:
        return content.decode(charset or "ascii")
    except (LookupError, UnicodeError):
        return decode(content, where, is_page=True)


def _read_text(text: str, content_type: str, where: str, on_block: Callable[[Block], None]) -> None:
    if "html" in content_type:
        BlockReader(where, on_block).read(prepared(without_cdata(text)))
    else:
        for line in text.splitlines():
            on_block(Block([Run(line)]))
