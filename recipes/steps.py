"""Keep each finished step of a long build on disk, so that a run which was stopped goes on where it was."""

import pickle
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

Product = TypeVar("Product")


@dataclass(frozen=True)
class Steps:
    folder: Path

    def __call__(self, name: str, make: Callable[[], Product]) -> Product:
        file = self.folder / f"{name}.pickle"
        if not file.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            began = time.monotonic()
            file.with_suffix(".partial").write_bytes(pickle.dumps(make()))
            file.with_suffix(".partial").replace(file)
            print(f"{name}: {time.monotonic() - began:.0f} s", file=sys.stderr)
        return pickle.loads(file.read_bytes())
