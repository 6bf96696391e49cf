"""What search knows of each text: its words in the full-text index, how often it has each term, and what it means."""

import json
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from keyconcept.arrays import Floats, Ints, locate, unit_rows
from keyconcept.collection import full_text
from keyconcept.collection.database import Store, run_script, save_setting, setting, storable, value
from keyconcept.collection.folding import folded
from keyconcept.collection.full_text import IndexedText, words_in_slices
from keyconcept.corpus.notes import NoteFields
from keyconcept.corpus.similarity import text_meanings, word_meanings
from keyconcept.corpus.words import Vocabulary, stems_of
from keyconcept.records import Document

# Raise it when a text would be indexed differently. Collections then get a new index when they are opened.
INDEX_VERSION = 2
# A term is the hash of a stem. It is counted in the text, in the text's names, and in its opening.
TERM = np.dtype([("term", "<u4"), ("in_text", "u1"), ("in_names", "u1"), ("in_opening", "u1")])
NAME_WEIGHT = 3  # of a word in a title or alias
_OPENING_WORDS = 80
_TEXTS_A_PASS, _TEXTS_A_REBUILD_PASS = 5000, 500
_SOURCES = "SELECT content, names, extras, body_start, text FROM profiles JOIN texts USING (content)"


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


class _Source(NamedTuple):
    """All that a profile is made from."""

    content: int
    names: str
    extras: str
    body_start: int
    text: str

    def indexed(self) -> IndexedText:
        return IndexedText(self.content, self.names, f"{self.text[self.body_start :]}\n{self.extras}")


def terms_of(stems: Iterable[str]) -> Ints:
    return np.fromiter((zlib.crc32(stem.encode()) for stem in stems), np.int64)


def reset(store: Store) -> None:
    """Make the tables of search, empty and as this release lays them out."""
    run_script(store, "search-index.sql")


def add(store: Store, texts: Sequence[tuple[int, Document, NoteFields | None]]) -> None:
    """Many at once, since each distinct word is looked at only once. A note's front matter counts by its values."""
    sources = []
    for content, document, fields in texts:
        fields = fields or NoteFields([], [], [], 0)
        names = storable("\n".join(" ".join(name.split()) for name in (document.title, *fields.aliases)))
        extras = storable("\n".join([*fields.tags, *fields.other_values]))
        sources.append(_Source(content, names, extras, fields.body_start, storable(document.text)))
    _index(store, sources)


def remove(store: Store, content: int) -> None:
    """Call it while the text is still stored, and `erase_removed` later in the same transaction."""
    if not (row := store.execute(f"{_SOURCES} WHERE content = ?", [content]).fetchone()):
        return
    text = _Source(*row).indexed()
    words = {word for part in (text.names, text.body) for piece in words_in_slices(part) for word in piece}
    if text.checksum(words) == value(store, "SELECT checksum FROM profiles WHERE content = ?", content):
        text.delete(store)
        full_text.count_spellings(store, Counter(dict.fromkeys(words, -1)))
    else:  # another version of Python or of a library read some letter differently
        save_setting(store, "needs_new_index", 1)
    store.execute("DELETE FROM profiles WHERE content = ?", [content])
    save_setting(store, "has_removed_words", 1)


def erase_removed(store: Store) -> None:
    """Leave no word of a removed text in the index. It costs nothing if none was removed. Call `count_terms` after."""
    if setting(store, "has_removed_words"):
        if setting(store, "needs_new_index") or not full_text.compact(store):
            _rebuild(store)
        store.execute("DELETE FROM settings WHERE name IN ('has_removed_words', 'needs_new_index')")


def stored_text(store: Store, content: int) -> str:
    """All that is searched of a text: its names, its body and the values of its front matter."""
    source = _Source(*store.execute(f"{_SOURCES} WHERE content = ?", [content]).fetchone())
    return "\n".join([source.names, source.text[source.body_start :], source.extras])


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


def _index(store: Store, sources: Sequence[_Source]) -> None:
    vocabulary, checksums = Vocabulary(), []
    names: list[Ints] = []
    bodies: list[Ints] = []
    spellings: Counter[str] = Counter()
    for source in sources:
        text, distinct = source.indexed(), set[str]()
        text.insert(store)
        for part, numbered in ((text.names, names), (text.body, bodies)):
            pieces = []
            for piece in words_in_slices(part):
                distinct.update(piece)
                pieces.append(vocabulary.numbered(piece))
            numbered.append(np.concatenate(pieces))
        spellings.update(distinct)
        checksums.append(text.checksum(distinct))
    full_text.count_spellings(store, spellings)
    words = list(map(folded, vocabulary.words))
    term_of_word, meanings = terms_of(stems_of(words)), word_meanings(words)
    whole = text_meanings(
        [np.concatenate([name, name, body]) for name, body in zip(names, bodies, strict=True)], meanings
    )
    vectors = np.stack([whole, text_meanings(names, meanings)], axis=1)
    as_bytes = np.rint(127 * vectors / (np.abs(vectors).max(axis=2, keepdims=True) + 1e-9)).astype(np.int8)
    for source, name, body, vector, checksum in zip(sources, names, bodies, as_bytes, checksums, strict=True):
        counts = _term_counts(term_of_word[name], term_of_word[body])
        row = (source.content, counts.tobytes(), vector.tobytes(), source.names, source.extras, source.body_start)
        store.execute("INSERT OR REPLACE INTO profiles VALUES (?, ?, ?, ?, ?, ?, ?)", (*row, checksum))


def _rebuild(store: Store) -> None:
    store.execute("INSERT INTO words (words) VALUES ('delete-all')")
    store.execute("DELETE FROM spellings")
    query, last = f"{_SOURCES} WHERE content > ? ORDER BY content LIMIT {_TEXTS_A_REBUILD_PASS}", -1
    while sources := [_Source(*row) for row in store.execute(query, [last])]:
        _index(store, sources)
        last = sources[-1].content


def _term_counts(names: Ints, body: Ints) -> np.ndarray:
    terms, places = np.unique(np.concatenate([names, body]), return_inverse=True)
    counts = np.zeros(len(terms), TERM)
    counts["term"] = terms
    parts = {"in_names": places[: len(names)], "in_text": places[len(names) :]}
    for field, its_places in (parts | {"in_opening": parts["in_text"][:_OPENING_WORDS]}).items():
        counts[field] = np.bincount(its_places, minlength=len(terms)).clip(max=255)
    return counts
