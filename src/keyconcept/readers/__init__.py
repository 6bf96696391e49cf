"""Files, folders and standard input as documents. One module for each format."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import IO

from keyconcept.errors import InputError, KeyconceptError, MissingExtraError
from keyconcept.limits import MAX_CHARS, MAX_FILE_BYTES, check_bytes, check_chars
from keyconcept.readers.entry import Entry, ReadOptions
from keyconcept.readers.files import StrPath, format_suffix, opened, read_limited
from keyconcept.readers.folders import PassedOver, walk
from keyconcept.records import Document

# A reader has `parse(data, name, options)` if a file is one document, or `stream(file, name, options)` if it holds
# many. With `holds_documents(file, name, options)`, it says which of a folder's files are meant for it.
_TEXT_READERS = {".txt": "plain", ".text": "plain", ".md": "markdown", ".markdown": "markdown"}
_TEXT_READERS |= {".mdx": "markdown", ".jsonl": "jsonl", ".ndjson": "jsonl"}
_READERS = _TEXT_READERS | {".pdf": "pdf", ".docx": "docx", ".epub": "epub", ".srt": "captions", ".vtt": "captions"}
_READERS |= {".sbv": "captions"}
_READERS |= {".html": "html", ".htm": "html", ".xhtml": "html", ".csv": "table", ".tsv": "table", ".parquet": "parquet"}
# Read when named, but not from a folder, where most XML is something else.
_NAMED_ONLY = {".xml": "mediawiki"}
# Read as plain text, these would give concepts made of their markup.
_NOT_PLAIN_TEXT = {".doc", ".odt", ".rtf", ".json", ".xlsx", ".pptx", ".ann", ".conll", ".iob", ".iob2", ".bio"}
STDIN_FORMATS = {"text": "plain", "markdown": "markdown", "jsonl": "jsonl", "html": "html", "pdf": "pdf"}
_DEFAULTS = ReadOptions()


def read(
    path: StrPath,
    *,
    on_error: Callable[[InputError], None] | None = None,
    max_file_bytes: int = MAX_FILE_BYTES,
    max_chars: int = MAX_CHARS,
    text_column: str | None = None,
    title_column: str | None = None,
    id_column: str | None = None,
) -> Iterator[Document]:
    """Lazily yield the documents of a file, or of every known file in and below a folder.

    A file or line that cannot be read raises `InputError`; with `on_error`, that is called and reading goes on.
    The columns are those of a table, and are guessed if not given.
    """
    for entry in entries(path, ReadOptions(max_file_bytes, max_chars, text_column, title_column, id_column)):
        if isinstance(entry, Entry):
            yield entry.document
        elif on_error:
            on_error(entry)
        else:
            raise entry


def entries(
    path: StrPath, options: ReadOptions = _DEFAULTS, passed_over: PassedOver | None = None
) -> Iterator[Entry | InputError]:
    """Each document below `path`, or in its place the reason why it cannot be read."""
    name = os.fspath(path)
    if name == "-" or not Path(name).is_dir():
        yield from _caught(_file_entries(name, options))
        return
    files = folder_files(name, passed_over)
    if not any(isinstance(file, InputError) or holds_documents(file, options) for file in files):
        yield InputError(f"{name}: holds no file of a known format ({', '.join(_READERS)})")
    for file in files:
        yield from [file] if isinstance(file, InputError) else folder_file_entries(file, options, passed_over)


def folder_file_entries(
    file: str, options: ReadOptions, passed_over: PassedOver | None = None
) -> Iterator[Entry | InputError]:
    """For a file that was not asked for by name, and so must not stop the run."""
    try:
        if holds_documents(file, options):
            yield from _caught(_file_entries(file, options))
        elif passed_over is not None:
            passed_over.add(f"{format_suffix(file)} without documents")
    except MissingExtraError as error:
        yield InputError(f"{file}: {error}")


def renamed(found: Iterable[Entry | InputError], path: str, name: str) -> Iterator[Entry | InputError]:
    """With `name` in place of `path` in the ids that were made of it."""
    for entry in found:
        if isinstance(entry, Entry) and entry.document.id == entry.where:
            entry = replace(entry, document=replace(entry.document, id=name + entry.document.id[len(path) :]))
        yield entry


def _caught(found: Iterator[Entry | InputError]) -> Iterator[Entry | InputError]:
    try:
        yield from found
    except InputError as error:
        yield error


def folder_files(folder: str, passed_over: PassedOver | None = None) -> list[str | InputError]:
    """The files of a known format. `passed_over` counts the others."""
    return list(walk(folder, _READERS, PassedOver() if passed_over is None else passed_over))


def holds_documents(file: StrPath, options: ReadOptions = _DEFAULTS) -> bool:
    """False for a table of figures and for our own reports. True if in doubt, so that reading names the fault."""
    if check := getattr(_reader(os.fspath(file), options), "holds_documents", None):
        with suppress(KeyconceptError), opened(file) as data:
            return bool(check(data, os.fspath(file), options))
    return True


def open_file_entries(file: IO[bytes], name: str, options: ReadOptions) -> Iterator[Entry | InputError]:
    """The documents of a file that is already open. The name only chooses the reader."""
    if (suffix := format_suffix(name)) in _NOT_PLAIN_TEXT:
        raise InputError(f"{name}: {suffix} files are not supported. Convert it to one of: {', '.join(_READERS)}")
    reader = _reader(name, options)
    if hasattr(reader, "stream"):
        found = reader.stream(file, name, options)
    else:
        found = [reader.parse(read_limited(file, name, options.max_file_bytes), name, options)]
    for entry in found:
        try:
            if isinstance(entry, Entry):
                check_chars(len(entry.document.title) + len(entry.document.text), options.max_chars, entry.where)
        except InputError as error:
            entry = error
        yield entry


def _file_entries(name: str, options: ReadOptions) -> Iterator[Entry | InputError]:
    with nullcontext(sys.stdin.buffer) if name == "-" else opened(name) as file:
        if name != "-" and hasattr(_reader(name, options), "parse"):
            check_bytes(Path(name).stat().st_size, options.max_file_bytes, name)
        yield from open_file_entries(file, name, options)


def _reader(name: str, options: ReadOptions) -> ModuleType:
    suffix = format_suffix(name)
    module = STDIN_FORMATS[options.stdin_format] if name == "-" else _READERS.get(suffix) or _NAMED_ONLY.get(suffix)
    return import_module(f"{__name__}.{module or 'plain'}")


def would_read(source: StrPath, file: Path) -> bool:
    """Whether reading `source` takes in this file, or would once our output is in it."""
    if source == "-":
        with suppress(OSError):  # standard input need not be a file
            return file.is_file() and os.path.samestat(os.fstat(sys.stdin.fileno()), file.stat())
        return False
    if not Path(source).is_dir():
        return file.is_file() and Path(source).exists() and file.samefile(source)
    if not file.resolve().is_relative_to(Path(source).resolve()) or format_suffix(file) not in _READERS:
        return False
    return format_suffix(file) in _TEXT_READERS or (file.is_file() and holds_documents(file))
