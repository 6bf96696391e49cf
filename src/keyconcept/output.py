"""Write a file so that an earlier one survives any failure, and never write over what users cannot make again."""

import errno
import os
import re
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from keyconcept.errors import KeyconceptError

SCRATCH_PREFIX = ".keyconcept-scratch-"
_LOCK_SUFFIX = ".lock"
_TEXT: dict[str, Any] = {"mode": "w", "encoding": "utf-8", "errors": "backslashreplace", "newline": ""}
_HEAD_BYTES = 4096
_DATABASE, _LEDGER, _MODEL = "a collection or other database", "a ledger of edits to notes", "part of a model"
# How the files begin that hold users' decisions and training. A frequency file is output, and may be made again.
_PROTECTED = {
    _DATABASE: re.compile(rb"SQLite format 3\0|\x37\x7f\x06[\x82\x83]"),
    _LEDGER: re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"format":\s*"keyconcept-(?!frequencies)'),
    _MODEL: re.compile(rb'.{4}\0{4}\{"|\s*\{[^{]*"tokenizer_version":', re.DOTALL),
}
_CORRECTIONS = re.compile(rb"(?:\xef\xbb\xbf)?(?:[ \t\r]*(?:#.*|---\r?)?\n)* *- +term:")
_DATABASE_COMPANION = re.compile(r"(.+)-(?:wal|shm|journal)", re.IGNORECASE)


@contextmanager
def replaced_file(path: Path, *, binary: bool = False, keeps_corrections: bool = False) -> Iterator[IO[Any]]:
    """A stream that replaces `path` only if the block ends without an error. All output is written through it.

    `keeps_corrections` says that the output holds all of the corrections file that it replaces.
    """
    how: dict[str, Any] = {"mode": "wb"} if binary else _TEXT
    target = path.resolve()
    with named_failures(path):
        if path.exists() and not path.is_file():  # a device or a pipe
            with path.open(**how) as stream:
                yield stream
            return
        _check_unprotected(path)
        if not keeps_corrections and _CORRECTIONS.match(_head_of(path)):
            raise KeyconceptError(f"{path}: is a corrections file, which other output never replaces")
        _check_writable(target)
        clear_scratch_files(target.parent)
        with _scratch_file(target.parent, is_private=target.exists()) as scratch:
            with scratch.open(**how) as stream:
                yield stream
                _flush_to_disk(stream)
            if target.exists() and not _can_stand_in(scratch, target):
                shutil.copyfile(scratch, target)
            else:
                scratch.replace(target)


def write_private_file(path: Path, data: bytes) -> None:
    """Only its owner may read it. One that root makes belongs to the owner of its folder."""
    with named_failures(path), _scratch_file(path.parent, is_private=True) as scratch:
        _write(scratch, data)
        with suppress(PermissionError):
            _copy_owner(path if path.exists() else path.parent, scratch)
        scratch.replace(path)


def is_read_only(path: Path) -> bool:
    """The system lets root write anything, but a file without write permission is not meant to change."""
    return not (path.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH) and os.access(path, os.W_OK))


def clear_scratch_files(folder: Path) -> None:
    """Those that killed runs left. One that is still being written is locked, and stays."""
    from filelock import FileLock

    for scratch in {found.with_suffix("") for found in folder.glob(f"{SCRATCH_PREFIX}*")}:
        with suppress(OSError, NotImplementedError):
            with FileLock(scratch.with_suffix(_LOCK_SUFFIX), timeout=0):
                scratch.unlink(missing_ok=True)
            scratch.with_suffix(_LOCK_SUFFIX).unlink(missing_ok=True)


@contextmanager
def named_failures(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise KeyconceptError(f"{path}: cannot be written ({error.strerror})") from error


def _check_unprotected(path: Path) -> None:
    """Both a link and the file that it leads to count."""
    for file in (path.absolute(), path.resolve()):
        companion = _DATABASE_COMPANION.fullmatch(file.name)
        if companion and _kind_of(file.with_name(companion[1])) == _DATABASE:
            kind: str | None = f"part of {_DATABASE}"
        else:
            kind = "in a model's folder" if _kind_of(file.with_name("config.json")) == _MODEL else _kind_of(file)
        if kind:
            raise KeyconceptError(f"{path}: is {kind}, which output never replaces. Write somewhere else")


def _kind_of(file: Path) -> str | None:
    head = _head_of(file)
    return next((kind for kind, beginning in _PROTECTED.items() if beginning.match(head)), None)


def _head_of(file: Path) -> bytes:
    if not (file.is_file() and os.access(file, os.R_OK)):
        return b""
    with file.open("rb") as stream:
        return stream.read(_HEAD_BYTES)


def _check_writable(path: Path) -> None:
    if path.exists() and is_read_only(path):
        raise OSError(errno.EACCES, "it is read-only")


@contextmanager
def _scratch_file(folder: Path, *, is_private: bool) -> Iterator[Path]:
    """An empty file, locked while the block runs and removed afterwards unless it was renamed."""
    from filelock import FileLock  # slow to import, and most commands write nothing

    while True:
        scratch = folder / f"{SCRATCH_PREFIX}{os.urandom(8).hex()}"
        lock_file = scratch.with_suffix(_LOCK_SUFFIX)
        lock = FileLock(lock_file, timeout=1)
        try:
            scratch.touch(0o600 if is_private else 0o666, exist_ok=False)
            with suppress(OSError, NotImplementedError):  # not every file system has locks
                lock.acquire()
            # Another run may have cleared them away before the lock was taken.
            if scratch.exists() and (lock_file.exists() or not lock.is_locked):
                yield scratch
                return
        finally:
            scratch.unlink(missing_ok=True)
            lock.release()
            with suppress(OSError):
                lock_file.unlink()


def _write(path: Path, data: bytes) -> None:
    with path.open("wb") as stream:
        stream.write(data)
        _flush_to_disk(stream)


def _flush_to_disk(stream: IO[Any]) -> None:
    """Or a power cut could leave the new name on an empty file."""
    stream.flush()
    os.fsync(stream.fileno())


def _can_stand_in(scratch: Path, target: Path) -> bool:
    """Gives the scratch file the target's attributes, if it can have them all."""
    try:
        _copy_attributes(target, scratch)
    except OSError:
        return False
    return target.stat().st_nlink == 1


def _copy_attributes(source: Path, destination: Path) -> None:
    """The owner, the extended attributes (access lists are among them) and the permissions."""
    _copy_owner(source, destination)
    if sys.platform == "linux":
        wanted, present = _extended_attributes(source), _extended_attributes(destination)
        for name in present.keys() - wanted.keys():
            os.removexattr(destination, name)
        for name, value in wanted.items() - present.items():
            os.setxattr(destination, name, value)
    shutil.copymode(source, destination)


def _copy_owner(source: Path, destination: Path) -> None:
    wanted, present = source.stat(), destination.stat()
    if sys.platform != "win32" and (wanted.st_uid, wanted.st_gid) != (present.st_uid, present.st_gid):
        try:
            os.chown(destination, wanted.st_uid, wanted.st_gid)
        except PermissionError as error:
            raise PermissionError(error.errno, "a new file could not be given its owner") from error


def _extended_attributes(path: Path) -> dict[str, bytes]:
    try:
        return {name: os.getxattr(path, name) for name in os.listxattr(path)}
    except OSError as error:
        if error.errno != errno.ENOTSUP:
            raise
        return {}
