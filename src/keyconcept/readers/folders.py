"""Find the files in and below a folder, and count those that are passed over."""

import os
import stat
from collections import Counter
from collections.abc import Container, Iterator
from pathlib import Path

from keyconcept.errors import InputError
from keyconcept.readers.files import format_suffix

_KINDS_NAMED = 8


class PassedOver:
    """The files of a folder that were not read, by kind. False if there are none, and as a string the message."""

    def __init__(self) -> None:
        self.kinds: Counter[str] = Counter()

    def add(self, kind: str) -> None:
        self.kinds[kind] += 1

    def __len__(self) -> int:
        return self.kinds.total()

    def __str__(self) -> str:
        commonest = self.kinds.most_common(_KINDS_NAMED)
        counts = [f"{count:,} {kind}" for kind, count in commonest]
        if others := len(self) - sum(count for _, count in commonest):
            counts.append(f"{others:,} of other kinds")
        return f"passed over {len(self):,} {'file' if len(self) == 1 else 'files'} ({', '.join(counts)})"


def walk(folder: str, suffixes: Container[str], passed_over: PassedOver) -> Iterator[str | InputError]:
    """In order of name. Hidden files and the lock files of Office are neither yielded nor counted."""
    unreadable: list[OSError] = []
    for parent, folders, files in os.walk(folder, onerror=unreadable.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        prefix = str(Path(parent, "x"))[:-1]
        for name in sorted(files):
            if name.startswith((".", "~$")):
                continue
            if (suffix := format_suffix(name)) not in suffixes:
                passed_over.add(suffix or "without a suffix")
            elif _is_special(prefix + name):
                passed_over.add("pipe or device")
            else:
                yield prefix + name
    for error in unreadable:
        yield InputError(f"{error.filename}: cannot be read ({error.strerror})")


def _is_special(path: str) -> bool:
    """Opening a named pipe waits for a writer. A broken link is not special: reading it names the fault."""
    try:
        return not stat.S_ISREG(os.stat(path).st_mode)  # noqa: PTH116  (a Path for each file is slow)
    except OSError:
        return False
