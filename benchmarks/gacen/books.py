"""The open books as a corpus: the terms that their authors marked as defined, without the emphasis that shows them."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from keyconcept.readers.examples import Example, read_examples

_LITERAL_OR_EMPHASIS = re.compile(r"`[^`\n]*`|\$[^$\n]*\$|\\\*|(?P<emphasis>\*+)")


def read_books(folder: Path) -> list[Example]:
    """Books that mark no terms are left out."""
    books = (list(read_examples(file)) for file in sorted(folder.glob("*.jsonl.gz")))
    return [_plain(section) for book in books if any(section.spans for section in book) for section in book]


def _plain(section: Example) -> Example:
    text = section.document.text
    is_kept = np.ones(len(text), bool)
    for found in _LITERAL_OR_EMPHASIS.finditer(text):
        if found["emphasis"]:
            is_kept[found.start() : found.end()] = False
    moved = np.append(0, is_kept.cumsum()).tolist()
    kept = "".join(character for character, stays in zip(text, is_kept, strict=True) if stays)
    spans = tuple((moved[start], moved[end]) for start, end in section.spans or ())
    return Example(replace(section.document, text=kept), spans=spans)
