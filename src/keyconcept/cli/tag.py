"""`keyconcept tag`."""

from pathlib import Path
from typing import Annotated

import typer

from keyconcept.cli.answers import Format, FormatOption, print_records
from keyconcept.cli.console import (
    DetectedLanguageOption,
    ExcludeOption,
    Failures,
    FolderArgument,
    ModelOption,
    VocabularyOption,
    extractor_for,
    say,
)
from keyconcept.writers.quoting import printable


def tag(
    folder: FolderArgument,
    write: Annotated[bool, typer.Option("--write", help="Add the tags to the notes.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take back every tag that was added.")] = False,
    top_n: Annotated[int, typer.Option(min=1, help="The most tags to add to a note, over all runs.")] = 5,
    db: Annotated[Path | None, typer.Option(metavar="FILE", help="Follow this collection's review decisions.")] = None,
    model: ModelOption = "fast",
    language: DetectedLanguageOption = None,
    vocabulary: VocabularyOption = None,
    exclude: ExcludeOption = None,
    output_format: FormatOption = Format.table,
) -> None:
    """Show the tags that each Markdown note would get in its front matter, or add them."""
    from keyconcept.notes import tagging
    from keyconcept.notes.locking import locked
    from keyconcept.notes.suggesting import suggestions
    from keyconcept.notes.vault import Vault

    failures = Failures()
    with locked(folder):
        vault = Vault(folder, failures)
        if undo:
            changes = tagging.take_back(vault, failures)
        else:
            extractor = extractor_for(model, vocabulary, exclude, language)
            suggested = suggestions(vault.notes, extractor, top_n, db)
            changes = tagging.plan(vault, suggested, failures)
            if write:
                changes = tagging.add_tags(vault, changes, failures)
    # Only now: a reader that stops early, as `head` does, must not stop the writing.
    for change in changes:
        if output_format is Format.jsonl:
            print_records([{"id": change.note.name, "tags": change.tags}])
        else:
            print(printable(f"{change.note.name}: {', '.join(change.tags)}"))
    if vault.passed_over:
        say(f"{folder}: {vault.passed_over}")
        if not vault.notes:
            failures(f"{folder}: holds no Markdown note")
    verb = "Took back" if undo else "Added" if write else "With --write, would add"
    tags = sum(len(change.tags) for change in changes)
    say(f"{verb} {tags:,} tags, in {len(changes):,} of {len(vault.notes):,} notes.")
    failures.exit()
