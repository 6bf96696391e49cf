"""What search knows of the whole collection: how rare each term is, and where each text lies by meaning."""

import json
from dataclasses import dataclass

import numpy as np

from keyconcept.arrays import Floats, Ints, locate, unit_rows
from keyconcept.collection.database import Store, setting
from keyconcept.collection.profiles import TERM, as_bytes

_TEXTS_A_PASS = 5000
# A language's mean meaning is taken as if so many empty texts were among its own, or a lone text would be the mean.
_EMPTY_TEXTS = 5
_last_read: tuple[bytes, "Statistics"] | None = None


@dataclass(frozen=True)
class VectorIndex:
    """A vector for each of some contents."""

    contents: Ints  # sorted
    vectors: Floats

    @classmethod
    def unpacked(cls, packed: bytes, width: int) -> "VectorIndex":
        rows = np.frombuffer(packed, _row_type(width))
        return cls(rows["content"].astype(np.int64), unit_rows(rows["vector"].astype(np.float32)))

    def of(self, contents: list[int], width: int) -> Floats:
        """Zeros for a content that it lacks."""
        if not len(self.contents):
            return np.zeros((len(contents), width), np.float32)
        rows, is_known = locate(self.contents, np.array(contents))
        return self.vectors[rows] * is_known[:, None]

    def nearest(self, vector: Floats, count: int, lowest: float, among: set[int] | None = None) -> list[int]:
        cosines = self.vectors @ vector if len(self.contents) else np.zeros(0)
        rows = np.flatnonzero(cosines >= lowest)
        rows = rows if among is None else rows[np.isin(self.contents[rows], list(among))]
        return self.contents[rows[np.argsort(-cosines[rows], kind="stable")[:count]]].tolist()


@dataclass(frozen=True)
class Statistics:
    """As last counted. While a first index is still being written, nothing has been."""

    texts: int
    mean_length: float  # in words
    languages: list[str]  # the commonest first
    terms: Ints  # sorted
    frequencies: Ints  # the texts that hold each term
    topics: VectorIndex  # the meaning of each text and its names, less the mean of its language
    encodings: VectorIndex  # empty unless the model has an encoder

    @classmethod
    def of(cls, store: Store) -> "Statistics":
        global _last_read
        revision, last = setting(store, "revision"), _last_read
        if not last or last[0] != revision:
            last = _last_read = revision, cls._read(store)
        return last[1]

    @classmethod
    def _read(cls, store: Store) -> "Statistics":
        saved = dict(map(tuple, store.execute("SELECT name, value FROM statistics")))
        texts, mean_length, languages, widths = json.loads(saved.get("totals", "[1, 100, [], [1, 1]]"))
        terms, frequencies = np.frombuffer(saved.get("terms", b""), "<u4").reshape(2, -1)
        topics, encodings = map(VectorIndex.unpacked, (saved.get("topics", b""), saved.get("encodings", b"")), widths)
        return cls(texts, mean_length, languages or ["en"], terms, frequencies, topics, encodings)

    def frequency(self, terms: Ints) -> Ints:
        rows, is_known = locate(self.terms, terms.astype(np.uint32))
        return np.where(is_known, self.frequencies[rows], 0).astype(np.int64) if len(self.terms) else rows

    def rarity(self, terms: Ints) -> Floats:
        return self.rarity_at(self.frequency(terms))

    def rarity_at(self, frequency: Ints | Floats) -> Floats:
        """BM25's inverse document frequency, in the form that is never negative."""
        frequency = frequency.clip(1, self.texts)
        return np.log(1 + (self.texts - frequency + 0.5) / (frequency + 0.5))


def recount(store: Store) -> None:
    terms, frequencies, words = np.zeros(0, np.uint32), np.zeros(0, np.int64), 0
    rows = store.execute("SELECT terms FROM profiles")
    while part := rows.fetchmany(_TEXTS_A_PASS):
        counts = np.frombuffer(b"".join(row[0] for row in part), TERM)
        found, document_frequencies = np.unique(counts["term"], return_counts=True)
        terms, places = np.unique(np.concatenate([terms, found]), return_inverse=True)
        frequencies = np.bincount(places, np.concatenate([frequencies, document_frequencies])).astype(np.int64)
        words += int(counts["in_text"].sum())
    by_count = "SELECT language, count(*) FROM contents GROUP BY language ORDER BY 2 DESC, language"
    languages = {code or "en": count for code, count in store.execute(by_count)}
    texts, topics, encodings = max(sum(languages.values()), 1), _topics(store), _encodings(store)
    widths = [each["vector"].shape[1] for each in (topics, encodings)]
    saved = {
        "totals": json.dumps([texts, max(words / texts, 1), list(languages), widths]),
        "terms": np.concatenate([terms, frequencies]).astype("<u4").tobytes(),
        "topics": topics.tobytes(),
        "encodings": encodings.tobytes(),
    }
    store.executemany("INSERT OR REPLACE INTO statistics VALUES (?, ?)", saved.items())


def _topics(store: Store) -> np.ndarray:
    query = "SELECT content, language, meanings FROM profiles JOIN contents ON number = content ORDER BY content"
    if not (rows := store.execute(query).fetchall()):
        return np.zeros(0, _row_type(1))
    contents, codes, packed = zip(*rows, strict=True)
    both = np.frombuffer(b"".join(packed), np.int8).reshape(len(rows), 2, -1)
    wholes, names = (unit_rows(both[:, part].astype(float)) for part in range(2))
    languages = np.array(codes)
    for code in set(codes):
        own = languages == code
        wholes[own] -= (wholes[own].sum(axis=0) / (own.sum() + _EMPTY_TEXTS)).round(6)
    return _packed(contents, as_bytes(unit_rows(wholes) + names / 2))


def _encodings(store: Store) -> np.ndarray:
    if not (rows := store.execute("SELECT content, vector FROM encodings ORDER BY content").fetchall()):
        return np.zeros(0, _row_type(1))
    contents, packed = zip(*rows, strict=True)
    return _packed(contents, np.frombuffer(b"".join(packed), np.int8).reshape(len(rows), -1))


def _packed(contents: tuple[int, ...], vectors: np.ndarray) -> np.ndarray:
    rows = np.zeros(len(contents), _row_type(vectors.shape[1]))
    rows["content"], rows["vector"] = contents, vectors
    return rows


def _row_type(width: int) -> np.dtype:
    return np.dtype([("content", "<u4"), ("vector", "i1", (width,))])
