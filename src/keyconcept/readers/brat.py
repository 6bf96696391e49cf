"""brat's standoff format: `name.ann` marks spans of `name.txt`. Kinds, relations and notes are passed over."""

import codecs
from pathlib import Path

import regex

from keyconcept.errors import InputError
from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.parsed import Parsed
from keyconcept.readers.plain import read_text
from keyconcept.records import Document, Range

SUFFIX = ".ann"
_SPAN_LINE = lazy_regex(r"(?i)T\d+\s+\S+\s+(?P<ranges>\d{1,12} +\d{1,12}(?:;\d{1,12} +\d{1,12})*)(?:\s+(?P<text>.*))?")
_OTHER_LINE = lazy_regex(r"(?i)(?:[REAMN]\d+|\*|#.*)(?:\s.*)?|")


def _beside(file: Path, suffix: str) -> Path | None:
    return next((twin for case in (suffix, suffix.upper()) if (twin := file.with_suffix(case)).is_file()), None)


def annotations_beside(file: Path) -> Path | None:
    return _beside(file, SUFFIX) if file.suffix.lower() == ".txt" else None


def read(file: Path) -> Parsed:
    lines = regex.split(r"\r\n?|\n", read_text(file))
    if not (source := _beside(file, ".txt")):
        raise InputError(f"{file}: its text, {file.with_suffix('.txt').name}, is not beside it")
    marks: list[tuple[str, list[Range], str | None]] = []
    for number, line in enumerate(map(str.strip, lines), 1):
        if mark := _SPAN_LINE.fullmatch(line):
            ranges = [(int(start), int(end)) for start, end in map(str.split, mark["ranges"].split(";"))]
            marks.append((f"{file}:{number}", ranges, mark["text"]))
        elif not _OTHER_LINE.fullmatch(line):
            raise InputError(f"{file}:{number}: not a brat annotation, such as 'T1<tab>Term 0 7<tab>Osmosis'")
    # Offsets may count a byte-order mark, or date from before the text was given Windows line ends.
    saved = read_text(source)
    readings = saved, saved.replace("\r\n", "\n"), " " + saved
    text = min(readings, key=lambda text: sum(bool(_fault(text, *mark[1:])) for mark in marks))
    if text is readings[2] and not source.read_bytes().startswith(codecs.BOM_UTF8):
        text = saved
    places = {}
    for where, ranges, quoted in marks:
        if fault := _fault(text, ranges, quoted):
            raise InputError(f"{where}: {fault}. Offsets count characters of {source.name} from 0, the end excluded")
        places[min(ranges)[0], max(ranges)[1]] = where  # a span in pieces takes in what lies between them
    return Parsed(Document(text, id=str(source)), str(file), {"spans": list(places)}, places)


def _fault(text: str, ranges: list[Range], quoted: str | None) -> str | None:
    for start, end in ranges:
        if not start < end <= len(text):
            return f"the span [{start}, {end}] is empty or outside the {len(text)} characters"
    found = " ".join(text[start:end] for start, end in ranges)
    if quoted is not None and found.split() != quoted.split():
        return f"the span [{ranges[0][0]}, {ranges[-1][1]}] is {found!r}, not {quoted!r}"
    return None
