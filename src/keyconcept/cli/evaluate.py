"""`keyconcept evaluate`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from keyconcept.cli.console import ModelOption
from keyconcept.errors import InputError
from keyconcept.evaluation import report
from keyconcept.evaluation.metrics import gold_stems
from keyconcept.models import catalog
from keyconcept.progress import track
from keyconcept.readers.examples import read_examples
from keyconcept.writers.table import aligned


class Format(StrEnum):
    table = "table"
    json = "json"


def evaluate(
    gold: Annotated[Path, typer.Argument(help="Documents with gold phrases or spans.")],
    model: ModelOption = "fast",
    k: Annotated[int, typer.Option("-k", min=1, help="Tags scored for each document.")] = 10,
    unseen: Annotated[
        Path | None, typer.Option(metavar="TRAIN", help="Also score the concepts that this corpus does not label.")
    ] = None,
    output_format: Annotated[Format, typer.Option("--format", case_sensitive=False)] = Format.table,
) -> None:
    """Score a model against labelled documents: precision, recall and F1, in percent."""
    seen = {stem for example in read_examples(unseen) for stem in gold_stems(example)} if unseen else None
    totals = report.evaluate(catalog.load(model), track(read_examples(gold), "Documents"), k=k, seen=seen)
    if not totals:
        raise InputError(f"{gold}: holds no documents")
    names = ("precision", "recall", "f1")
    figures = {measure: [100.0 * getattr(counts, name) for name in names] for measure, counts in totals.items()}
    if output_format is Format.json:
        print(json.dumps({measure: dict(zip(names, row, strict=True)) for measure, row in figures.items()}))
    else:
        rows = [(measure, *(f"{value:.1f}" for value in row)) for measure, row in figures.items()]
        print(aligned([("measure", "precision", "recall", "F1"), *rows], "<>>>"), end="")
