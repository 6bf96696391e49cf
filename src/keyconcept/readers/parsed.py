"""What every reader is given, and what it yields."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from keyconcept.limits import MAX_CHARS, MAX_FILE_BYTES
from keyconcept.records import Document, Range


@dataclass(frozen=True)
class ReadOptions:
    max_file_bytes: int = MAX_FILE_BYTES
    max_chars: int = MAX_CHARS
    text_column: str | None = None
    title_column: str | None = None
    id_column: str | None = None
    stdin_format: str = "text"


@dataclass(frozen=True)
class Parsed:
    """A document, its place for messages (`file` or `file:line`), and its other fields, named in lower case."""

    document: Document
    where: str
    fields: Mapping[str, Any] = field(default_factory=dict)
    span_places: Mapping[Range, str] = field(default_factory=dict)
