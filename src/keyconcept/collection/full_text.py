"""The full-text index and the list of spellings: what a text puts into them, and how all of that is taken out again."""

import zlib
from collections import Counter
from collections.abc import Iterable, Iterator

import regex

from keyconcept.collection.database import Store, value
from keyconcept.collection.folding import folded, normalized
from keyconcept.collection.identifiers import inner_text
from keyconcept.corpus.words import character_grams, words_of
from keyconcept.lazy_regex import lazy_regex
from keyconcept.text.tokens import UNSPACED

_SLICE_CHARS = 1_000_000
_SPELLING = lazy_regex(rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}]]{{3,45}}|\p{{Hangul}}{{2}}", regex.V1)
_UNSPACED = lazy_regex(f"[{UNSPACED}]")
_STRUCTURE_ROW = 10  # of `words_data`: the index's levels, and the segments on each
_LONGEST_STRUCTURE = 3000  # bytes, of which an empty level takes two


class IndexedText:
    """A text and its names as they are indexed: normalized, and followed by the words inside their identifiers."""

    def __init__(self, content: int, names: str, text: str) -> None:
        self.content = content
        self.names, self.body = (f"{each}\n{inner_text(each)}" for each in map(normalized, (names, text)))
        self._columns = _searchable(self.names), _searchable(self.body)

    def checksum(self, words: Iterable[str]) -> int:
        """Of all that it puts into the index, given its distinct words."""
        return zlib.crc32("\0".join([*self._columns, *sorted(words)]).encode())

    def insert(self, store: Store) -> None:
        store.execute("INSERT INTO words (rowid, title, text) VALUES (?, ?, ?)", (self.content, *self._columns))

    def delete(self, store: Store) -> None:
        """The index keeps no text, and is corrupted unless it is given just what was inserted."""
        query = "INSERT INTO words (words, rowid, title, text) VALUES ('delete', ?, ?, ?)"
        store.execute(query, (self.content, *self._columns))


def words_in_slices(text: str) -> Iterator[list[str]]:
    """Cut at spaces, so that a long text's words are never all in memory at once."""
    start = 0
    while start < len(text):
        end = text.find(" ", start + _SLICE_CHARS, start + 2 * _SLICE_CHARS) + 1 or start + 2 * _SLICE_CHARS
        yield words_of(text[start:end]) + character_grams(text[start:end])
        start = end


def count_spellings(store: Store, changes: Counter[str]) -> None:
    """Add to the number of texts that have each word, or take from it. A word that none has is dropped."""
    rows = sorted(
        (plain := folded(word), "" if plain == word else word, change)
        for word, change in changes.items()
        if _SPELLING.fullmatch(word)
    )
    adding = """
        INSERT INTO spellings VALUES (?, ?, ?)
        ON CONFLICT (word, written) DO UPDATE SET texts = texts + excluded.texts"""
    store.executemany(adding, rows)
    fewer = (row[:2] for row in rows if row[2] < 0)
    store.executemany("DELETE FROM spellings WHERE word = ? AND written = ? AND texts <= 0", fewer)


def compact(store: Store) -> bool:
    """Merge the index's segments, which drops deleted texts. False if only a new index will do.

    A deletion only adds a marker for each word, which a merge is sure to drop only if it writes to the last level.
    Older versions of SQLite add two levels with each merge, and take an index of more than 2,000 for corrupt.
    The `secure-delete` option would spare us the merge, but SQLite before 3.42 could no longer read the collection.
    """
    store.execute("INSERT INTO words (words) VALUES ('optimize')")
    structure = value(store, "SELECT block FROM words_data WHERE id = ?", _STRUCTURE_ROW)
    is_last_level_empty = structure.endswith(b"\0\0")
    return not is_last_level_empty and len(structure) <= _LONGEST_STRUCTURE


def _searchable(text: str) -> str:
    """SQLite finds words by their spaces."""
    text = folded(text)
    return text if text.isascii() else _UNSPACED.sub(r" \g<0> ", text)
