"""`keyconcept tag`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from keyconcept.cli.answers import Format, FormatOption, print_records, print_table, report_edits
from keyconcept.cli.console import (
    CorrectionsOption,
    DetectedLanguageOption,
    ExcludeOption,
    Failures,
    FolderArgument,
    RememberedModelOption,
    VocabularyOption,
    language_code,
)
from keyconcept.writers.quoting import printable

if TYPE_CHECKING:
    from keyconcept.tagging import TagChanges


def tag(
    folder: FolderArgument,
    write: Annotated[bool, typer.Option("--write", help="Add the tags to the notes.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take back every tag that was added.")] = False,
    top_n: Annotated[int, typer.Option(min=1, help="The most tags to add to a note, over all runs.")] = 5,
    existing_only: Annotated[bool, typer.Option("--existing-only", help="Give only tags that the folder has.")] = False,
    max_tags: Annotated[int | None, typer.Option(min=0, help="The most new tags in the whole folder.")] = None,
    db: Annotated[Path | None, typer.Option(metavar="FILE", help="Follow this collection's review decisions.")] = None,
    corrections: CorrectionsOption = None,
    model: RememberedModelOption = None,
    language: DetectedLanguageOption = None,
    vocabulary: VocabularyOption = None,
    exclude: ExcludeOption = None,
    output_format: FormatOption = Format.table,
) -> None:
    """Show the tags that each Markdown note would get in its front matter, or add them."""
    from keyconcept import suggest_tags, undo_tags

    failures = Failures()
    if undo:
        changes = undo_tags(folder, on_error=failures)
    else:
        changes = suggest_tags(
            folder,
            write=write,
            top_n=top_n,
            existing_only=existing_only,
            max_tags=max_tags,
            corrections=corrections,
            db=db,
            model=model,
            language=language_code(language),
            vocabulary=vocabulary,
            exclude=exclude,
            on_error=failures,
        )
    if output_format is Format.jsonl:
        print_records(
            {"id": each.id, "tags": each.removed if undo else each.tags}
            | ({"removed": each.removed} if each.removed else {})
            for each in changes
        )
    else:
        _print_changes(changes, with_reasons=not write)
        if changes and not (write or undo):
            _print_folder_tags(changes)
    added = sum(len(each.tags) for each in changes)
    report_edits(folder, changes, failures, "tags", added, write=write, undo=undo)
    failures.exit()


def _print_changes(changes: "TagChanges", *, with_reasons: bool) -> None:
    for change in changes:
        print(printable(f"{change.id}: {', '.join([*change.tags, *(f'-{tag}' for tag in change.removed)])}"))
        for each in change.reasons if with_reasons else ():
            print(printable(f"    {each.tag} ({each.probability:.2f}): {each.reason}"))


def _print_folder_tags(changes: "TagChanges") -> None:
    """Each tag with the notes that would then have it, and how many of those gain it."""
    gained = Counter(tag for change in changes for tag in change.tags)
    after = changes.tag_counts + gained - Counter(tag for change in changes for tag in change.removed)
    new = {each.tag for change in changes for each in change.reasons if each.is_new} - changes.tag_counts.keys()
    counts = sorted(after.items(), key=lambda pair: (-pair[1], pair[0]))
    rows = [(f"{n:,}", f"+{gained[tag]:,}" * (tag in gained), tag, "new" * (tag in new)) for tag, n in counts]
    print()
    print_table(("notes", "added", "tag", ""), rows, ">><<")
