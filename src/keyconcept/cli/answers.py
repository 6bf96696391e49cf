"""The options and the output that the commands on a collection share."""

import sys
from collections.abc import Iterable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from keyconcept.cli.console import Failures, say
from keyconcept.writers.jsonl import json_line, plain_data
from keyconcept.writers.table import aligned

if TYPE_CHECKING:
    from keyconcept.linking import LinkChanges
    from keyconcept.tagging import TagChanges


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


def report_edits(
    folder: Path,
    changes: "TagChanges | LinkChanges",
    failures: Failures,
    kind: str,
    added: int,
    *,
    write: bool,
    undo: bool,
) -> None:
    """Says which files were passed over, and how many tags or links were added and taken back."""
    if changes.passed_over:
        say(f"{folder}: {changes.passed_over}")
        if not changes.notes:
            failures(f"{folder}: holds no Markdown note")
    removed = sum(len(each.removed) for each in changes)
    done = f"{'Added' if write else 'With --write, would add'} {_counted(added, kind)}"
    if undo:
        done = f"Took back {_counted(removed, kind)}"
    elif removed:
        done += f" and {'took' if write else 'take'} back {removed:,}"
    say(f"{done}, in {len(changes):,} of {changes.notes:,} notes.")


def _counted(count: int, plural: str) -> str:
    return f"{count:,} {plural.removesuffix('s') if count == 1 else plural}"
