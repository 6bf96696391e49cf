"""Write a file so that an earlier one survives any failure."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from keyconcept.errors import KeyconceptError


@contextmanager
def replaced_file(path: Path) -> Iterator[TextIO]:
    """A stream that replaces `path` only if the block ends without an error."""
    is_device = path.exists() and not path.is_file()
    target = path.resolve()
    scratch = path if is_device else target.with_name(f".{target.name}.{os.getpid()}")
    try:
        with scratch.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream:
            yield stream
        if not is_device:
            scratch.replace(target)
    except OSError as error:
        raise KeyconceptError(f"{path}: cannot be written ({error.strerror})") from error
    finally:
        if not is_device and scratch.exists():
            scratch.unlink()
