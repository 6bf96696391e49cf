"""`keyconcept index`."""

from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from keyconcept.cli.console import (
    DetectedLanguageOption,
    ExcludeOption,
    Failures,
    FolderArgument,
    JobsOption,
    ModelOption,
    VocabularyOption,
    extractor_for,
    say,
)
from keyconcept.cli.inputs import ColumnOption, MaxCharsOption, MaxFileBytesOption
from keyconcept.errors import InputError
from keyconcept.extractor import with_options
from keyconcept.limits import MAX_CHARS, MAX_FILE_BYTES
from keyconcept.readers.entry import ReadOptions
from keyconcept.stages.select import TopTags


def index(
    folder: FolderArgument,
    db: Annotated[Path, typer.Option(metavar="FILE", dir_okay=False, help="The collection to make or update.")],
    model: ModelOption = "fast",
    language: DetectedLanguageOption = None,
    vocabulary: VocabularyOption = None,
    exclude: ExcludeOption = None,
    jobs: JobsOption = 1,
    text_column: ColumnOption = None,
    title_column: ColumnOption = None,
    id_column: ColumnOption = None,
    max_file_bytes: MaxFileBytesOption = MAX_FILE_BYTES,
    max_chars: MaxCharsOption = MAX_CHARS,
    replace_all: Annotated[
        bool, typer.Option("--replace", help="Go on even if the folder holds none of the collection's documents.")
    ] = False,
) -> None:
    """Keep a folder's documents and concepts in one file. Run it again to take in what has changed."""
    from keyconcept.collection import store
    from keyconcept.collection.indexing import CONCEPTS_KEPT, Indexer
    from keyconcept.notes.vault import added_tags

    extractor = extractor_for(model, vocabulary, exclude, language, max_chars)
    extractor, failures = with_options(extractor, selector=TopTags(CONCEPTS_KEPT, grows=True)), Failures()
    options = ReadOptions(max_file_bytes, max_chars, text_column, title_column, id_column)
    with store.opened(db, create=True) as collection:
        indexer = Indexer(collection, extractor, jobs)
        changes = indexer.index_folder(folder, options, failures, replace=replace_all)
        # Only its owner can read the ledger, and indexing does not depend on it.
        with suppress(InputError):
            indexer.note_added_tags(added_tags(folder))
        documents = store.value(collection, "SELECT count(*) FROM documents")
    if indexer.passed_over:
        say(f"{folder}: {indexer.passed_over}")
    if not documents and not failures.count and (indexer.passed_over or changes.unchanged):
        failures(f"{folder}: holds no document of a known format")
    counts = ", ".join(f"{count:,} {name}" for name, count in asdict(changes).items() if count)
    say(f"Files: {counts or 'none'}. Documents in {db}: {documents:,}.")
    failures.exit()
