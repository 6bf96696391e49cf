"""The rows of a CSV or TSV file as spreadsheets save them: any separator, empty rows, a title above the header."""

import csv
import io
from collections.abc import Iterator, Set
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO

from keyconcept.errors import InputError
from keyconcept.lazy_regex import lazy_regex
from keyconcept.limits import MAX_CHARS
from keyconcept.readers.fields import column_name
from keyconcept.readers.plain import encoding_of

_SEPARATORS = "\t,;|"
_SAMPLE_BYTES = 1 << 20
_TOP_ROWS = 30
_LONGEST_NAME = 5
_MOST_COLUMNS = 100_000
# A row holds a document and its other fields.
_OTHER_FIELDS_CHARS = 1_000_000
# Each line of a row counts as at least this many characters, since each costs time and memory.
_SHORTEST_LINE = 10
# What the `surrogateescape` handler makes of a byte that it cannot decode.
_UNDECODED = lazy_regex("[\udc80-\udcff]")
# Excel's hint at the separator, and the fence around a table that was pasted from Markdown.
_NO_ROW = lazy_regex(r"(?i)sep=.?|```\w*")

Row = tuple[int, list[str]]  # its first line, and its cells


@dataclass(frozen=True)
class Sheet:
    # As `column_name` gives them. None if no row near the top holds a known name.
    names: list[str] | None
    separator: str
    rows: Iterator[Row]


def open_sheet(file: IO[bytes], name: str, known_names: Set[str], max_chars: int = MAX_CHARS) -> Sheet:
    """Streams. The header is the row near the top with the most known names, and the rows are those below it."""
    csv.field_size_limit(2**31 - 1)
    sample = file.read(_SAMPLE_BYTES)
    encoding = encoding_of(sample, name).replace("ascii", "utf-8")
    top = sample.decode(encoding, errors="ignore")
    known, _, separator, header_line = max(_header(top, separator, known_names) for separator in _SEPARATORS)
    file.seek(0)
    text = io.TextIOWrapper(file, encoding, errors="surrogateescape", newline="")
    rows = _rows(_Lines(text, name, max(max_chars, MAX_CHARS) + _OTHER_FIELDS_CHARS), separator, name)
    for line, cells in rows if known else ():
        if line == -header_line:
            return Sheet([column_name(cell) for cell in cells], separator, rows)
    return Sheet(None, separator, rows)


def may_be_names(cells: list[str]) -> bool:
    return all(len(cell.split(maxsplit=_LONGEST_NAME)) <= _LONGEST_NAME for cell in cells)


def _header(top: str, separator: str, known_names: Set[str]) -> tuple[int, tuple[int, int], str, int]:
    """Sorts highest for the right separator: by known names, then by how many rows have the same several cells."""
    lines = io.StringIO(top, newline="")
    rows = [cells for cells in islice(csv.reader(lines, delimiter=separator), _TOP_ROWS) if any(map(str.strip, cells))]
    widths = [len(cells) for cells in rows if len(cells) > 1]
    evenness = max(map(widths.count, widths), default=0), -_SEPARATORS.index(separator)
    lines.seek(0)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    found, done = [(0, 0, 0)], 0
    above: list[list[str]] = []
    for cells in islice(reader, _TOP_ROWS):
        filled = [cell for cell in cells[:_MOST_COLUMNS] if cell.strip()]
        names = {column_name(cell[:100]) for cell in filled}
        if (known := len(known_names & names)) > 1 or _is_below_titles(filled, above):
            found.append((known, len(names) > 1, -done - 1))
        above += [filled] if filled and not _NO_ROW.fullmatch("".join(cells)[:20]) else []
        done = reader.line_num
    known, _, line = max(found)
    return known, evenness, separator, line


def _is_below_titles(cells: list[str], above: list[list[str]]) -> bool:
    """One known name proves little: `review` or `concept` may be a value."""
    if not above:
        return True
    if len(cells) == 1:
        return len(above) == 1 and len(above[0]) == 1 and " " in above[0][0].strip()
    return may_be_names(cells) and all(len(row) < len(cells) for row in above)


class _Lines:
    """A file's lines, none longer than a row may be. `taken` holds those of the row that is being read."""

    def __init__(self, text: io.TextIOWrapper, name: str, max_row_chars: int) -> None:
        self._text, self._name, self._max_row_chars = text, name, max_row_chars
        self.taken: list[str] = []
        self.row_start, self._row_chars = 1, 0

    def __iter__(self) -> Iterator[str]:
        while line := self._text.readline(self._max_row_chars + 1):
            self._row_chars += max(len(line), _SHORTEST_LINE)
            if self._row_chars > self._max_row_chars:
                raise InputError(
                    f"{self._name}:{self.row_start}: this row is over the limit of {self._max_row_chars:,} characters. "
                    "Close its quotes, split it, or raise --max-chars"
                )
            if not line.isascii() and (byte := _UNDECODED.search(line)):
                raise InputError(
                    f"{self._name}:{self.row_start + len(self.taken)}: the byte 0x{ord(byte[0]) & 0xFF:02X} in column "
                    f"{byte.end()} is not valid {self._text.encoding}, as the lines above are. Save the file as UTF-8"
                )
            self.taken.append(line)
            yield line

    def end_row(self) -> None:
        self.row_start += len(self.taken)
        self.taken, self._row_chars = [], 0


def _rows(lines: _Lines, separator: str, name: str) -> Iterator[Row]:
    try:
        for line, cells in _records(lines, separator, name):
            if len(cells) > _MOST_COLUMNS:
                raise InputError(f"{name}:{line}: this row has {len(cells):,} cells. The limit is {_MOST_COLUMNS:,}")
            if any(map(str.strip, cells)) and not _NO_ROW.fullmatch("".join(cells)[:20]):
                yield line, cells
    except UnicodeDecodeError as error:
        raise InputError(f"{name}: the encoding changes after line {lines.row_start}. Save it as UTF-8") from error
    except csv.Error as error:
        raise InputError(f"{name}:{lines.row_start}: not a valid row ({error})") from error


def _records(lines: _Lines, separator: str, name: str) -> Iterator[Row]:
    for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True):
        if len(lines.taken) == 1 or _is_well_quoted(lines.taken, separator):
            yield lines.row_start, cells
            lines.end_row()
        elif separator == "\t":  # many programs write these without any quoting
            for number, line in enumerate(chain(lines.taken, lines), lines.row_start):
                yield number, line.rstrip("\r\n").split("\t")
                lines.end_row()
        else:
            raise InputError(f"{name}:{lines.row_start}: a cell opens a quote that is never closed. Close or double it")


def _is_well_quoted(lines: list[str], separator: str) -> bool:
    try:
        return bool(list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)))
    except csv.Error:
        return False
