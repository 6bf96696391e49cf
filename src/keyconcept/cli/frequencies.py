"""`keyconcept frequencies`."""

from pathlib import Path
from typing import Annotated

import typer

from keyconcept.cli.console import ModelOption, say
from keyconcept.cli.inputs import Inputs, InputsArgument, refuse_overwriting
from keyconcept.extractor import Extractor
from keyconcept.progress import track


def frequencies(
    inputs: InputsArgument,
    output: Annotated[Path, typer.Option("-o", "--output", help="The file to write.")],
    model: ModelOption = "cnn",
) -> None:
    """Count in how many of your documents each concept occurs, for `extract --frequencies`."""
    refuse_overwriting(output, inputs)
    documents = Inputs(inputs)
    Extractor(model).save_frequencies(track(documents, "Documents"), output)
    say(f"Counted {documents.successes:,} documents.")
    raise typer.Exit(1 if documents.failures else 0)
