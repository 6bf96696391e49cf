"""`keyconcept extract`."""

import sys
from contextlib import nullcontext, suppress
from dataclasses import asdict
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import IO, Annotated, Any, Literal, NoReturn

import typer

from keyconcept import readers, writers
from keyconcept.cli.console import (
    CorrectionsOption,
    DetectedLanguageOption,
    ExcludeOption,
    Failures,
    JobsOption,
    ModelOption,
    VocabularyOption,
    language_code,
    say,
)
from keyconcept.cli.inputs import (
    ColumnOption,
    Inputs,
    InputsArgument,
    MaxCharsOption,
    MaxFileBytesOption,
    refuse_overwriting,
)
from keyconcept.corpus.corrections import located
from keyconcept.extractor import Extractor, count_phrases, map_all, options_of, with_options
from keyconcept.limits import MAX_CHARS, MAX_FILE_BYTES
from keyconcept.models.rankers import RankerName
from keyconcept.output import replaced_file
from keyconcept.progress import track
from keyconcept.readers.parsed import Parsed, ReadOptions
from keyconcept.readers.plain import read_text
from keyconcept.readers.terms import read_terms
from keyconcept.stages.pipeline import Pipeline
from keyconcept.text.batch import TokenBatch
from keyconcept.writers.jsonl import result_line
from keyconcept.writers.skos import IRI

Format = StrEnum("Format", list(writers.FORMATS))  # type: ignore[misc]
StdinFormat = StrEnum("StdinFormat", list(readers.STDIN_FORMATS))  # type: ignore[misc]
# The formats that each option goes with.
_FORMAT_OPTIONS = {"with_text": ("jsonl", "parquet", "bulk"), "base_uri": ("skos",), "bulk_index": ("bulk",)}
_CITING_FORMATS = ("entries", "index", "makeindex")


def extract(
    inputs: InputsArgument,
    model: ModelOption = "fast",
    top_n: Annotated[
        str | None,
        typer.Option(metavar="N|auto", help="Concepts for each document, or entries in all.  [default: 10, or auto]"),
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="Every accepted concept, with no mentions overlapping.")] = False,
    every_mention: Annotated[
        bool, typer.Option("--every-mention", help="Cite all places of an entry, not only those that discuss it.")
    ] = False,
    output_format: Annotated[
        Format | None, typer.Option("--format", case_sensitive=False, help="By default as -o implies, or a table.")
    ] = None,
    output: Annotated[Path | None, typer.Option("-o", "--output", help="Write to this file.")] = None,
    with_text: Annotated[bool, typer.Option("--with-text", help="Add the text that offsets count.")] = False,
    language: DetectedLanguageOption = None,
    vocabulary: VocabularyOption = None,
    vocabulary_only: Annotated[bool, typer.Option("--vocabulary-only", help="Propose no new terms.")] = False,
    exclude: ExcludeOption = None,
    corrections: CorrectionsOption = None,
    ranker: Annotated[
        RankerName | None, typer.Option(case_sensitive=False, help="In place of the model's own.")
    ] = None,
    frequencies: Annotated[Path | None, typer.Option(help="Rank by TF-IDF with your collection's counts.")] = None,
    corpus_frequencies: Annotated[
        bool, typer.Option("--corpus-frequencies", help="Rank by TF-IDF with the counts of these inputs.")
    ] = False,
    jobs: JobsOption = 1,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on Dask, into the folder -o.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Add clues and attentions (gacen, jsonl).")] = False,
    stdin_format: Annotated[StdinFormat | None, typer.Option(help="How to read -.  [default: text]")] = None,
    text_column: ColumnOption = None,
    title_column: ColumnOption = None,
    id_column: ColumnOption = None,
    base_uri: Annotated[
        str | None, typer.Option(metavar="URI", help="What new concepts' URIs begin with (skos).")
    ] = None,
    bulk_index: Annotated[str | None, typer.Option(metavar="NAME", help="The index to fill (bulk).")] = None,
    max_file_bytes: MaxFileBytesOption = MAX_FILE_BYTES,
    max_chars: MaxCharsOption = MAX_CHARS,
) -> None:
    """Print the concepts of documents, best first."""
    format_name = output_format or _implied_format(output, "jsonl" if scheduler else "table")
    if every and top_n:
        raise typer.BadParameter("give --top-n or --all, not both")
    chosen = writers.FORMATS[format_name]
    options = _format_options(format_name, with_text=with_text, base_uri=base_uri, bulk_index=bulk_index)
    if every_mention and format_name not in _CITING_FORMATS:
        raise typer.BadParameter(f"--every-mention needs --format {' or '.join(_CITING_FORMATS)}")
    count = None if every else _count(top_n or ("auto" if chosen.takes_book else "10"))
    if format_name == "highlight":
        options["is_filled_up"] = isinstance(count, int)
    if chosen.is_binary and not output and sys.stdout.isatty():
        raise typer.BadParameter(f"--format {format_name} is binary, so it needs -o")
    if vocabulary_only and not vocabulary:
        raise typer.BadParameter("--vocabulary-only needs --vocabulary")
    if explain and format_name not in ("jsonl", "heatmap"):
        raise typer.BadParameter("--explain needs --format jsonl or --format heatmap")
    if stdin_format and "-" not in inputs:
        raise typer.BadParameter("--stdin-format needs - among the inputs")
    if (frequencies or corpus_frequencies) and ranker not in (None, "tfidf"):
        raise typer.BadParameter("--frequencies goes with --ranker tfidf")
    if corpus_frequencies and (frequencies or "-" in inputs):
        raise typer.BadParameter("--corpus-frequencies reads the inputs twice, so it takes no - and no --frequencies")
    if scheduler and (not output or jobs > 1 or format_name not in ("jsonl", "parquet")):
        raise typer.BadParameter("--scheduler needs -o FOLDER and --format jsonl or parquet, and takes no --jobs")
    if format_name in ("index", "glossary", "html") and output:
        options["folder"] = output.parent
    if is_draft := format_name == "corrections":
        corrections = _file_to_add_to(corrections, output)
        options["earlier"] = read_text(corrections) if corrections else ""
    refuse_overwriting(
        output, [*inputs, exclude, None if is_draft else corrections, vocabulary, frequencies, *Path(model).glob("*.*")]
    )

    extractor = Extractor(
        model,
        top_n=count,
        exclude=read_terms(exclude) if exclude else (),
        vocabulary=vocabulary,
        vocabulary_only=vocabulary_only,
        corrections=corrections,
        language=language_code(language),
        ranker=None if corpus_frequencies else ranker,
        frequencies=frequencies,
        explain=explain or format_name == "heatmap",
        max_chars=max_chars,
    )
    extractor = _with_documents_located(extractor, inputs)
    reading = ReadOptions(max_file_bytes, max_chars, text_column, title_column, id_column, stdin_format or "text")
    if scheduler and output:
        on_cluster = {
            "format": str(format_name),
            "corpus_frequencies": corpus_frequencies,
            **options,
            **asdict(reading),
        }
        _extract_on_cluster(inputs, output, scheduler=scheduler, extractor=extractor, **on_cluster)
    documents = Inputs(inputs, reading)
    if corpus_frequencies:
        first_pass = (e.document for each in inputs for e in readers.entries(each, reading) if isinstance(e, Parsed))
        extractor = with_options(extractor, frequencies=count_phrases(extractor, track(first_pass, "Counting")))
    # On a terminal the results show the progress themselves.
    tracked = track(documents, "Documents") if output or not sys.stdout.isatty() else documents
    standard_output: IO[Any] = sys.stdout.buffer if chosen.is_binary else sys.stdout
    file = replaced_file(output, binary=chosen.is_binary, keeps_corrections=is_draft) if output else None
    with file or nullcontext(standard_output) as stream:
        if format_name == "jsonl":
            stream.writelines(map_all(extractor, tracked, partial(_json_lines, with_text), jobs=jobs))
        elif chosen.takes_book:
            from keyconcept.books import book_of

            book = book_of(
                tracked,
                extractor=extractor,
                top_n=count,
                every_mention=every_mention,
                defined_only=chosen.defined_only,
                with_candidates=is_draft,
                jobs=jobs,
            )
            writers.write_book(format_name, book, stream, **options)
        else:
            writers.write(format_name, map_all(extractor, tracked, Pipeline.results, jobs=jobs), stream, **options)
        if documents.failures and not documents.successes:
            raise typer.Exit(1)  # and so keep the output of an earlier run
    raise typer.Exit(1 if documents.failures else 0)


