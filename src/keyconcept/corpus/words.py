"""Texts as plain words and their stems, for comparing whole documents.

These are the words of SQLite's full-text index, and its stems, so they do not change with our tokenizer.
"""

import atexit
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import count

import numpy as np
import regex

from keyconcept.arrays import Ints
from keyconcept.lazy_regex import lazy_regex
from keyconcept.text.tokens import UNSPACED

_FTS_TOKENIZER = "porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'"  # as in `search-index.sql`
# In scripts without spaces, each character counts as a word.
WORD = lazy_regex(rf"[{UNSPACED}]|[[\p{{L}}\p{{N}}]--[{UNSPACED}]][[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]*+", regex.V1)
_UNSPACED_RUN = lazy_regex(f"[{UNSPACED}]+")
_ALPHABETIC = lazy_regex(r"\p{Line_Break=Complex_Context}")  # Thai and its neighbours
_ASCII_GAPS = {code: " " for code in range(128) if not chr(code).isalnum()}
_TYPOGRAPHY = "‘’“”–—…"
_stemming = threading.Lock()


def words_of(text: str) -> list[str]:
    """In lower case."""
    text = text.lower()
    for mark in () if text.isascii() else _TYPOGRAPHY:
        text = text.replace(mark, " ")
    return text.translate(_ASCII_GAPS).split() if text.isascii() else WORD.findall(text)  # the first is faster


def character_grams(text: str) -> list[str]:
    """What stands in for words where there are no spaces: each two characters in a row, or three of an alphabet."""
    grams: list[str] = []
    for run in () if text.isascii() else _UNSPACED_RUN.findall(text):
        size = 3 if _ALPHABETIC.match(run) else 2
        grams += [run[start : start + size] for start in range(max(len(run) - size + 1, 1))]
    return grams


def is_unspaced(word: str) -> bool:
    return bool(_UNSPACED_RUN.match(word))


def is_mere_letter(word: str) -> bool:
    """Unlike a Chinese character, which has a meaning."""
    return bool(_ALPHABETIC.fullmatch(word))


def stems_of(words: Sequence[str]) -> list[str]:
    """Porter's stems, without accents."""
    if not words:
        return []
    pieces: list[list[str]] = [[] for _ in words]
    with _stemming:
        database = _stemmer()
        try:
            database.executemany("INSERT INTO words (rowid, word) VALUES (?, ?)", enumerate(words))
            for place, stem in database.execute("SELECT doc, term FROM stems ORDER BY doc, offset"):
                pieces[place].append(stem)
        finally:
            database.rollback()
    return [" ".join(its_pieces) or word for word, its_pieces in zip(words, pieces, strict=True)]


@cache
def _stemmer() -> sqlite3.Connection:
    """An empty full-text index: SQLite offers its stemmer in no other way."""
    database = sqlite3.connect(":memory:", check_same_thread=False)
    database.execute(f'''CREATE VIRTUAL TABLE words USING fts5 (word, content = '', tokenize = "{_FTS_TOKENIZER}")''')
    database.execute("CREATE VIRTUAL TABLE stems USING fts5vocab (words, instance)")
    atexit.register(database.close)
    return database


class Vocabulary:
    """Numbers the distinct words of many texts, and their stems."""

    def __init__(self) -> None:
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._stem_numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._stem_of_word: Ints = np.zeros(0, np.int32)

    @property
    def words(self) -> list[str]:
        return list(self._numbers)

    @property
    def stem_texts(self) -> list[str]:
        return list(self._stem_numbers)

    @property
    def stem_count(self) -> int:
        return len(self._stem_numbers)

    def numbered(self, words: Iterable[str]) -> Ints:
        return np.fromiter(map(self._numbers.__getitem__, words), np.int32)

    def stems(self, numbers: Ints) -> Ints:
        """The stem's number for each word's. Number all words first, since stemming pays only in bulk."""
        if len(self._stem_of_word) < len(self._numbers):
            stems = stems_of(self.words[len(self._stem_of_word) :])
            new = np.fromiter(map(self._stem_numbers.__getitem__, stems), np.int32)
            self._stem_of_word = np.concatenate([self._stem_of_word, new])
        return self._stem_of_word[numbers]
