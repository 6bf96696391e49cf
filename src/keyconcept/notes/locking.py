"""Only one run at a time may change a folder of notes."""

import hashlib
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system holds the lock on the folder itself, so a killed run leaves nothing behind."""
    with ExitStack() as stack:
        if not _lock_folder(folder, stack):
            from filelock import FileLock

            # Windows and network drives cannot lock a folder. The file lies where no sync or version control sees it.
            name = hashlib.sha256(os.fsencode(folder.resolve()) + os.fsencode(Path.home())).hexdigest()[:32]
            stack.enter_context(FileLock(Path(tempfile.gettempdir(), f"keyconcept-{name}.lock")))
        yield


def _lock_folder(folder: Path, stack: ExitStack) -> bool:
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError):
            descriptor = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            return True
    return False
