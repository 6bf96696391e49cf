"""CSV and TSV: one document a row."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import IO

from keyconcept.errors import InputError
from keyconcept.readers.fields import COLUMN_NAMES, TEXT_NAMES, choose_columns, column_name, entry_of
from keyconcept.readers.parsed import Parsed, ReadOptions
from keyconcept.readers.rows import Row, Sheet, may_be_names, open_sheet

_SAMPLE_ROWS = 50


def stream(file: IO[bytes], name: str, options: ReadOptions) -> Iterator[Parsed | InputError]:
    sheet = _sheet(file, name, options)
    sample: list[Row] = []
    try:
        sample.extend(islice(sheet.rows, _SAMPLE_ROWS))
    except InputError:
        yield from _entries(sheet, sample, name, options)  # the rows above a broken one are good
        raise
    yield from _entries(sheet, sample, name, options)


def _entries(sheet: Sheet, sample: list[Row], name: str, options: ReadOptions) -> Iterator[Parsed | InputError]:
    if not sample:
        return
    names = sheet.names or _take_header(sample, name)
    columns = choose_columns(names, [dict(zip(names, cells, strict=False)) for _, cells in sample], options, name)
    for line, cells in chain(sample, sheet.rows):
        if len(names) == 1:  # nothing to separate, so such files are typed without quotes
            cells = [(sheet.separator + " ").join(cells)]
        if any(map(str.strip, cells[len(names) :])):
            yield InputError(f"{name}:{line}: {len(cells)} cells under {len(names)} columns. Put the text in quotes")
        elif list(map(column_name, (cell[:100] for cell in cells))) != names:  # a header that a page break repeats
            fields = {column: cell.strip() or None for column, cell in zip(names, cells, strict=False) if column}
            yield entry_of(fields, f"{name}:{line}", *columns)


def holds_documents(file: IO[bytes], name: str, options: ReadOptions) -> bool:
    wanted = {column_name(options.text_column)} if options.text_column else set(TEXT_NAMES)
    return not wanted.isdisjoint(_sheet(file, name, options).names or ())


def _sheet(file: IO[bytes], name: str, options: ReadOptions) -> Sheet:
    asked = filter(None, (options.text_column, options.title_column, options.id_column))
    return open_sheet(file, name, COLUMN_NAMES | set(map(column_name, asked)), options.max_chars)


def _take_header(sample: list[Row], name: str) -> list[str]:
    """Without a known name to go by, the header is the first row that fills several cells."""
    first = next((row for row, (_, cells) in enumerate(sample) if sum(map(bool, cells)) > 1), 0)
    line, cells = sample[first]
    if not may_be_names(cells):
        raise InputError(f"{name}:{line}: this is no header. Add a first row that names the columns, such as id,text")
    del sample[: first + 1]
    return list(map(column_name, cells))
