"""Flashcards for Anki's text importer: the term on the front, and its definition on the back."""

import csv
from collections.abc import Iterable
from html import escape
from typing import TextIO

import regex

from keyconcept.corpus.gathering import gather
from keyconcept.records import Result
from keyconcept.writers.course import citation
from keyconcept.writers.quoting import printable

_HEADERS = "#separator:Tab\n#html:true\n#tags column:3\n#columns:Front\tBack\tTags\n"
# Anki acts on [sound:…], [latex], {{c1::…}} and \(…\), and skips a line that starts with #. A spreadsheet runs =….
_ACTIVE = regex.compile(r"^[#=+@-]|[\[{\\]")
_NOT_IN_TAG = regex.compile(r"\W+")


def write(results: Iterable[Result], stream: TextIO) -> None:
    corpus = gather(results)
    stream.write(_HEADERS)
    rows = csv.writer(stream, delimiter="\t", lineterminator="\n")
    for headword in corpus.headwords:
        if source := headword.defining:
            place = f"<br><small>{_inert(cited)}</small>" if (cited := citation(corpus, source)) else ""
            tags = ["keyconcept", _NOT_IN_TAG.sub("_", source.name).strip("_"), "proposal" * headword.is_proposal]
            rows.writerow([_inert(headword.heading), _inert(source.definition) + place, " ".join(filter(None, tags))])


def _inert(text: str) -> str:
    """A word joiner after each opener, since Anki decodes entities before it looks for some of them."""
    return _ACTIVE.sub(lambda mark: f"&#{ord(mark[0])};&#8288;", escape(printable(text)).replace("&#x27;", "'"))
