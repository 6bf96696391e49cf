"""Corpora in annotation formats: a brat or CoNLL file, or a folder of them."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from keyconcept.errors import InputError
from keyconcept.readers import brat, conll, holds_documents
from keyconcept.readers import entries as plain_entries
from keyconcept.readers.files import StrPath, format_suffix
from keyconcept.readers.folders import PassedOver, walk
from keyconcept.readers.parsed import Parsed

_NOTES, _JSON_LINES = (".md", ".markdown"), (".jsonl", ".ndjson")
_SUFFIXES = {brat.SUFFIX, *conll.SUFFIXES, *conll.VAGUE_SUFFIXES, *_NOTES, *_JSON_LINES}


def entries(path: StrPath) -> Iterator[Parsed | InputError] | None:
    """None if `path` is in no such format. Beside annotation files, plain text files are their sources."""
    path = Path(path)
    if not path.is_dir():
        marks = brat.annotations_beside(path)
        return _read(marks or path) if marks or _is_annotation(path) or _is_token_table(path) else None
    files = []
    for found in walk(str(path), _SUFFIXES, PassedOver()):
        if isinstance(found, InputError):
            raise found
        files.append(Path(found))
    if not (marked := list(filter(_is_annotation, files))):
        return None
    notes = [file for file in files if format_suffix(file) in _NOTES and file.stem.lower() != "readme"]
    if notes:
        if certain := next((file for file in marked if format_suffix(file) in (brat.SUFFIX, *conll.SUFFIXES)), None):
            raise InputError(f"{path}: holds both notes ({notes[0].name}) and annotations ({certain.name}). Part them")
        return None  # a table among notes only looks like CoNLL
    lines = (file for file in files if format_suffix(file) in _JSON_LINES)
    return chain.from_iterable(chain(map(_read, marked), map(plain_entries, lines)))


def _is_token_table(file: Path) -> bool:
    """A table of no documents goes to the CoNLL reader, which can say what is wrong with it."""
    return format_suffix(file) in (".tsv", ".csv") and not holds_documents(file)


def _is_annotation(file: Path) -> bool:
    return format_suffix(file) == brat.SUFFIX or conll.is_conll(file)


def _read(file: Path) -> Iterator[Parsed]:
    return iter([brat.read(file)]) if format_suffix(file) == brat.SUFFIX else conll.read(file)
