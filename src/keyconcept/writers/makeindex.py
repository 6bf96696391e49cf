r"""A raw index, as LaTeX writes to an `.idx` file. `makeindex` turns it into what `\printindex` typesets."""

import unicodedata
import warnings
from bisect import bisect_left
from collections.abc import Iterator
from typing import TextIO

from keyconcept.corpus.book import Book, heading_of
from keyconcept.lazy_regex import lazy_regex
from keyconcept.records import Entry, Place
from keyconcept.text.collation import sortable
from keyconcept.writers.course import is_defining, is_main_heading, with_acronyms
from keyconcept.writers.quoting import printable

# With these in place, none of makeindex's own signs (" ! @ |) follows a backslash, and all braces are paired.
_TEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_"}
    | {
        "\\": r"\textbackslash{}",
        "{": r"\textbraceleft{}",
        "}": r"\textbraceright{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': "''",
        "!": '"!',
        "@": '"@',
    }
)
# The page numbers that makeindex takes: arabic, roman or a letter, or several of those joined by hyphens.
_PAGE_NUMBER = lazy_regex(r"(?P<part>[0-9]+|[ivxlcdm]+|[IVXLCDM]+|[A-Za-z])(?:-(?&part))*")
# A reference has no page, but makeindex wants one. This puts it after all the others.
_AFTER_ALL_PAGES = "99999"


def write(book: Book, stream: TextIO) -> None:
    numbers = _PlaceNumbers(book)
    levels = {entry.name: _level(with_acronyms(heading_of(entry), entry), entry.sort_as) for entry in book.entries}
    for entry in book.entries:
        lines = (f"\\indexentry{{{key}}}{{{page}}}\n" for key, page in _index_entries(entry, numbers, levels))
        stream.writelines(dict.fromkeys(lines))
    if numbers.counts_sections:
        warnings.warn("the input has no pages, so sections are cited by number. For pages, give the PDF", stacklevel=1)


class _PlaceNumbers:
    """A place's printed page or, without pages, the number of its section. With several documents: `2-14`."""

    def __init__(self, book: Book) -> None:
        self._book, self.counts_sections = book, False

    def __call__(self, place: Place) -> str:
        if place.page is None:
            self.counts_sections = True
            headings = self._book.documents[place.document].layout.headings
            number = str(max(bisect_left(headings, (place.start + 1,)), 1))
        else:
            number = label if _PAGE_NUMBER.fullmatch(label := place.page_label or "") else str(place.page)
        return f"{place.document + 1}-{number}" if len(self._book.documents) > 1 else number


def _index_entries(entry: Entry, number_of: _PlaceNumbers, levels: dict[str, str]) -> Iterator[tuple[str, str]]:
    """`levels` has each entry as a main heading."""
    keys = [levels[entry.name]] * is_main_heading(entry)
    if entry.parent:
        keys.append(f"{levels.get(entry.parent) or _level(entry.parent)}!{_level(entry.term, entry.sort_as)}")
    defining = {number_of(place) for place in entry.places if is_defining(entry, place)}
    for key in keys:
        for page in map(number_of, entry.places):
            yield f"{key}|textbf" if page in defining else key, page
    if entry.see_also:
        yield f"{keys[0]}|seealso{{{_tex('; '.join(entry.see_also))}}}", _AFTER_ALL_PAGES
    for alias in entry.aliases:
        yield f"{_level(alias)}|see{{{_tex(entry.name)}}}", _AFTER_ALL_PAGES


def _level(name: str, sort_as: str | None = None) -> str:
    """What to sort by, and what to print, where those differ."""
    letters = unicodedata.normalize("NFKD", sortable(sort_as or name).casefold())
    key, printed = "".join(letter for letter in letters if letter.isalnum() or letter == " "), _tex(name)
    return f"{key}@{printed}" if key and key != printed else printed


def _tex(text: str) -> str:
    return printable(text).translate(_TEX)
