"""Only one run at a time may change a folder of notes."""

import hashlib
import os
import tempfile
from pathlib import Path

from filelock import BaseFileLock, FileLock


def locked(folder: Path) -> BaseFileLock:
    """The lock's file lies where no sync or version control sees it. The system frees the lock of a killed run."""
    # Users cannot open each other's files, so each has their own.
    owner_and_folder = os.fsencode(f"{os.path.expanduser('~')}\0{folder.resolve()}")  # noqa: PTH111  (never raises)
    name = hashlib.sha256(owner_and_folder).hexdigest()[:32]
    return FileLock(Path(tempfile.gettempdir(), f"keyconcept-{name}.lock"), mode=0o600)
