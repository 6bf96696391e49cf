"""The options and the output that the commands on a collection share."""

import sys
from collections.abc import Iterable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from keyconcept.cli.console import say
from keyconcept.writers.jsonl import json_line, plain_data
from keyconcept.writers.table import aligned


class Format(StrEnum):
    table = "table"
    jsonl = "jsonl"


DbOption = Annotated[Path, typer.Option(metavar="FILE", help="A collection from `keyconcept index`.")]
FormatOption = Annotated[Format, typer.Option("--format", case_sensitive=False)]
LimitOption = Annotated[int, typer.Option(min=1, max=10**9, help="The most to show.")]


def print_records(records: Iterable[Any]) -> None:
    sys.stdout.writelines(json_line(plain_data(record)) for record in records)


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]], sides: str) -> None:
    if rows:
        print(aligned([header, *rows], sides), end="")
    else:
        say("Nothing found.")


def summary_of_edits(kind: str, added: int, removed: int, *, write: bool, undo: bool, changed: int, notes: int) -> str:
    done = f"{'Added' if write else 'With --write, would add'} {_counted(added, kind)}"
    if undo:
        done = f"Took back {_counted(removed, kind)}"
    elif removed:
        done += f" and {'took' if write else 'take'} back {removed:,}"
    return f"{done}, in {changed:,} of {notes:,} notes."


def _counted(count: int, plural: str) -> str:
    return f"{count:,} {plural.removesuffix('s') if count == 1 else plural}"
