"""`keyconcept link`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from keyconcept.cli.answers import Format, FormatOption, print_records, print_table, report_edits
from keyconcept.cli.console import (
    CorrectionsOption,
    DetectedLanguageOption,
    Failures,
    FolderArgument,
    language_code,
)
from keyconcept.writers.quoting import printable

if TYPE_CHECKING:
    from keyconcept.linking import LinkChanges

_MISSING_SHOWN = 20


def link(
    folder: FolderArgument,
    write: Annotated[bool, typer.Option("--write", help="Add the links to the notes.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take back every link that was added.")] = False,
    db: Annotated[Path | None, typer.Option(metavar="FILE", help="Follow this collection's review decisions.")] = None,
    corrections: CorrectionsOption = None,
    language: DetectedLanguageOption = None,
    output_format: FormatOption = Format.table,
) -> None:
    """Show the links from phrases to the notes that explain them, or add them. Also name the notes worth writing."""
    from keyconcept import suggest_links, undo_links

    failures, code = Failures(), language_code(language)
    if undo:
        changes = undo_links(folder, on_error=failures)
    else:
        changes = suggest_links(folder, write=write, corrections=corrections, db=db, language=code, on_error=failures)
    if output_format is Format.jsonl:
        print_records(changes)
    else:
        _print_changes(changes)
        if not (write or undo) and (missing := changes.missing_notes()[:_MISSING_SHOWN]):
            print()
            print_table(
                ("notes", "discuss what no note explains"), [(f"{len(it.notes):,}", it.text) for it in missing], "><"
            )
    added = sum(len(each.links) for each in changes)
    report_edits(folder, changes, failures, "links", added, write=write, undo=undo)
    failures.exit()


def _print_changes(changes: "LinkChanges") -> None:
    for change in changes:
        print(printable(change.id))
        for each in change.links:
            print(printable(f"    {each.text} -> {each.target} ({each.score:.2f}): {each.reason}"))
        for words in change.removed:
            print(printable(f"    -{words}"))
