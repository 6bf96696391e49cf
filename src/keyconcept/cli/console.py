"""What the commands share: messages, options and the output file."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, TextIO

import typer

from keyconcept.errors import KeyconceptError
from keyconcept.writers.table import printable

ModelOption = Annotated[str, typer.Option(metavar="NAME|DIR", help="A bundled model, or a model folder.")]


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


@contextmanager
def output_stream(path: Path | None) -> Iterator[TextIO]:
    """Standard output, or a file that replaces `path` only if the block ends without an error."""
    if path is None:
        yield sys.stdout
        return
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
