"""What search knows of each text: its words in the full-text index, how often it has each term, and what it means."""

import json
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import regex

from keyconcept.arrays import Floats, Ints, locate, unit_rows
from keyconcept.collection.database import Store, storable, value
from keyconcept.corpus.notes import NoteFields
from keyconcept.corpus.similarity import text_meanings, word_meanings
from keyconcept.corpus.words import Vocabulary, words_of
from keyconcept.records import Document
from keyconcept.text.tokens import UNSPACED

# A term is the hash of a stem. It is counted in the text, in the text's names, and in its opening.
TERM = np.dtype([("term", "<u4"), ("in_text", "u1"), ("in_names", "u1"), ("in_opening", "u1")])
NAME_WEIGHT = 3  # of a word in a title or alias
_OPENING_WORDS = 80
_SLICE_CHARS = 1_000_000
_SPELLING = regex.compile(rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}]]{{3,30}}", regex.V1)
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_TEXTS_A_PASS = 5000


@dataclass(frozen=True)
class Statistics:
    """Of the whole collection, as last counted."""

    texts: int
    mean_length: float  # in words
    mean_meaning: Floats
    terms: Ints  # sorted
    frequencies: Ints  # the texts that hold each term

    @classmethod
    def of(cls, store: Store) -> "Statistics":
        """While a first index is still being written, nothing has been counted."""
        saved = dict(map(tuple, store.execute("SELECT name, value FROM statistics")))
        texts, mean_length, *mean_meaning = np.frombuffer(saved["totals"]) if saved else (1, 100, 0)
        terms, frequencies = np.frombuffer(saved.get("terms", b""), "<u4").reshape(2, -1)
        return cls(int(texts), mean_length, np.array(mean_meaning, np.float32), terms, frequencies)

    def frequency(self, terms: Ints) -> Ints:
        rows, is_known = locate(self.terms, terms.astype(np.uint32))
        return np.where(is_known, self.frequencies[rows], 0).astype(np.int64) if len(self.terms) else rows

    def rarity(self, terms: Ints) -> Floats:
        """BM25's inverse document frequency, in the form that is never negative."""
        frequency = self.frequency(terms).clip(1, self.texts)
        return np.log(1 + (self.texts - frequency + 0.5) / (frequency + 0.5))


