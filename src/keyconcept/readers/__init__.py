"""Files, folders and standard input as documents. One module for each format."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from importlib import import_module
from pathlib import Path

from keyconcept.errors import InputError
from keyconcept.limits import MAX_CHARS, MAX_FILE_BYTES, check_bytes, check_chars
from keyconcept.readers.entry import Entry
from keyconcept.readers.files import StrPath, format_suffix, opened, read_limited
from keyconcept.records import Document

# A reader has `parse(data, name)` if a file is one document, or `stream(file, name, max_bytes)` if it holds many.
_READERS = {".txt": "plain", ".text": "plain", ".md": "markdown", ".markdown": "markdown"}
_READERS |= {".jsonl": "jsonl", ".ndjson": "jsonl"}
# Read when named, but not from a folder, where most XML is something else.
_NAMED_ONLY = {".xml": "mediawiki"}
# Read as plain text, these would give concepts made of their markup.
_NOT_PLAIN_TEXT = {".pdf", ".doc", ".docx", ".odt", ".rtf", ".epub", ".htm", ".html", ".json", ".csv", ".tsv"}
_NOT_PLAIN_TEXT |= {".ann", ".conll", ".iob", ".iob2", ".bio"}
STDIN_FORMATS = {"text": "plain", "markdown": "markdown", "jsonl": "jsonl"}


def read(
    path: StrPath,
    *,
    on_error: Callable[[InputError], None] | None = None,
    max_file_bytes: int = MAX_FILE_BYTES,
    max_chars: int = MAX_CHARS,
) -> Iterator[Document]:
    """Lazily yield the documents of a file, or of every known file in and below a folder.

    A file or line that cannot be read raises `InputError`; with `on_error`, that is called and reading goes on.
    """
    for entry in entries(path, max_file_bytes=max_file_bytes, max_chars=max_chars):
        if isinstance(entry, Entry):
            yield entry.document
        elif on_error:
            on_error(entry)
        else:
            raise entry


def entries(
    path: StrPath, *, stdin_format: str = "text", max_file_bytes: int = MAX_FILE_BYTES, max_chars: int = MAX_CHARS
) -> Iterator[Entry | InputError]:
    """Each document below `path`, or in its place the reason why it cannot be read."""
    name = os.fspath(path)
    for file in _folder_files(name) if name != "-" and Path(name).is_dir() else [name]:
        if isinstance(file, InputError):
            yield file
            continue
        try:
            for entry in _file_entries(file, stdin_format, max_file_bytes):
                yield _within(entry, max_chars)
        except InputError as error:
            yield error


def _within(entry: Entry | InputError, max_chars: int) -> Entry | InputError:
    try:
        if isinstance(entry, Entry):
            check_chars(entry.document, max_chars, entry.where)
    except InputError as error:
        return error
    return entry


def _folder_files(folder: str) -> list[str | InputError]:
    found: list[str | InputError] = []

    def unreadable(error: OSError) -> None:
        found.append(InputError(f"{error.filename}: cannot be read ({error.strerror})"))

    for parent, folders, files in os.walk(folder, onerror=unreadable):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        known = (name for name in sorted(files) if not name.startswith(".") and format_suffix(name) in _READERS)
        found += (str(Path(parent, name)) for name in known)
    return found or [InputError(f"{folder}: holds no file of a known format ({', '.join(_READERS)})")]


def _file_entries(name: str, stdin_format: str, max_bytes: int) -> Iterator[Entry | InputError]:
    suffix = format_suffix(name)
    module = STDIN_FORMATS[stdin_format] if name == "-" else (_READERS | _NAMED_ONLY).get(suffix, "plain")
    reader = import_module(f"{__name__}.{module}")
    with nullcontext(sys.stdin.buffer) if name == "-" else opened(name) as file:
        if suffix in _NOT_PLAIN_TEXT:
            raise InputError(f"{name}: {suffix} files are not supported. Convert it to one of: {', '.join(_READERS)}")
        if hasattr(reader, "stream"):
            yield from reader.stream(file, name, max_bytes)
            return
        if name != "-":
            check_bytes(Path(name).stat().st_size, max_bytes, name)
        yield reader.parse(read_limited(file, name, max_bytes), name)


def would_read(source: StrPath, file: Path) -> bool:
    """Whether reading `source` takes in this file, or would once it exists."""
    if source == "-":
        with suppress(OSError):  # standard input need not be a file
            return file.is_file() and os.path.samestat(os.fstat(sys.stdin.fileno()), file.stat())
        return False
    if Path(source).is_dir():
        return file.resolve().is_relative_to(Path(source).resolve()) and format_suffix(file) in _READERS
    return file.is_file() and Path(source).exists() and file.samefile(source)
