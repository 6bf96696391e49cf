"""The messages and options that the commands share."""

import shlex
import sys
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from keyconcept.models.catalog import KINDS
from keyconcept.text.codes import checked_language
from keyconcept.writers.quoting import printable

ModelOption = Annotated[
    str, typer.Option(metavar="NAME|DIR", help="A bundled model (fast, accurate, cnn, gacen), or a model folder.")
]
RememberedModelOption = Annotated[
    str | None, typer.Option(metavar="NAME|DIR", help="As for extract. By default the collection's, or fast.")
]
ModelOutputOption = Annotated[Path, typer.Option("-o", "--output", metavar="DIR", help="The model folder to write.")]
LanguageOption = Annotated[str | None, typer.Option(metavar="CODE", help="By default as the corpus says, or en.")]
DetectedLanguageOption = Annotated[str | None, typer.Option(metavar="CODE", help="By default detected for each.")]
ExcludeOption = Annotated[Path | None, typer.Option(help="Phrases to leave out, one a line.")]
VocabularyOption = Annotated[Path | None, typer.Option(help="Terms to prefer: a list, a CSV or SKOS.")]
CorrectionsOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="YAML: terms to add, reject, relabel, merge, nest or define.")
]
JobsOption = Annotated[int, typer.Option(min=1, help="Processes to extract with.")]
FolderArgument = Annotated[Path, typer.Argument(exists=True, file_okay=False, metavar="FOLDER")]
VectorsOption = Annotated[
    str | None,
    typer.Option(metavar="FILE|bundled|train", help="By default bundled for English, and trained otherwise."),
]
SeedOption = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="The same seed gives the same model.")]


def language_code(option: str | None) -> str | None:
    try:
        return checked_language(option) if option else None
    except ValueError as error:
        raise typer.BadParameter(f"--language takes a code such as en or it, not {option!r}") from error


class Failures:
    """Names each error as it comes, and remembers that there were any."""

    def __init__(self) -> None:
        self.count = 0

    def __call__(self, error: Exception | str) -> None:
        self.count += 1
        say(f"error: {error}")

    def exit(self) -> NoReturn:
        raise typer.Exit(1 if self.count else 0)


def say_saved(model: Path) -> None:
    # A bare name such as `fast` would mean the bundled model.
    folder = f"./{model}" if str(model) in KINDS else str(model)
    say(f"Saved. Use it with: keyconcept extract --model {shlex.quote(folder)} INPUT")


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)
