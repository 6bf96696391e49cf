"""A command's INPUT arguments as documents."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from keyconcept import readers
from keyconcept.cli.console import say
from keyconcept.errors import InputError
from keyconcept.readers.folders import PassedOver
from keyconcept.readers.parsed import ReadOptions
from keyconcept.records import Document

InputsArgument = Annotated[
    list[str], typer.Argument(metavar="INPUT...", help="Files, folders, or - for standard input.")
]
ColumnOption = Annotated[str | None, typer.Option(metavar="NAME", help="Of a table. By default guessed.")]
MaxFileBytesOption = Annotated[int, typer.Option(min=1, help="Limit on one document's file or line.")]
MaxCharsOption = Annotated[int, typer.Option(min=1, help="Limit on one document's characters.")]


class Inputs:
    """Names each input that cannot be read, and goes on with the rest."""

    def __init__(self, sources: list[str], options: ReadOptions | None = None) -> None:
        self._sources, self._options = sources, options or ReadOptions()
        self.successes = self.failures = 0

    def __iter__(self) -> Iterator[Document]:
        for source in self._sources:
            passed_over = PassedOver()
            for entry in readers.entries(source, self._options, passed_over):
                if isinstance(entry, InputError):
                    self.failures += 1
                    say(f"error: {entry}")
                else:
                    self.successes += 1
                    if entry.where == "-" and entry.document.text.startswith('{"'):
                        say("warning: standard input looks like JSON Lines. To read it so: --stdin-format jsonl")
                    yield entry.document
            if passed_over:
                say(f"{source}: {passed_over}")


def refuse_overwriting(output: Path | None, sources: Iterable[str | Path | None]) -> None:
    if output and any(source and readers.would_read(source, output) for source in sources):
        raise typer.BadParameter(f"{output} would be read as an input. Write somewhere else")
