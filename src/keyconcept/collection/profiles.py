"""What search knows of each text: its words in the full-text index, how often it has each term, and what it means."""

import json
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from keyconcept.arrays import Floats, Ints, unit_rows
from keyconcept.collection import full_text
from keyconcept.collection.database import Store, run_script, save_setting, setting, storable, value
from keyconcept.collection.folding import folded, normalized
from keyconcept.collection.full_text import IndexedText, words_in_slices
from keyconcept.corpus.meanings import pooled_meanings, text_meanings, word_meanings
from keyconcept.corpus.notes import NoteFields
from keyconcept.corpus.words import Vocabulary, stems_of
from keyconcept.records import Document

# Raise it when a text would be indexed differently. Collections then get a new index when they are opened.
INDEX_VERSION = 3
# A term is the hash of a stem. It is counted in the text, in the text's names, and in its opening.
TERM = np.dtype([("term", "<u4"), ("in_text", "u1"), ("in_names", "u1"), ("in_opening", "u1")])
NAME_WEIGHT = 3  # of a word in a title or alias
_OPENING_WORDS = 80
_TEXTS_A_REBUILD_PASS = 500
_SOURCES = """
    SELECT content, names, tags, extras, body_start, text, language
    FROM profiles JOIN texts USING (content) JOIN contents ON number = content"""


@dataclass(frozen=True)
class TextProfiles:
    """Of some texts. `terms` holds all their terms, and `rows` tells whose each is."""

    contents: list[int]
    languages: list[str]
    names: list[list[str]]
    rows: Ints
    terms: np.ndarray  # of TERM
    meanings: Floats
    name_meanings: Floats

    @classmethod
    def of(cls, store: Store, contents: Sequence[int]) -> "TextProfiles":
        """In the order of their digests, which is the same however the collection came about."""
        query = """
            SELECT content, language, terms, meanings, names FROM profiles JOIN contents ON number = content
            WHERE content IN (SELECT value FROM json_each(?)) ORDER BY digest"""
        if not (found := store.execute(query, [json.dumps(list(contents))]).fetchall()):
            return cls([], [], [], np.zeros(0, np.int64), np.zeros(0, TERM), np.zeros((0, 1)), np.zeros((0, 1)))
        numbers, languages, terms, meanings, names = zip(*found, strict=True)
        vectors = np.frombuffer(b"".join(meanings), np.int8).reshape(len(numbers), 2, -1).astype(np.float32)
        rows = np.repeat(np.arange(len(numbers)), [len(each) // TERM.itemsize for each in terms])
        listed = [each.split("\n") for each in names]
        all_terms = np.frombuffer(b"".join(terms), TERM)
        return cls(list(numbers), list(languages), listed, rows, all_terms, *map(unit_rows, vectors.swapaxes(0, 1)))

    def __len__(self) -> int:
        return len(self.contents)


class _Source(NamedTuple):
    """All that a profile is made from."""

    content: int
    names: str
    tags: str
    extras: str
    body_start: int
    text: str
    language: str

    @property
    def body(self) -> str:
        return "\n".join([self.text[self.body_start :], self.tags, self.extras])

    def indexed(self) -> IndexedText:
        return IndexedText(self.content, self.names, self.body)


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
        tags, extras = (storable("\n".join(each)) for each in (fields.tags, fields.other_values))
        language = value(store, "SELECT language FROM contents WHERE number = ?", content)
        sources.append(_Source(content, names, tags, extras, fields.body_start, storable(document.text), language))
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
    """Leave no word of a removed text in the index. It costs nothing if none was removed. Recount after."""
    if setting(store, "has_removed_words"):
        if setting(store, "needs_new_index") or not full_text.compact(store):
            _rebuild(store)
        store.execute("DELETE FROM settings WHERE name IN ('has_removed_words', 'needs_new_index')")


def stored_text(store: Store, content: int) -> str:
    """All that is searched of a text: its names, its body and the values of its front matter."""
    source = _Source(*store.execute(f"{_SOURCES} WHERE content = ?", [content]).fetchone())
    return f"{source.names}\n{source.body}"


def candidates(store: Store, match: str, limit: int, among: set[int] | None = None) -> list[int]:
    """The contents that fit an expression of the full-text index, best first by its own BM25."""
    # The plus keeps SQLite from searching the index anew for each of them.
    within = "" if among is None else "AND +rowid IN (SELECT value FROM json_each(:among))"
    query = f"""
        SELECT rowid FROM words WHERE words MATCH :match {within}
        ORDER BY bm25(words, {NAME_WEIGHT}, 1), rowid LIMIT :limit"""
    asked = {"match": match, "limit": limit, "among": json.dumps(list(among or ()))}
    return [row[0] for row in store.execute(query, asked)] if match else []


def body_start(store: Store, content: int) -> int:
    """Where a text begins, past a note's front matter."""
    return value(store, "SELECT body_start FROM profiles WHERE content = ?", content) or 0


def as_bytes(vectors: Floats) -> np.ndarray:
    """Only their directions are kept."""
    return np.rint(127 * vectors / (np.abs(vectors).max(axis=-1, keepdims=True) + 1e-9)).astype(np.int8)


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
    wholes = [np.concatenate([name, name, body]) for name, body in zip(names, bodies, strict=True)]
    vectors = np.stack([pooled_meanings(wholes, meanings), pooled_meanings(names, meanings)], axis=1)
    if others := [row for row, source in enumerate(sources) if source.language not in ("en", "")]:
        pairs = ((f"{each.names} {each.names} {each.body}", each.names) for each in map(sources.__getitem__, others))
        both = text_meanings([normalized(text) for pair in pairs for text in pair], is_english=False)
        vectors[others] = both.reshape(len(others), 2, -1)
    for source, name, body, vector, checksum in zip(sources, names, bodies, as_bytes(vectors), checksums, strict=True):
        counts = _term_counts(term_of_word[name], term_of_word[body])
        row = (source.content, counts.tobytes(), vector.tobytes(), source.names, source.tags, source.extras)
        store.execute(
            "INSERT OR REPLACE INTO profiles VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (*row, source.body_start, checksum)
        )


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