def _file_to_add_to(corrections: Path | None, output: Path | None) -> Path | None:
    """A draft is added to the file that it would replace, so that no edit is lost."""
    if not (output and output.is_file()):
        return corrections
    if corrections and not (corrections.exists() and corrections.samefile(output)):
        raise typer.BadParameter(f"{output} exists, and is not the file of --corrections. Write somewhere else")
    return output


def _with_documents_located(extractor: Extractor, inputs: list[str]) -> Extractor:
    """A correction for `index.md` is for one file, and not for each of that name in the folders below."""
    corrections = options_of(extractor).corrections
    if not any(each.document for each in corrections):
        return extractor
    listed = (file for each in inputs for file in (readers.folder_files(each) if Path(each).is_dir() else [each]))
    files = [str(Path(file).absolute()) for file in listed if isinstance(file, str)]
    return with_options(extractor, corrections=located(corrections, files, Path()))


def _json_lines(with_text: bool, pipeline: Pipeline, batch: TokenBatch) -> list[str]:
    """Made in the workers, since text passes between processes at a fraction of a record's cost."""
    return [result_line(result, with_text=with_text) for result in pipeline.results(batch)]


def _extract_on_cluster(inputs: list[str], output: Path, **options: Any) -> NoReturn:
    from keyconcept.integrations.dask import extract_partitions

    summary, failures = extract_partitions(inputs, output, **options), Failures()
    for error in summary.errors:
        failures(error)
    say(f"Partitions in {output}: {len(summary.files):,}, of which {summary.skipped:,} were already finished.")
    failures.exit()


def _count(top_n: str) -> int | Literal["auto"]:
    if top_n.lower() == "auto":
        return "auto"
    with suppress(ValueError):
        if int(top_n) > 0:
            return int(top_n)
    raise typer.BadParameter(f"--top-n takes a number from 1, or auto, not {top_n!r}")


def _format_options(format_name: str, **options: str | bool | None) -> dict[str, Any]:
    given = {name: value for name, value in options.items() if value}
    for name in given:
        if format_name not in _FORMAT_OPTIONS[name]:
            raise typer.BadParameter(f"--{name.replace('_', '-')} needs --format {' or '.join(_FORMAT_OPTIONS[name])}")
    if "base_uri" in given and not IRI.fullmatch(str(given["base_uri"])):
        raise typer.BadParameter("--base-uri takes a URI, such as https://example.org/terms/")
    return given


def _implied_format(output: Path | None, otherwise: str) -> str:
    suffix = output.suffix.lower() if output else ""
    if suffix in (".gz", ".bz2"):
        raise typer.BadParameter(f"{output}: output is not compressed. Pipe it through gzip instead")
    return next((name for name, known in writers.FORMATS.items() if suffix in known.suffixes), otherwise)
