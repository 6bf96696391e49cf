"""Corpora in annotation formats: a brat or CoNLL file, or a folder of them."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from keyconcept.errors import InputError
from keyconcept.readers import brat, conll
from keyconcept.readers import entries as plain_entries
from keyconcept.readers.entry import Entry
from keyconcept.readers.files import StrPath, format_suffix


def entries(path: StrPath) -> Iterator[Entry | InputError] | None:
    """None if `path` is in no such format. Beside annotation files, other text files are their sources or notes."""
    path = Path(path)
    if not path.is_dir():
        marks = brat.annotations_beside(path)
        return _read(marks or path) if marks or _is_annotation(path) else None
    files = [
        file
        for file in sorted(path.rglob("*"))
        if file.is_file() and not any(part.startswith(".") for part in file.relative_to(path).parts)
    ]
    if not (marked := list(filter(_is_annotation, files))):
        return None
    lines = (file for file in files if format_suffix(file) in (".jsonl", ".ndjson"))
    return chain.from_iterable(chain(map(_read, marked), map(plain_entries, lines)))


def _is_annotation(file: Path) -> bool:
    return format_suffix(file) == brat.SUFFIX or conll.is_conll(file)


def _read(file: Path) -> Iterator[Entry]:
    return iter([brat.read(file)]) if format_suffix(file) == brat.SUFFIX else conll.read(file)
