"""Results as files. One module for each format, each with `write(results, stream)` or `write(book, stream)`."""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from typing import IO, Any

from keyconcept.corpus.book import Book
from keyconcept.corpus.entries import book_of
from keyconcept.records import Result


@dataclass(frozen=True)
class Format:
    suffixes: tuple[str, ...] = ()  # of an output file, which imply the format
    is_binary: bool = False
    # It lays out the entries of all the documents together, and not the concepts of each.
    takes_book: bool = False
    # Of those entries, it shows only the defined ones.
    defined_only: bool = False


FORMATS = {
    "table": Format(),
    "highlight": Format(),
    "jsonl": Format((".jsonl", ".ndjson", ".json")),
    "csv": Format((".csv",)),
    "html": Format((".html", ".htm"), takes_book=True),
    "entries": Format(takes_book=True),
    "index": Format(takes_book=True),
    "makeindex": Format(takes_book=True),
    "concordance": Format(takes_book=True, is_binary=True),
    "glossary": Format(takes_book=True, defined_only=True),
    "anki": Format(takes_book=True, defined_only=True),
    "skos": Format((".ttl",), takes_book=True),
    "parquet": Format((".parquet",), is_binary=True),
    "bulk": Format(),
    "heatmap": Format(),
}


def write(format_name: str, results: Iterable[Result], stream: IO[Any], **options: Any) -> None:
    if FORMATS[format_name].takes_book:
        write_book(format_name, book_of(results), stream, **options)
    else:
        import_module(f"{__name__}.{format_name}").write(results, stream, **options)


def write_book(format_name: str, book: Book, stream: IO[Any], **options: Any) -> None:
    import_module(f"{__name__}.{format_name}").write(book, stream, **options)
