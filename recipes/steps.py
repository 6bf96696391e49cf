"""Keep each finished step of a long build on disk, so that a run which was stopped goes on where it was."""

import argparse
import pickle
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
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


def recipe_parser(name: str, description: str | None) -> argparse.ArgumentParser:
    """With the arguments of a recipe that fits one bundled folder in steps."""
    parser = argparse.ArgumentParser(prog=f"python -m recipes.{name}", description=description)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the folder to write")
    parser.add_argument("--work", type=Path, help="keeps each finished step, so that a stopped run can go on")
    return parser


@contextmanager
def steps_in(work: Path | None) -> Iterator[Steps]:
    """Without a folder, the steps are kept for this run alone."""
    with tempfile.TemporaryDirectory() as scratch:
        yield Steps(work or Path(scratch))
