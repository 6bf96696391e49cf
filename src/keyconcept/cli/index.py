"""`keyconcept index`."""

from pathlib import Path
from typing import Annotated

import typer

from keyconcept.cli.console import (
    CorrectionsOption,
    DetectedLanguageOption,
    ExcludeOption,
    Failures,
    FolderArgument,
    JobsOption,
    RememberedModelOption,
    VocabularyOption,
    language_code,
    say,
)
from keyconcept.cli.inputs import ColumnOption

LimitOption = Annotated[int | None, typer.Option(min=1, help="Limit on one document.")]


def index(
    folder: FolderArgument,
    db: Annotated[Path, typer.Option(metavar="FILE", dir_okay=False, help="The collection to make or update.")],
    model: RememberedModelOption = None,
    language: DetectedLanguageOption = None,
    vocabulary: VocabularyOption = None,
    exclude: ExcludeOption = None,
    corrections: CorrectionsOption = None,
    jobs: JobsOption = 1,
    text_column: ColumnOption = None,
    title_column: ColumnOption = None,
    id_column: ColumnOption = None,
    max_file_bytes: LimitOption = None,
    max_chars: LimitOption = None,
    forget_options: Annotated[bool, typer.Option("--forget-options", help="Drop the options of earlier runs.")] = False,
    replace_all: Annotated[
        bool, typer.Option("--replace", help="Go on even if the folder holds none of the collection's documents.")
    ] = False,
) -> None:
    """Keep a folder's documents and concepts in one file. Run it again to take in what has changed."""
    from keyconcept import Collection

    failures = Failures()
    changes = Collection(db).index(
        folder,
        model=model,
        language=language_code(language),
        vocabulary=vocabulary,
        exclude=exclude,
        corrections=corrections,
        text_column=text_column,
        title_column=title_column,
        id_column=id_column,
        max_file_bytes=max_file_bytes,
        max_chars=max_chars,
        forget_options=forget_options,
        replace=replace_all,
        jobs=jobs,
        on_error=failures,
    )
    if changes.passed_over:
        say(f"{folder}: {changes.passed_over}")
    if not changes.documents and not failures.count and (changes.passed_over or changes.unchanged):
        failures(f"{folder}: holds no document of a known format")
    kinds = ("new", "changed", "moved", "deleted", "unchanged", "unreadable")
    counts = ", ".join(f"{count:,} {kind}" for kind in kinds if (count := getattr(changes, kind)))
    say(f"Files: {counts or 'none'}. Documents in {db}: {changes.documents:,}.")
    failures.exit()
