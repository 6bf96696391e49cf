"""Flashcards for Anki's text importer: a definition with its term hidden on the front, and the term on the back."""

import csv
import hashlib
import json
import unicodedata
from html import escape
from pathlib import PurePath
from typing import TextIO

import regex

from keyconcept.corpus.book import Book
from keyconcept.lazy_regex import lazy_regex
from keyconcept.records import Document, Entry
from keyconcept.text.excerpts import Piece
from keyconcept.text.keys.version_1 import permanent_key
from keyconcept.writers.course import cited, with_acronyms
from keyconcept.writers.quoting import inert_tex, printable

_HEADERS = "#separator:Tab\n#html:true\n#tags column:3\n#guid column:4\n#columns:Front\tBack\tTags\tGUID\n"
# Anki acts on [sound:…], [latex], {{c1::…}} and \(…\), and skips a line that starts with #. A spreadsheet runs =….
_ACTIVE = lazy_regex(r"^[#=+@-]|[\[{\\]")
_NOT_IN_TAG = lazy_regex(r"\W+")
_BLANK = "_____"
_BETWEEN_WORDS = lazy_regex(r"[\s\-‐–]+")
# In these scripts, a word may begin or end beside any letter.
_SPACED_LETTER = r"[^\W\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Hangul}]"


def write(book: Book, stream: TextIO) -> None:
    stream.write(_HEADERS)
    rows = csv.writer(stream, delimiter="\t", lineterminator="\n")
    guids = _guids(book)
    for entry in book.in_learning_order():
        if definition := entry.definition:
            source = cited(book, definition, always_named=True)
            back = f"{_inert(with_acronyms(entry.name, entry))}<br><small>{_inert(source)}</small>"
            document = _NOT_IN_TAG.sub("_", book.names[definition.document]).strip("_")
            tags = filter(None, ["keyconcept", document, "proposal" * entry.is_proposal])
            rows.writerow([_question(book, entry), back, " ".join(tags), guids[entry.language, entry.name]])


def _guids(book: Book) -> dict[tuple[str, str], str]:
    """By which Anki knows a card again: its term, in any case or number, and the document that defines it.

    People's decks hold these, so the recipe never changes. Like a SKOS URI, it rests on the first version of the keys.
    Of terms that share a key there, the plainest keeps it, and the others add their spelling.
    """
    guids, taken = {}, set()
    for entry in sorted(book.entries, key=lambda entry: (len(entry.name), entry.name)):
        if entry.definition:
            source = _lasting_name(book.documents[entry.definition.document])
            facts = json.dumps([source, permanent_key(entry.name, entry.language)])
            while facts in taken:
                facts += json.dumps(entry.name)
            taken.add(facts)
            guids[entry.language, entry.name] = "kc" + hashlib.sha256(facts.encode()).hexdigest()[:20]
    return guids


def _lasting_name(document: Document) -> str:
    """Without folder and suffix, so that a book may move or be converted."""
    name = document.title or PurePath(document.id).stem
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _question(book: Book, entry: Entry) -> str:
    """The definition, with a blank wherever it has the term in any form, or another name for it."""
    written = {book.documents[number].text[start:end] for number, start, end in book.stretches_of(entry)}
    names = sorted({entry.name, *entry.aliases, *written}, key=lambda name: (-len(name), name))
    forms = (r"[\s\-‐–]*".join(map(regex.escape, _BETWEEN_WORDS.split(name))) for name in names)
    answer = rf"(?<!{_SPACED_LETTER})(?:{'|'.join(forms)})(?:e?s)?(?!{_SPACED_LETTER})"
    return "".join(_html(piece, regex.compile(answer, regex.IGNORECASE)) for piece in book.pieces(entry.definition))


def _html(piece: Piece, answer: regex.Pattern[str]) -> str:
    if piece.kind == "maths":
        return rf"\({escape(inert_tex(piece.text), quote=False)}\)"
    text = _inert(answer.sub(_BLANK, piece.text).replace(f"{_BLANK} ({_BLANK})", _BLANK))
    return f"<code>{text}</code>" if piece.kind == "code" else text


def _inert(text: str) -> str:
    """A word joiner after each opener, since Anki decodes entities before it looks for some of them."""
    return _ACTIVE.sub(lambda mark: f"&#{ord(mark[0])};&#8288;", escape(printable(text)).replace("&#x27;", "'"))
