"""Results as text. One module for each format, each with `write(results, stream)`."""

from collections.abc import Iterable
from importlib import import_module
from typing import TextIO

from keyconcept.records import Result

# Each format, and the file suffixes that imply it.
FORMATS = {"table": (), "jsonl": (".jsonl", ".ndjson", ".json"), "csv": (".csv",), "heatmap": ()}


def write(format_name: str, results: Iterable[Result], stream: TextIO, **options: bool) -> None:
    import_module(f"{__name__}.{format_name}").write(results, stream, **options)
