"""Plain text."""

import charset_normalizer

from keyconcept.errors import InputError
from keyconcept.readers.entry import Entry
from keyconcept.records import Document


def decode(data: bytes, name: str) -> str:
    """The text of a file, with its line ends kept and its byte-order mark dropped."""
    match = charset_normalizer.from_bytes(data).best()
    if match is None or "\0" in (text := str(match)):
        raise InputError(f"{name}: this is binary data, not text in a known encoding")
    return text


def parse(data: bytes, name: str) -> Entry:
    return Entry(Document(decode(data, name), id=name), name)
