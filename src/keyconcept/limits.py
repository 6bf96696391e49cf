"""Default limits on input. Corpora stream, so only single documents are limited."""

from keyconcept.errors import InputError
from keyconcept.records import Document

MAX_FILE_BYTES = 500_000_000
MAX_CHARS = 50_000_000


def check_bytes(size: int, limit: int, where: str) -> None:
    if size > limit:
        raise InputError(f"{where}: over the limit of {limit:,} bytes. Split it, or raise --max-file-bytes")


def check_chars(document: Document, limit: int, where: str) -> None:
    if (size := len(document.title) + len(document.text)) > limit:
        raise InputError(f"{where}: {size:,} characters is over the limit of {limit:,}. Split it, or raise --max-chars")
