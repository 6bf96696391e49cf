"""Parquet: one document a row."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from keyconcept.errors import InputError, require
from keyconcept.limits import check_unpacked
from keyconcept.readers.fields import TEXT_NAMES, choose_columns, column_name, entry_of
from keyconcept.readers.parsed import Parsed, ReadOptions

_BATCH_ROWS = 64


def stream(file: IO[bytes], name: str, options: ReadOptions) -> Iterator[Parsed | InputError]:
    with _table(file, name) as table:
        _check_size(table.metadata, file.seek(0, os.SEEK_END), name, options.max_file_bytes)
        names = list(map(column_name, table.schema_arrow.names))
        columns, done = None, 0
        for batch in table.iter_batches(_BATCH_ROWS, use_threads=False):
            rows = [dict(zip(names, row, strict=True)) for row in zip(*map(_values, batch.columns), strict=True)]
            columns = columns or choose_columns(names, rows, options, name)
            for fields in rows:
                done += 1
                try:
                    yield entry_of(fields, f"{name}:{done}", *columns)
                except InputError as error:
                    yield error


def holds_documents(file: IO[bytes], name: str, options: ReadOptions) -> bool:
    wanted = {column_name(options.text_column)} if options.text_column else set(TEXT_NAMES)
    with _table(file, name) as table:
        return not wanted.isdisjoint(map(column_name, table.schema_arrow.names))


def _values(column: Any) -> list[Any]:
    """A time that Python cannot hold, in a column that nobody asked for, must not cost the table."""
    try:
        return column.to_pylist()
    except UnicodeDecodeError:
        raise
    except (ValueError, OverflowError, LookupError):
        return [None] * len(column)


def _check_size(metadata: Any, packed: int, name: str, limit: int) -> None:
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        check_unpacked(group.total_byte_size // max(group.num_rows, 1), packed, limit, name)


@contextmanager
def _table(file: IO[bytes], name: str) -> Iterator[Any]:
    arrow, parquet = require("pyarrow", extra="parquet"), require("pyarrow.parquet", extra="parquet")
    try:
        yield parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
    except (arrow.ArrowException, UnicodeDecodeError) as error:
        raise InputError(f"{name}: not a Parquet file, or a damaged one ({error})") from error