@dataclass(frozen=True)
class TextProfiles:
    """Of some texts. `terms` holds all their terms, and `rows` tells whose each is."""

    contents: list[int]
    names: list[list[str]]
    rows: Ints
    terms: np.ndarray  # of TERM
    meanings: Floats
    name_meanings: Floats

    @classmethod
    def of(cls, store: Store, contents: Sequence[int]) -> "TextProfiles":
        """In the order of their digests, which is the same however the collection came about."""
        query = """
            SELECT content, terms, meanings, names FROM profiles JOIN contents ON number = content
            WHERE content IN (SELECT value FROM json_each(?)) ORDER BY digest"""
        numbers, terms, meanings, names = zip(*store.execute(query, [json.dumps(list(contents))]), strict=True)
        vectors = np.frombuffer(b"".join(meanings), np.int8).reshape(len(numbers), 2, -1).astype(np.float32)
        rows = np.repeat(np.arange(len(numbers)), [len(each) // TERM.itemsize for each in terms])
        listed = [each.split("\n") for each in names]
        return cls(
            list(numbers), listed, rows, np.frombuffer(b"".join(terms), TERM), *map(unit_rows, vectors.swapaxes(0, 1))
        )

    def __len__(self) -> int:
        return len(self.contents)


def terms_of(stems: Iterable[str]) -> Ints:
    return np.fromiter((zlib.crc32(stem.encode()) for stem in stems), np.int64)


def searchable(text: str) -> str:
    """SQLite finds words by their spaces. Deleting from its index needs this same text again, so it may not change."""
    return text if text.isascii() else _UNSPACED.sub(r" \g<0> ", text)


def add(store: Store, texts: Sequence[tuple[int, Document, NoteFields | None]]) -> None:
    """Many at once, since each distinct word is looked at only once. A note's front matter counts by its values."""
    vocabulary, rows, names, bodies = Vocabulary(), [], [], []
    for content, document, fields in texts:
        fields = fields or NoteFields([], [], [], 0)
        its_names = storable("\n".join(" ".join(name.split()) for name in (document.title, *fields.aliases)))
        extras = storable("\n".join([*fields.tags, *fields.other_values]))
        indexed = _indexed_text(storable(document.text), fields.body_start, extras)
        store.execute(
            "INSERT INTO words (rowid, title, text) VALUES (?, ?, ?)",
            (content, searchable(its_names), searchable(indexed)),
        )
        rows.append((content, its_names, extras, fields.body_start))
        names.append(vocabulary.numbered(words_of(its_names)))
        bodies.append(np.concatenate([vocabulary.numbered(words_of(piece)) for piece in _slices(indexed)]))
    words = vocabulary.words
    stems = vocabulary.stems(np.arange(len(words)))
    term_of_word, meanings = terms_of(vocabulary.stem_texts)[stems], word_meanings(words)
    whole = text_meanings(
        [np.concatenate([name, name, body]) for name, body in zip(names, bodies, strict=True)], meanings
    )
    vectors = np.stack([whole, text_meanings(names, meanings)], axis=1)
    as_bytes = np.rint(127 * vectors / (np.abs(vectors).max(axis=2, keepdims=True) + 1e-9)).astype(np.int8)
    for (content, *rest), name, body, vector in zip(rows, names, bodies, as_bytes, strict=True):
        counts = _term_counts(term_of_word[name], term_of_word[body])
        store.execute(
            "INSERT INTO profiles VALUES (?, ?, ?, ?, ?, ?)", (content, counts.tobytes(), vector.tobytes(), *rest)
        )
    spellings = (pair for pair in zip(words, term_of_word.tolist(), strict=True) if _SPELLING.fullmatch(pair[0]))
    store.executemany("INSERT OR IGNORE INTO spellings VALUES (?, ?)", sorted(spellings))


def remove(store: Store, content: int) -> None:
    query = "SELECT names, text, body_start, extras FROM profiles JOIN texts USING (content) WHERE content = ?"
    if row := store.execute(query, [content]).fetchone():
        words = (content, searchable(row["names"]), searchable(_indexed_text(*tuple(row)[1:])))
        store.execute("INSERT INTO words (words, rowid, title, text) VALUES ('delete', ?, ?, ?)", words)
        store.execute("DELETE FROM profiles WHERE content = ?", [content])
        store.execute("INSERT OR REPLACE INTO settings VALUES ('has_unused_spellings', 1)")


def candidates(store: Store, match: str, limit: int) -> list[int]:
    """The contents that fit an expression of the full-text index, best first by its own BM25."""
    query = f"SELECT rowid FROM words WHERE words MATCH ? ORDER BY bm25(words, {NAME_WEIGHT}, 1), rowid LIMIT ?"
    return [row[0] for row in store.execute(query, (match, limit))] if match else []


def body_start(store: Store, content: int) -> int:
    """Where a text begins, past a note's front matter."""
    return value(store, "SELECT body_start FROM profiles WHERE content = ?", content) or 0


def count_terms(store: Store) -> None:
    terms, frequencies, texts, words, meaning = np.zeros(0, np.uint32), np.zeros(0, np.int64), 0, 0, np.zeros(1)
    rows = store.execute("SELECT terms, meanings FROM profiles")
    while part := rows.fetchmany(_TEXTS_A_PASS):
        counts = np.frombuffer(b"".join(row[0] for row in part), TERM)
        found, document_frequencies = np.unique(counts["term"], return_counts=True)
        terms, places = np.unique(np.concatenate([terms, found]), return_inverse=True)
        frequencies = np.bincount(places, np.concatenate([frequencies, document_frequencies])).astype(np.int64)
        vectors = np.frombuffer(b"".join(row[1] for row in part), np.int8).reshape(len(part), 2, -1)[:, 0]
        texts, words = texts + len(part), words + int(counts["in_text"].sum())
        meaning = meaning + unit_rows(vectors.astype(float)).sum(axis=0)
    texts = max(texts, 1)
    totals = np.array([texts, max(words / texts, 1), *(meaning / texts).round(6)], float)
    saved = {"totals": totals.tobytes(), "terms": np.concatenate([terms, frequencies]).astype("<u4").tobytes()}
    store.executemany("INSERT OR REPLACE INTO statistics VALUES (?, ?)", saved.items())
    if store.execute("DELETE FROM settings WHERE name = 'has_unused_spellings'").rowcount:
        in_use = set(terms.tolist())
        unused = [(word,) for word, term in store.execute("SELECT * FROM spellings") if term not in in_use]
        store.executemany("DELETE FROM spellings WHERE word = ?", unused)


def _indexed_text(text: str, body_start: int, extras: str) -> str:
    return f"{text[body_start:]}\n{extras}"


def _slices(text: str) -> Iterable[str]:
    """Cut at spaces, so that a long text's words are never all in memory at once."""
    start = 0
    while start < len(text):
        end = text.find(" ", start + _SLICE_CHARS, start + 2 * _SLICE_CHARS) + 1 or start + 2 * _SLICE_CHARS
        yield text[start:end]
        start = end


def _term_counts(names: Ints, body: Ints) -> np.ndarray:
    terms, places = np.unique(np.concatenate([names, body]), return_inverse=True)
    counts = np.zeros(len(terms), TERM)
    counts["term"] = terms
    parts = {"in_names": places[: len(names)], "in_text": places[len(names) :]}
    for field, its_places in (parts | {"in_opening": parts["in_text"][:_OPENING_WORDS]}).items():
        counts[field] = np.bincount(its_places, minlength=len(terms)).clip(max=255)
    return counts
