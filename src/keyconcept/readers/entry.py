"""What every reader yields."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from keyconcept.records import Document, Range


@dataclass(frozen=True)
class Entry:
    """A document, its place for messages (`file` or `file:line`), and its other fields, named in lower case."""

    document: Document
    where: str
    fields: Mapping[str, Any] = field(default_factory=dict)
    span_places: Mapping[Range, str] = field(default_factory=dict)
