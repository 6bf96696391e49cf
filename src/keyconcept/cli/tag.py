"""`keyconcept tag`."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from keyconcept.cli.answers import Format, FormatOption, print_records, print_table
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
from keyconcept.readers import front_matter
from keyconcept.writers.quoting import printable

if TYPE_CHECKING:
    from keyconcept.corpus.tags.choosing import Suggestion
    from keyconcept.notes.tagging import Change
    from keyconcept.notes.vault import Note


def tag(
    folder: FolderArgument,
    write: Annotated[bool, typer.Option("--write", help="Add the tags to the notes.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take back every tag that was added.")] = False,
    top_n: Annotated[int, typer.Option(min=1, help="The most tags to add to a note, over all runs.")] = 5,
    existing_only: Annotated[bool, typer.Option("--existing-only", help="Give only tags that the folder has.")] = False,
    max_tags: Annotated[int | None, typer.Option(min=0, help="The most new tags in the whole folder.")] = None,
    db: Annotated[Path | None, typer.Option(metavar="FILE", help="Follow this collection's review decisions.")] = None,
    model: ModelOption = "fast",
    language: DetectedLanguageOption = None,
    vocabulary: VocabularyOption = None,
    exclude: ExcludeOption = None,
    output_format: FormatOption = Format.table,
) -> None:
    """Show the tags that each Markdown note would get in its front matter, or add them."""
    from keyconcept.corpus.tags.choosing import TagOptions
    from keyconcept.notes import tagging
    from keyconcept.notes.locking import locked
    from keyconcept.notes.suggesting import suggestions
    from keyconcept.notes.vault import Vault

    failures, suggested = Failures(), []
    with locked(folder), front_matter.remembering():
        vault = Vault(folder, failures)
        if undo:
            changes = tagging.take_back(vault, failures)
        else:
            extractor = extractor_for(model, vocabulary, exclude, language)
            suggested = suggestions(vault.notes, extractor, TagOptions(top_n, existing_only, max_tags), db, failures)
            wanted = [(note, [each.tag for each in its], list[str]()) for note, its in suggested]
            changes = tagging.plan(vault, wanted, failures)
            if write:
                changes = tagging.add_tags(vault, changes, failures)
    # Only now: a reader that stops early, as `head` does, must not stop the writing.
    why = {note.name: its for note, its in suggested}
    if output_format is Format.jsonl:
        print_records({"id": change.note.name, "tags": change.added or change.removed} for change in changes)
    else:
        _print_changes(changes, {} if write else why)
        if changes and not (write or undo):
            _print_folder_tags(vault.notes, changes, why)
    if vault.passed_over:
        say(f"{folder}: {vault.passed_over}")
        if not vault.notes:
            failures(f"{folder}: holds no Markdown note")
    verb = "Took back" if undo else "Added" if write else "With --write, would add"
    tags = sum(len(change.added or change.removed) for change in changes)
    say(f"{verb} {tags:,} tags, in {len(changes):,} of {len(vault.notes):,} notes.")
    failures.exit()


def _print_changes(changes: "list[Change]", why: "Mapping[str, list[Suggestion]]") -> None:
    for change in changes:
        print(printable(f"{change.note.name}: {', '.join(change.added or change.removed)}"))
        for each in why.get(change.note.name, ()):
            print(printable(f"    {each.tag} ({each.probability:.2f}): {each.reason}"))


def _print_folder_tags(notes: "list[Note]", changes: "list[Change]", why: "Mapping[str, list[Suggestion]]") -> None:
    """Each tag with the notes that would then have it, and how many of those gain it."""
    present = Counter(tag for note in notes for tag in dict.fromkeys(note.tags))
    gained = Counter(tag for change in changes for tag in change.added)
    new = {each.tag for its in why.values() for each in its if each.is_new} - present.keys()
    counts = sorted((present + gained).items(), key=lambda pair: (-pair[1], pair[0]))
    rows = [(f"{n:,}", f"+{gained[tag]:,}" * (tag in gained), tag, "new" * (tag in new)) for tag, n in counts]
    print()
    print_table(("notes", "added", "tag", ""), rows, ">><<")
