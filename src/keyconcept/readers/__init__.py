"""Files, folders and standard input as documents. One module for each format."""

import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import IO

from keyconcept.errors import InputError, KeyconceptError, MissingExtraError
from keyconcept.lazy_regex import lazy_regex
from keyconcept.limits import MAX_CHARS, MAX_FILE_BYTES, check_bytes, check_chars
from keyconcept.readers.files import StrPath, format_suffix, opened, read_limited
from keyconcept.readers.folders import PassedOver, walk
from keyconcept.readers.formats import INCLUDING_READERS, READERS, STDIN_FORMATS, TEXT_READERS, reader_of
from keyconcept.readers.includes import Includes
from keyconcept.readers.parsed import Parsed, ReadOptions
from keyconcept.records import Document

__all__ = ["STDIN_FORMATS", "entries", "read"]

_WORD_CHARACTER = lazy_regex(r"\w")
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
        if isinstance(entry, Parsed):
            yield entry.document
        elif on_error:
            on_error(entry)
        else:
            raise entry


def entries(
    path: StrPath, options: ReadOptions = _DEFAULTS, passed_over: PassedOver | None = None
) -> Iterator[Parsed | InputError]:
    """Each document below `path`, or in its place the reason why it cannot be read."""
    name = os.fspath(path)
    if name == "-" or not Path(name).is_dir():
        yield from _caught(_file_entries(name, options, Includes(name, options, str(Path(name).parent))))
        return
    files = folder_files(name, passed_over)
    if not any(isinstance(file, InputError) or holds_documents(file, options) for file in files):
        yield InputError(f"{name}: holds no file of a known format ({', '.join(READERS)})")
    included = _included_files(files, name, options)
    for file in files:
        if isinstance(file, InputError):
            yield file
        elif not included or Path(os.path.realpath(file)) not in included:
            yield from folder_file_entries(file, options, passed_over, Includes(file, options, name))


def folder_file_entries(
    file: str, options: ReadOptions, passed_over: PassedOver | None = None, includes: Includes | None = None
) -> Iterator[Parsed | InputError]:
    """For a file that was not asked for by name, and so must not stop the run.

    By default it is read without the files that it includes, if `folder_files` lists those too.
    """
    includes = includes or Includes(file, options, str(Path(file).parent), read_apart=READERS)
    try:
        if holds_documents(file, options):
            yield from _caught(_file_entries(file, options, includes))
        elif passed_over is not None:
            passed_over.add(f"{format_suffix(file)} without documents")
    except MissingExtraError as error:
        yield InputError(f"{file}: {error}")


def _included_files(files: list[str | InputError], folder: str, options: ReadOptions) -> set[Path]:
    """Those that another file of the folder includes whole. Read again on their own, they would count twice."""
    included: set[Path] = set()
    for file in files:
        if isinstance(file, InputError) or READERS[format_suffix(file)] not in INCLUDING_READERS:
            continue
        reader, includes = reader_of(file, options), Includes(file, options, folder)
        if includes.document[0] in included:
            continue
        # Faults are named when the file is read in its turn.
        with suppress(InputError), opened(file) as source, warnings.catch_warnings(action="ignore"):
            if reader.INCLUDE_MARK.search(data := read_limited(source, file, options.max_file_bytes)):
                reader.parse(data, file, options, includes)
                included |= includes.whole_files
    return included


def renamed(found: Iterable[Parsed | InputError], path: str, name: str) -> Iterator[Parsed | InputError]:
    """With `name` in place of `path` in the ids that were made of it."""
    for entry in found:
        if isinstance(entry, Parsed) and entry.document.id == entry.where:
            entry = replace(entry, document=replace(entry.document, id=name + entry.document.id[len(path) :]))
        yield entry


def _caught(found: Iterator[Parsed | InputError]) -> Iterator[Parsed | InputError]:
    try:
        yield from found
    except InputError as error:
        yield error


def folder_files(folder: str, passed_over: PassedOver | None = None) -> list[str | InputError]:
    """The files of a known format. `passed_over` counts the others."""
    return list(walk(folder, READERS, PassedOver() if passed_over is None else passed_over))


def holds_documents(file: StrPath, options: ReadOptions = _DEFAULTS) -> bool:
    """False for a table of figures and for our own reports. True if in doubt, so that reading names the fault."""
    if check := getattr(reader_of(os.fspath(file), options), "holds_documents", None):
        with suppress(KeyconceptError), opened(file) as data:
            return bool(check(data, os.fspath(file), options))
    return True


def open_file_entries(
    file: IO[bytes], name: str, options: ReadOptions, includes: Includes | None = None
) -> Iterator[Parsed | InputError]:
    """The documents of a file that is already open. Without `includes`, the name only chooses the reader."""
    reader = reader_of(name, options)
    if hasattr(reader, "stream"):
        found = reader.stream(file, name, options)
    else:
        more = [includes or Includes(name, options)] if hasattr(reader, "INCLUDE_MARK") else []
        data = read_limited(file, name, options.max_file_bytes)
        found = [reader.parse(data, name, options, *more)]
        del data
    has_text = False
    for entry in found:
        try:
            if isinstance(entry, Parsed):
                check_chars(len(entry.document.title) + len(entry.document.text), options.max_chars, entry.where)
        except InputError as error:
            entry = error
        has_text = has_text or isinstance(entry, InputError) or _has_prose(entry.document)
        yield entry
    if not has_text:
        warnings.warn(f"{name}: holds no text to find concepts in", stacklevel=1)


def _has_prose(document: Document) -> bool:
    start = 0
    for skipped_start, skipped_end in chain(document.layout.skipped, [(len(document.text), 0)]):
        if _WORD_CHARACTER.search(document.text, start, skipped_start):
            return True
        start = skipped_end
    return False


def _file_entries(name: str, options: ReadOptions, includes: Includes) -> Iterator[Parsed | InputError]:
    with nullcontext(sys.stdin.buffer) if name == "-" else opened(name) as file:
        if name != "-" and hasattr(reader_of(name, options), "parse"):
            check_bytes(Path(name).stat().st_size, options.max_file_bytes, name)
        yield from open_file_entries(file, name, options, includes)


def would_read(source: StrPath, file: Path) -> bool:
    """Whether reading `source` takes in this file, or would once our output is in it."""
    if source == "-":
        with suppress(OSError):  # standard input need not be a file
            return file.is_file() and os.path.samestat(os.fstat(sys.stdin.fileno()), file.stat())
        return False
    if not Path(source).is_dir():
        return file.is_file() and Path(source).exists() and file.samefile(source)
    if not file.resolve().is_relative_to(Path(source).resolve()) or format_suffix(file) not in READERS:
        return False
    return READERS[format_suffix(file)] in TEXT_READERS or (file.is_file() and holds_documents(file))
