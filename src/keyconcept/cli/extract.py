"""`keyconcept extract`."""

import sys
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from keyconcept import readers, writers
from keyconcept.cli.console import ModelOption, output_stream, say
from keyconcept.errors import InputError
from keyconcept.extractor import Extractor
from keyconcept.limits import MAX_CHARS, MAX_FILE_BYTES
from keyconcept.progress import track
from keyconcept.readers.terms import read_terms
from keyconcept.records import Document

Format = StrEnum("Format", list(writers.FORMATS))  # type: ignore[misc]
StdinFormat = StrEnum("StdinFormat", list(readers.STDIN_FORMATS))  # type: ignore[misc]


def extract(
    inputs: Annotated[list[str], typer.Argument(metavar="INPUT...", help="Files, folders, or - for standard input.")],
    model: ModelOption = "fast",
    top_n: Annotated[int | None, typer.Option(min=1, help="Concepts for each document.  [default: 10]")] = None,
    every: Annotated[bool, typer.Option("--all", help="Every accepted concept, with no mentions overlapping.")] = False,
    output_format: Annotated[
        Format | None, typer.Option("--format", case_sensitive=False, help="By default as -o implies, or a table.")
    ] = None,
    output: Annotated[Path | None, typer.Option("-o", "--output", help="Write to this file.")] = None,
    with_text: Annotated[bool, typer.Option("--with-text", help="Add the text that offsets count (jsonl).")] = False,
    exclude: Annotated[Path | None, typer.Option(help="Phrases to leave out, one a line.")] = None,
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
    if stdin_format and "-" not in inputs:
        raise typer.BadParameter("--stdin-format needs - among the inputs")
    if output and any(readers.would_read(source, output) for source in [*inputs, *filter(None, [exclude])]):
        raise typer.BadParameter(f"{output} is also an input. Write somewhere else")

    excluded = read_terms(exclude) if exclude else ()
    extractor = Extractor(model, top_n=None if every else top_n or 10, exclude=excluded, max_chars=max_chars)
    failures = successes = 0

    def documents() -> Iterator[Document]:
        nonlocal failures, successes
        for source in inputs:
            for entry in readers.entries(
                source, stdin_format=stdin_format or "text", max_file_bytes=max_file_bytes, max_chars=max_chars
            ):
                if isinstance(entry, InputError):
                    failures += 1
                    say(f"error: {entry}")
                else:
                    successes += 1
                    yield entry.document

    results = extractor.extract_many(documents())
    with output_stream(output) as stream:
        if output or not sys.stdout.isatty():  # on a terminal the results show the progress themselves
            results = track(results, "Documents")
        writers.write(format_name, results, stream, **({"with_text": True} if with_text else {}))
        if failures and not successes:
            raise typer.Exit(1)  # and so keep the output of an earlier run
    raise typer.Exit(1 if failures else 0)


def _implied_format(output: Path | None) -> str:
    suffix = output.suffix.lower() if output else ""
    if suffix in (".gz", ".bz2"):
        raise typer.BadParameter(f"{output}: output is not compressed. Pipe it through gzip instead")
    return next((name for name, suffixes in writers.FORMATS.items() if suffix in suffixes), "table")
