"""Change a note where it lies, so that it keeps its creation time and all else that the system knows of it.

Such a write is not atomic. Both versions of the note are therefore saved beside it first, in a journal, from which the
next run mends a note that a kill or a power cut left half written.
"""

import errno
import hashlib
import os
import sys
import tempfile
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from io import FileIO
from itertools import takewhile
from pathlib import Path

from keyconcept.errors import InputError
from keyconcept.output import is_read_only, named_failures

PREFIX, COPY_PREFIX = ".keyconcept-journal-", ".keyconcept-copy-"
_SECTOR = 512  # the least that a disk writes whole


@dataclass(frozen=True)
class Rewrite:
    """One change to the note of this name, in the journal's own folder."""

    name: str
    before: bytes
    after: bytes

    def to_bytes(self) -> bytes:
        content = b"%s\0%d\0%s%s" % (os.fsencode(self.name), len(self.before), self.before, self.after)
        return hashlib.sha256(content).digest() + content

    @classmethod
    def from_bytes(cls, data: bytes) -> "Rewrite | None":
        """A journal that is itself half written gives None: its note has not been touched."""
        checksum, content = data[:32], data[32:]
        if hashlib.sha256(content).digest() != checksum:
            return None
        name, length, versions = content.split(b"\0", 2)
        return cls(os.fsdecode(name), versions[: int(length)], versions[int(length) :])

    @property
    def unchanged_end(self) -> bytes:
        """What follows the edit, and is shifted by it. A note that still holds all this was not half written."""
        pairs = zip(reversed(self.before), reversed(self.after), strict=False)
        length = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
        return self.before[len(self.before) - length :]

    def could_leave_size(self, size: int) -> bool:
        shorter, longer = sorted((len(self.before), len(self.after)))
        return size in (shorter, longer) or (shorter < size < longer and size % _SECTOR == 0)

    def could_leave(self, content: bytes) -> bool:
        """Whether each sector is of one version or the other, as after a crash and never after a person's edit."""
        size, before, after = len(content), self.before, self.after
        not_yet_cut = (after + before[len(after) :], before + after[len(before) :])
        versions = [version[:size].ljust(size, b"\0") for version in (before, after, *not_yet_cut)]
        sectors = (slice(start, start + _SECTOR) for start in range(0, size, _SECTOR))
        return self.could_leave_size(size) and all(
            any(content[sector] == version[sector] for version in versions) for sector in sectors
        )


def rewrite(path: Path, before: bytes, after: bytes) -> None:
    """The file must still hold `before`."""
    journal = path.with_name(PREFIX + hashlib.sha256(os.fsencode(path.name)).hexdigest()[:16])
    with named_failures(path):
        if is_read_only(path):
            raise OSError(errno.EACCES, "it is read-only")
        if path.stat().st_nlink > 1:
            raise OSError(errno.EMLINK, "it has hard links, perhaps in a backup, which would change with it")
        _save_journal(journal, Rewrite(path.name, before, after), path.stat())
        is_whole = True
        try:
            with FileIO(path, "r+") as file:
                if file.readall() != before:
                    raise InputError(f"{path}: was edited meanwhile, and is left as it is")
                try:
                    is_whole = False
                    _overwrite(file, after)
                    is_whole = True
                except BaseException:  # a full disk, or Ctrl-C
                    _overwrite(file, before)
                    is_whole = True
                    raise
        finally:
            if is_whole:
                journal.unlink(missing_ok=True)


def mend(folder: Path, notes: Sequence[Path]) -> None:
    """Take back the writes that were cut short in this folder, if any. Their notes may now be any of `notes`."""
    for journal in filter(Path.is_file, sorted(folder.glob(f"{PREFIX}*"))):
        with named_failures(journal):
            if cut_short := Rewrite.from_bytes(journal.read_bytes()):
                named = folder / cut_short.name
                candidates = [named] if named in notes else notes
                if not any(_take_back(cut_short, path, journal) for path in candidates):
                    _keep_copy(cut_short, named, is_there=named in notes)
            journal.unlink()


def flush_folder(folder: Path) -> None:
    """Or a power cut could lose a new file's name. Windows and some network drives cannot do this."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _save_journal(journal: Path, change: Rewrite, note: os.stat_result) -> None:
    with FileIO(journal, "x", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        try:
            if sys.platform != "win32" and os.geteuid() == 0:  # so that the note's owner can mend it
                with suppress(OSError):
                    os.fchown(file.fileno(), note.st_uid, note.st_gid)
            _overwrite(file, change.to_bytes())
        except BaseException:
            file.close()
            journal.unlink()
            raise
    flush_folder(journal.parent)


def _take_back(change: Rewrite, path: Path, journal: Path) -> bool:
    """Says whether this is the journal's note, with no edit of the user's in it."""
    status = path.stat()
    # In a shared folder, one user's journal must not write to another's note.
    is_trusted = sys.platform == "win32" or journal.lstat().st_uid in (status.st_uid, os.geteuid())
    if not (is_trusted and change.could_leave_size(status.st_size) and change.could_leave(found := path.read_bytes())):
        return False
    if found not in (change.before, change.after):
        with FileIO(path, "r+") as file:
            _overwrite(file, change.before)
    return True


def _keep_copy(change: Rewrite, path: Path, *, is_there: bool) -> None:
    """The user has edited or removed the note since, perhaps while it was half written. Their version stays."""
    if is_there and change.unchanged_end in path.read_bytes():
        return
    descriptor, copy = tempfile.mkstemp(".txt", COPY_PREFIX, path.parent)
    with FileIO(descriptor, "w") as file:
        _overwrite(file, change.before)
    warnings.warn(
        f"{path}: a run was cut short while writing it, and it has changed since. Its earlier text is in {copy}. "
        "Delete that file if the note lacks nothing",
        stacklevel=1,
    )


def _overwrite(file: FileIO, data: bytes) -> None:
    file.seek(0)
    written = 0
    while written < len(data):
        written += file.write(data[written:])
    file.truncate()
    os.fsync(file.fileno())
    if sys.platform == "darwin":  # where fsync leaves the data in the drive's cache
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(file, fcntl.F_FULLFSYNC)
