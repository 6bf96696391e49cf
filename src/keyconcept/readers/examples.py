"""Labelled documents, for training and evaluation."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import regex

from keyconcept.errors import InputError
from keyconcept.readers import annotated, entries
from keyconcept.readers.files import StrPath
from keyconcept.readers.parsed import Parsed, ReadOptions
from keyconcept.records import Document, Range

_PHRASE_FIELDS = ("keyphrases", "concepts", "tags", "keywords")


@dataclass(frozen=True)
class Example:
    """A document with its gold phrases, its gold spans, both or neither. None means not labelled that way."""

    document: Document
    phrases: tuple[str, ...] | None = None
    spans: tuple[Range, ...] | None = None
    # Some published corpora give their gold phrases as stems.
    stemmed: bool = False
    where: str = ""
    # Where each span is written, in a format that gives each its own line.
    span_places: Mapping[Range, str] = field(default_factory=dict)

    def place_of(self, span: Range) -> str:
        return self.span_places.get(span, self.where)

    @property
    def gold_phrases(self) -> tuple[str, ...]:
        return self.phrases or tuple(self.document.text[start:end] for start, end in self.spans or ())


def read_examples(path: StrPath) -> Iterator[Example]:
    """Stops at the first fault: a model or score made from part of a corpus would mislead."""
    for entry in annotated.entries(path) or entries(path, ReadOptions(stdin_format="jsonl")):
        if isinstance(entry, InputError):
            raise entry
        stemmed = bool(entry.fields.get("stemmed"))
        yield Example(entry.document, _phrases(entry), _spans(entry), stemmed, entry.where, entry.span_places)


def _phrases(entry: Parsed) -> tuple[str, ...] | None:
    present = [name for name in _PHRASE_FIELDS if entry.fields.get(name) is not None]
    if not present:
        return None
    name = next((name for name in present if entry.fields[name]), present[0])
    phrases = entry.fields[name]
    if isinstance(phrases, str):
        phrases = regex.split(r"[,;]|\s(?=#)", phrases)
    if not isinstance(phrases, list) or not all(isinstance(phrase, str | int) for phrase in phrases):
        raise InputError(f'{entry.where}: "{name}" must be a list of phrases')
    return tuple(clean for phrase in phrases if (clean := str(phrase).strip().removeprefix("#")))


def _spans(entry: Parsed) -> tuple[Range, ...] | None:
    spans = entry.fields.get("spans")
    if spans is None:
        return None
    if not isinstance(spans, list):
        raise InputError(f'{entry.where}: "spans" must be a list of [start, end] pairs')
    return tuple(sorted({_span(span, entry.document.text, entry.where) for span in spans}))


def _span(span: Any, text: str, where: str) -> Range:
    match span:
        case [int(start), int(end), *_] | {"start": int(start), "end": int(end)}:
            if not 0 <= start < end <= len(text):
                raise InputError(f"{where}: the span [{start}, {end}] is empty or outside the {len(text)} characters")
            if isinstance(span, dict) and span.get("text", text[start:end]) != text[start:end]:
                raise InputError(
                    f"{where}: the span [{start}, {end}] is {text[start:end]!r}, not {span['text']!r}. "
                    "Offsets count characters from 0, the end excluded"
                )
            return start, end
    raise InputError(f"{where}: the span {span!r} is not a [start, end] pair of whole numbers")
