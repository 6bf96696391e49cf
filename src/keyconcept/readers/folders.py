"""Find the files in and below a folder, and count those that are passed over."""

import os
import stat
import warnings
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
    """In order of name. Hidden files and the lock files of Office are neither yielded nor counted.

    A link must not bring a file from elsewhere into a report or a collection, so none is followed out of the folder.
    """
    root = Path(os.path.realpath(folder))
    unreadable: list[OSError] = []
    for parent, folders, files in os.walk(folder, onerror=unreadable.append):
        prefix = str(Path(parent, "x"))[:-1]
        folders[:] = [name for name in sorted(folders) if not name.startswith(".") and _is_inside(prefix + name, root)]
        for name in sorted(files):
            if name.startswith((".", "~$")):
                continue
            if (suffix := format_suffix(name)) not in suffixes:
                passed_over.add(suffix or "without a suffix")
            elif _is_plain_file(path := prefix + name):
                yield path
            elif _is_inside(path, root):
                # Opening a named pipe waits for a writer. Reading a broken link names the fault.
                if os.path.isfile(path) or not os.path.exists(path):  # noqa: PTH110, PTH113  (these never raise)
                    yield path
                else:
                    passed_over.add("pipe or device")
    for error in unreadable:
        yield InputError(f"{error.filename}: cannot be read ({error.strerror})")


def _is_plain_file(path: str) -> bool:
    """No link, pipe or device. True if in doubt, so that reading names the fault."""
    try:
        return stat.S_ISREG(os.lstat(path).st_mode)
    except OSError:
        return True


def _is_inside(path: str, root: Path) -> bool:
    if not (is_inside := Path(os.path.realpath(path)).is_relative_to(root)):
        kind = "folder" if os.path.isdir(path) else "file"  # noqa: PTH112
        warnings.warn(f"{path}: links to a {kind} outside the folder, and is left out", stacklevel=1)
    return is_inside
