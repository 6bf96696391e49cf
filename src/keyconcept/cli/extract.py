"""`keyconcept extract`."""

import sys
from contextlib import nullcontext
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from keyconcept import readers, writers
from keyconcept.catalog.rankers import RankerName
from keyconcept.cli.console import ModelOption
from keyconcept.cli.inputs import Inputs, InputsArgument, refuse_overwriting
from keyconcept.extractor import Extractor
from keyconcept.limits import MAX_CHARS, MAX_FILE_BYTES
from keyconcept.output import replaced_file
from keyconcept.progress import track
from keyconcept.readers.terms import read_terms

Format = StrEnum("Format", list(writers.FORMATS))  # type: ignore[misc]
StdinFormat = StrEnum("StdinFormat", list(readers.STDIN_FORMATS))  # type: ignore[misc]


def extract(
    inputs: InputsArgument,
    model: ModelOption = "fast",
    top_n: Annotated[int | None, typer.Option(min=1, help="Concepts for each document.  [default: 10]")] = None,
    every: Annotated[bool, typer.Option("--all", help="Every accepted concept, with no mentions overlapping.")] = False,
    output_format: Annotated[
        Format | None, typer.Option("--format", case_sensitive=False, help="By default as -o implies, or a table.")
    ] = None,
    output: Annotated[Path | None, typer.Option("-o", "--output", help="Write to this file.")] = None,
    with_text: Annotated[bool, typer.Option("--with-text", help="Add the text that offsets count (jsonl).")] = False,
    exclude: Annotated[Path | None, typer.Option(help="Phrases to leave out, one a line.")] = None,
    ranker: Annotated[
        RankerName | None, typer.Option(case_sensitive=False, help="In place of the model's own.")
    ] = None,
    frequencies: Annotated[Path | None, typer.Option(help="Rank by TF-IDF with your collection's counts.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Add clues and attentions (gacen, jsonl).")] = False,
    stdin_format: Annotated[StdinFormat | None, typer.Option(help="How to read -.  [default: text]")] = None,
    max_file_bytes: Annotated[int, typer.Option(min=1, help="Limit on one document's file or line.")] = MAX_FILE_BYTES,
    max_chars: Annotated[int, typer.Option(min=1, help="Limit on one document's characters.")] = MAX_CHARS,
) -> None:
    """Print the concepts of documents, best first."""
    format_name = output_format or _implied_format(output)
    if every and top_n:
        raise typer.BadParameter("give --top-n or --all, not both")
    if with_text and format_name != "jsonl":
        raise typer.BadParameter("--with-text needs --format jsonl")
    if explain and format_name not in ("jsonl", "heatmap"):
        raise typer.BadParameter("--explain needs --format jsonl or --format heatmap")
    if stdin_format and "-" not in inputs:
        raise typer.BadParameter("--stdin-format needs - among the inputs")
    if frequencies and ranker not in (None, "tfidf"):
        raise typer.BadParameter("--frequencies goes with --ranker tfidf")
    refuse_overwriting(output, [*inputs, exclude, frequencies, *Path(model).glob("*.*")])

    extractor = Extractor(
        model,
        top_n=None if every else top_n or 10,
        exclude=read_terms(exclude) if exclude else (),
        ranker=ranker,
        frequencies=frequencies,
        explain=explain or format_name == "heatmap",
        max_chars=max_chars,
    )
    documents = Inputs(inputs, stdin_format=stdin_format or "text", max_file_bytes=max_file_bytes, max_chars=max_chars)
    results = extractor.extract_many(documents)
    if output or not sys.stdout.isatty():  # on a terminal the results show the progress themselves
        results = track(results, "Documents")
    with replaced_file(output) if output else nullcontext(sys.stdout) as stream:
        writers.write(format_name, results, stream, **({"with_text": True} if with_text else {}))
        if documents.failures and not documents.successes:
            raise typer.Exit(1)  # and so keep the output of an earlier run
    raise typer.Exit(1 if documents.failures else 0)


def _implied_format(output: Path | None) -> str:
    suffix = output.suffix.lower() if output else ""
    if suffix in (".gz", ".bz2"):
        raise typer.BadParameter(f"{output}: output is not compressed. Pipe it through gzip instead")
    if suffix in (".html", ".htm"):
        raise typer.BadParameter(f"{output}: for a page of explanations, add --format heatmap")
    return next((name for name, suffixes in writers.FORMATS.items() if suffix in suffixes), "table")
