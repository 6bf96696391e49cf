"""The messages and options that the commands share."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from keyconcept.catalog import KINDS
from keyconcept.writers.table import printable

ModelOption = Annotated[str, typer.Option(metavar="NAME|DIR", help="A bundled model (fast, cnn), or a model folder.")]
ModelOutputOption = Annotated[Path, typer.Option("-o", "--output", metavar="DIR", help="The model folder to write.")]
SeedOption = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="The same seed gives the same model.")]


def say_saved(model: Path) -> None:
    # A bare `fast` or `cnn` would mean the bundled model.
    folder = f"./{model}" if str(model) in KINDS else str(model)
    say(f"Saved. Use it with: keyconcept extract --model {shlex.quote(folder)} INPUT")


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)
