"""The files that a document includes. They are read only inside the folder that was given."""

import os
import warnings
from collections import deque
from collections.abc import Container
from pathlib import Path

from keyconcept.errors import InputError
from keyconcept.limits import check_chars
from keyconcept.readers.entry import ReadOptions
from keyconcept.readers.files import format_suffix, opened, read_limited
from keyconcept.readers.plain import decode

_MOST_INCLUDES = 10_000
_DEEPEST = 30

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

    def read(self, target: str, chain: Chain, candidates: list[Path], is_whole: bool) -> tuple[str, Chain] | None:
        """The first of the `candidates` that `target` may mean. What cannot be included is named, and left out."""
        if format_suffix(candidates[0]) in self._read_apart:
            return None
        self._count += 1
        if self._count > _MOST_INCLUDES:
            raise InputError(f"{self._name}: includes files over {_MOST_INCLUDES:,} times. Read its parts one by one")
        try:
            path = self._choose(chain, candidates)
            with opened(path) as file:
                text = decode(read_limited(file, str(path), self._options.max_file_bytes), str(path))
        except InputError as error:
            warnings.warn(f"{self._name}: does not include {target[:200]}: {error}", stacklevel=1)
            return None
        self.whole_files |= {path} if is_whole else set()
        self._chars += len(text)
        check_chars(self._chars, self._options.max_chars, f"{self._name}, with its includes")
        return text, (*chain, path)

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
                return path
        raise InputError("no such file")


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
        return self._includes.read(target, chain, [chain[-1].parent / target], is_whole)

    def insert(self, lines: list[str], chain: Chain) -> None:
        self._files.append((deque(lines), chain))


def _resolved(path: Path) -> Path:
    """With links followed. Unlike `Path.resolve`, a loop of links raises nothing."""
    return Path(os.path.realpath(path))
