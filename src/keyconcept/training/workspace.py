"""A folder beside the model being trained, which lets an interrupted run go on where it stopped."""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from keyconcept.errors import ModelError

_RUN = "keyconcept-run.json"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path that becomes `path` once it is whole."""
    scratch = path.with_name(f"partial-{path.name}")
    _remove(scratch)
    yield scratch
    scratch.replace(path)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


def file_stamps(paths: Iterable[Path]) -> list[str]:
    """Changes when any of the files, or any file below the folders, does."""
    files = (
        file for path in paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path]) if file.is_file()
    )
    return [f"{file.resolve()} {file.stat().st_size} {file.stat().st_mtime_ns}" for file in files if not _is_ours(file)]


def _is_ours(file: Path) -> bool:
    return any((parent / _RUN).exists() for parent in file.parents[:2])


class Workspace:
    def __init__(self, model: Path, run: object) -> None:
        """`run` describes the inputs and settings. What another run left behind is thrown away."""
        model = model.resolve()
        self.path = model.with_name(f".{model.name}.training")
        marker, description = self.path / _RUN, json.dumps(run, default=str)
        if self.path.exists() and not marker.exists() and any(self.path.iterdir()):
            raise ModelError(f"{self.path}: is needed for training, but holds other files. Move them away")
        self.resumed = marker.exists() and marker.read_text("utf-8") == description
        if not self.resumed:
            self.remove()
            self.path.mkdir(parents=True)
            marker.write_text(description, "utf-8")

    def remove(self) -> None:
        _remove(self.path)
