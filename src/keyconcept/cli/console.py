"""The messages and options that the commands share."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import regex
import typer

from keyconcept.catalog import KINDS
from keyconcept.text.tokens import base_language
from keyconcept.writers.table import printable

ModelOption = Annotated[
    str, typer.Option(metavar="NAME|DIR", help="A bundled model (fast, cnn, gacen), or a model folder.")
]
ModelOutputOption = Annotated[Path, typer.Option("-o", "--output", metavar="DIR", help="The model folder to write.")]
LanguageOption = Annotated[str | None, typer.Option(metavar="CODE", help="By default as the corpus says, or en.")]
VectorsOption = Annotated[
    str | None,
    typer.Option(metavar="FILE|bundled|train", help="By default bundled for English, and trained otherwise."),
]
SeedOption = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="The same seed gives the same model.")]


def language_code(option: str | None) -> str | None:
    if option and not regex.fullmatch("[a-z]{2,3}", base_language(option)):
        raise typer.BadParameter(f"--language takes a code such as en or it, not {option!r}")
    return base_language(option) if option else None


def say_saved(model: Path) -> None:
    # A bare name such as `fast` would mean the bundled model.
    folder = f"./{model}" if str(model) in KINDS else str(model)
    say(f"Saved. Use it with: keyconcept extract --model {shlex.quote(folder)} INPUT")


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)
