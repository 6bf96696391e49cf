"""The files that a document includes: only sources of its own format, inside the folder that was given.

A document may come from anyone, and what it includes ends up in a report that may be sent back.
"""

import os
import warnings
from collections import deque
from collections.abc import Container
from contextlib import suppress
from pathlib import Path

import regex

from keyconcept.errors import InputError
from keyconcept.limits import check_chars
from keyconcept.readers.files import format_suffix, opened, read_limited
from keyconcept.readers.formats import READERS
from keyconcept.readers.parsed import ReadOptions
from keyconcept.readers.plain import decode

_MOST_INCLUDES = 10_000
_DEEPEST = 30
# Keys and signatures share the suffix `.asc` with AsciiDoc. Some programs write a few lines above the armour.
PGP_ARMOUR = regex.compile(rb"(?:\xef\xbb\xbf|(?:[^\n=]*+\n){0,20}?)-----BEGIN PGP ")
# LaTeX's packages and classes are its source too, though none is a document.
PACKAGE_SUFFIXES = (".sty", ".cls")

# A file and those that it is included through, the document itself first.
Chain = tuple[Path, ...]


class Includes:
    """For one document. Without a `folder`, as for an upload, nothing is included.

    Files with a suffix in `read_apart` are left out without a word, since the caller reads them on their own.
    """

    def __init__(
        self, name: str, options: ReadOptions, folder: str | None = None, read_apart: Container[str] = ()
    ) -> None:
        self._name, self._options, self._folder, self._read_apart = name, options, folder, read_apart
        self._count = self._chars = 0
        self.whole_files: set[Path] = set()

    @property
    def document(self) -> Chain:
        return (Path(self._name) if self._folder is None else _resolved(Path(self._name)),)

    def read(
        self, target: str, chain: Chain, candidates: list[Path], *, is_whole: bool, is_preamble: bool = False
    ) -> tuple[str, Chain] | None:
        """The first of the `candidates` that `target` may mean. What cannot be included is named, and left out.

        A preamble is read even if its file is also read apart, since the document needs its definitions.
        """
        if format_suffix(candidates[0]) in self._read_apart and not is_preamble:
            return None
        self._count += 1
        if self._count > _MOST_INCLUDES:
            raise InputError(f"{self._name}: includes files over {_MOST_INCLUDES:,} times. Read its parts one by one")
        try:
            path = self._choose(chain, candidates)
            with opened(path) as file:
                data = read_limited(file, str(path), self._options.max_file_bytes)
            if PGP_ARMOUR.match(data):
                raise InputError("it is a PGP key, signature or message")
            text = decode(data, str(path))
        except InputError as error:
            warnings.warn(f"{self._name}: does not include {target[:200]}: {error}", stacklevel=1)
            return None
        self.whole_files |= {path} if is_whole else set()
        self._chars += len(text)
        check_chars(self._chars, self._options.max_chars, f"{self._name}, with its includes")
        return text, (*chain, path)

    def offers(self, path: Path) -> bool:
        """Whether this file could be included, for one whose absence is no fault."""
        with suppress(InputError):
            return bool(self._choose(self.document, [path]))
        return False

    def _choose(self, chain: Chain, candidates: list[Path]) -> Path:
        if self._folder is None:
            raise InputError("only a file in a folder can include others")
        folder = _resolved(Path(self._folder))
        inside = [path for path in map(_resolved, candidates) if path.is_relative_to(folder)]
        if not inside:
            raise InputError(f"it lies outside {folder}. Give a folder that holds both files")
        for path in inside:
            if any(part.startswith(".") for part in path.relative_to(folder).parts):
                raise InputError("it is hidden")
            if path in chain or len(chain) > _DEEPEST:
                raise InputError("it includes itself" if path in chain else f"includes nest over {_DEEPEST} deep")
            if os.path.isfile(path):  # noqa: PTH113  (`Path.is_file` raises for a name that is too long)
                return self._checked_source(path)
        raise InputError("no such file")

    def _checked_source(self, path: Path) -> Path:
        """Links have been followed, so one named like a source cannot stand for another kind of file."""
        own_format = READERS[format_suffix(self._name)]
        if ("latex" if path.suffix in PACKAGE_SUFFIXES else READERS.get(format_suffix(path))) != own_format:
            suffixes = ", ".join(suffix for suffix, reader in READERS.items() if reader == own_format)
            raise InputError(f"only source files of the same format are included ({suffixes})")
        return path


class IncludedLines:
    """The lines of a document, with those of an included file in its place."""

    def __init__(self, text: str, includes: Includes) -> None:
        self._includes = includes
        self._files = [(deque(text.splitlines()), includes.document)]

    def pop(self) -> str | None:
        while not self._files[-1][0] and len(self._files) > 1:
            self._files.pop()
        lines = self._files[-1][0]
        return lines.popleft() if lines else None

    def peek(self, ahead: int = 0) -> str | None:
        """None at the end of the current file."""
        lines = self._files[-1][0]
        return lines[ahead] if ahead < len(lines) else None

    def put_back(self, line: str) -> None:
        self._files[-1][0].appendleft(line)

    def fetch(self, target: str, *, is_whole: bool) -> tuple[str, Chain] | None:
        """A target is relative to the file that names it."""
        chain = self._files[-1][1]
        return self._includes.read(target, chain, [chain[-1].parent / target], is_whole=is_whole)

    def insert(self, lines: list[str], chain: Chain) -> None:
        self._files.append((deque(lines), chain))


def _resolved(path: Path) -> Path:
    """With links followed. Unlike `Path.resolve`, a loop of links raises nothing."""
    return Path(os.path.realpath(path))
