"""Static vectors for any word, made from the vectors of its WordPiece pieces."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np

from keyconcept.arrays import Arrays, Floats, Ints, expand, mean_ranges, offsets_of, reduce_ranges
from keyconcept.text.tokens import BREAK

# The first three rows of every table.
SPECIAL_PIECES = ("[PAD]", "[UNK]", "[SEP]")
_PAD, _UNKNOWN, _BREAK = range(3)
_LONGEST_WORD = 60
_MOST_PIECES = 12
_PLAIN_MARKS = str.maketrans("’‘“”‐‑–", "''\"\"---")


class Pieces:
    """Greedy longest-match WordPiece, on one token at a time."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self._rows = {name: row for row, name in enumerate(names)}
        self.split = lru_cache(maxsize=100_000)(self._split)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Pieces, (self.names,)

    def __contains__(self, name: str) -> bool:
        return name in self._rows

    def of_forms(self, forms: Sequence[str]) -> tuple[Ints, Ints]:
        """The rows of all the forms' pieces, and the offsets where each form's rows begin and the last ends."""
        rows = list(map(self.split, forms))
        bounds = offsets_of(np.fromiter(map(len, rows), np.int64, len(rows)))
        return np.fromiter(chain.from_iterable(rows), np.int64, int(bounds[-1])), bounds

    def _split(self, form: str) -> tuple[int, ...]:
        if form in ("", BREAK):
            return (_BREAK if form else _PAD,)
        word = form[:_LONGEST_WORD].lower()
        if not word.isascii():
            word = "".join(c for c in unicodedata.normalize("NFKD", word) if not unicodedata.combining(c))
            word = word.translate(_PLAIN_MARKS)
        if word in self._rows and word[0] != "#":
            return (self._rows[word],)
        rows: list[int] = []
        # No piece holds a hyphen or a space, and the parts of a compound are mostly in the cache.
        if len(parts := word.replace("-", " - ").split(" ")) > 1 and word != "-":
            return tuple([row for part in parts if part for row in self.split(part)][-_MOST_PIECES:]) or (_UNKNOWN,)
        start = 0
        while start < len(word):
            prefix = "##" if start and word[start - 1 : start + 1].isalnum() else ""
            for end in range(len(word), start, -1):
                if (row := self._rows.get(prefix + word[start:end])) is not None:
                    break
            else:
                row, end = _UNKNOWN, start + 1
            rows.append(row)
            start = end
        return tuple(rows[-_MOST_PIECES:]) or (_UNKNOWN,)


@dataclass(frozen=True)
class WordVectors:
    """One row for each form. `meaning` is a sum over pieces, whose length says how much the word matters."""

    meaning: Floats
    mean_syntax: Floats
    last_syntax: Floats
    piece_count: Ints


def quantize_rows(vectors: Floats) -> tuple[Ints, Floats]:
    """Bytes, and the scale of each row."""
    scale = np.abs(vectors).max(axis=1, keepdims=True) / 127 + 1e-9
    return np.rint(vectors / scale).astype(np.int8), scale.astype(np.float32)


class WordTable:
    """Two vectors for each piece, kept as bytes with one scale a row."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self.pieces = Pieces(arrays["pieces"].tobytes().decode().split("\n"))

    @classmethod
    def quantize(cls, names: Sequence[str], meaning: Floats, syntax: Floats) -> "WordTable":
        arrays: Arrays = {"pieces": np.frombuffer("\n".join(names).encode(), np.uint8)}
        for kind, vectors in (("meaning", meaning), ("syntax", syntax)):
            arrays[kind], arrays[f"{kind}_scale"] = quantize_rows(vectors)
        return cls(arrays)

    def rows(self, kind: str, rows: Ints | slice = slice(None)) -> Floats:
        vectors = self.arrays[kind][rows].astype(np.float32)
        vectors *= self.arrays[f"{kind}_scale"][rows]
        return vectors

    def vectors(self, forms: Sequence[str]) -> WordVectors:
        rows, bounds = self.pieces.of_forms(forms)
        start, stop, counts = bounds[:-1], bounds[1:], np.diff(bounds)
        # Most words are one piece, and need no sum.
        meaning, last_syntax = self.rows("meaning", rows[start]), self.rows("syntax", rows[stop - 1])
        mean_syntax, split = last_syntax.copy(), np.flatnonzero(counts > 1)
        pieces, bounds = rows[expand(start[split], stop[split])], offsets_of(counts[split])
        meaning[split] = reduce_ranges(np.add, self.rows("meaning", pieces), bounds[:-1], bounds[1:])
        mean_syntax[split] = mean_ranges(self.rows("syntax", pieces), bounds[:-1], bounds[1:])
        return WordVectors(meaning, mean_syntax, last_syntax, counts)
