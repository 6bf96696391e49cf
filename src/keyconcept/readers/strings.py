"""Text that a program holds, and that no file has."""

import io

from keyconcept.errors import InputError
from keyconcept.readers import open_file_entries
from keyconcept.readers.parsed import ReadOptions
from keyconcept.records import Document

_SUFFIXES = {"text": ".txt", "markdown": ".md", "html": ".html"}


def read_string(text: str, *, format: str, id: str = "") -> Document:
    """The document that a file would give. `format` is "markdown", "html" or "text"."""
    if not isinstance(text, str):
        raise TypeError(f"expected a str, not {type(text).__name__}. For files, use read()")
    if format not in _SUFFIXES:
        raise ValueError(f"format is one of {', '.join(_SUFFIXES)}, not {format!r}")
    # With a byte-order mark, so that the encoding is not guessed.
    data = io.BytesIO(text.encode("utf-8-sig", errors="replace"))
    (found,) = open_file_entries(data, f"{id or 'text'}{_SUFFIXES[format]}", ReadOptions())
    if isinstance(found, InputError):
        raise found
    document = found.document
    return Document(document.text, title=document.title, id=id, language=document.language, layout=document.layout)
