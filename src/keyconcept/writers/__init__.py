"""Results as files. One module for each format, each with `write(results, stream)` or `write(book, stream)`."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from importlib import import_module
from typing import IO, Any

from keyconcept.corpus.book import Book
from keyconcept.records import Result
from keyconcept.writers.hidden import without_hidden


@dataclass(frozen=True)
class Format:
    suffixes: tuple[str, ...] = ()  # of an output file, which imply the format
    is_binary: bool = False
    # It lays out the entries of all the documents together, and not the concepts of each.
    takes_book: bool = False
    # Of those entries, it shows only the defined ones.
    defined_only: bool = False
    # It is data for programs, whose quotations match their offsets. The others leave out what an author hid.
    is_verbatim: bool = False


FORMATS = {
    "table": Format(),
    "highlight": Format(),
    "jsonl": Format((".jsonl", ".ndjson", ".json"), is_verbatim=True),
    "csv": Format((".csv",)),
    "html": Format((".html", ".htm"), takes_book=True),
    "entries": Format(takes_book=True, is_verbatim=True),
    "index": Format(takes_book=True),
    "makeindex": Format(takes_book=True),
    "concordance": Format(takes_book=True, is_binary=True),
    "glossary": Format(takes_book=True, defined_only=True),
    "anki": Format(takes_book=True, defined_only=True),
    "corrections": Format((".yaml", ".yml"), takes_book=True),
    "skos": Format((".ttl",), takes_book=True),
    "parquet": Format((".parquet",), is_binary=True, is_verbatim=True),
    "bulk": Format(is_verbatim=True),
    "heatmap": Format(),
}


def write(format_name: str, results: Iterable[Result], stream: IO[Any], **options: Any) -> None:
    results = results if FORMATS[format_name].is_verbatim else map(without_hidden, results)
    import_module(f"{__name__}.{format_name}").write(results, stream, **options)


def write_book(format_name: str, book: Book, stream: IO[Any], **options: Any) -> None:
    if not FORMATS[format_name].is_verbatim:
        book = replace(book, documents=list(map(without_hidden, book.documents)))
    import_module(f"{__name__}.{format_name}").write(book, stream, **options)
