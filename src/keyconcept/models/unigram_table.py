"""Static vectors for a word of any language, made from the vectors of its SentencePiece pieces."""

import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np

from keyconcept.arrays import Arrays, Floats, Ints
from keyconcept.lazy_regex import lazy_regex
from keyconcept.models.folder import BUNDLED, ModelFolder
from keyconcept.models.word_table import Pieces, WordTable
from keyconcept.text.particles import KOREAN_PARTICLES
from keyconcept.text.tokens import BREAK, UNSPACED

BUNDLED_FOLDER = BUNDLED / "multilingual"
# The rows that XLM-R's vocabulary has for them.
_PADDING, _BREAK, _UNKNOWN = 1, 2, 3
_WORD_START = "▁"
_LONGEST_PIECE, _LONGEST_WORD, _MOST_PIECES = 16, 60, 12
_UNKNOWN_COST = 300
_FOLLOWS_NO_SPACE = lazy_regex(rf"[{UNSPACED}]|[^\w(“«\"]")
# A vector's entries take four bits each. These levels lose least of a normal distribution (Max 1960).
_POSITIVE_LEVELS = (0.128, 0.388, 0.657, 0.942, 1.256, 1.618, 2.069, 2.733)
LEVELS = np.array([*(-level for level in reversed(_POSITIVE_LEVELS)), *_POSITIVE_LEVELS], np.float32)
_LEVELS_OF_BYTE = np.column_stack([LEVELS.repeat(16), np.tile(LEVELS, 16)])


class UnigramPieces(Pieces):
    """The split whose pieces are likeliest together (Kudo 2018). A cost is ten times a negated log probability."""

    def __init__(self, names: Sequence[str], costs: bytes) -> None:
        super().__init__(names)
        self._costs = costs

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return UnigramPieces, (self.names, self._costs)

    def _split(self, form: str) -> tuple[int, ...]:
        if form in ("", BREAK):
            return (_BREAK if form else _PADDING,)
        word = unicodedata.normalize("NFKC", form[:_LONGEST_WORD]).replace(" ", _WORD_START).replace("’", "'")
        if word.isupper() and len(word) > 4:
            word = word.capitalize()
        if not (_FOLLOWS_NO_SPACE.match(word) or word in KOREAN_PARTICLES):
            word = _WORD_START + word
        row_of, costs = self._rows.get, self._costs
        if (whole := row_of(word)) is not None:
            return (whole,)
        best: list[tuple[int, tuple[int, ...]]] = [(0, ())]
        for end in range(1, len(word) + 1):
            lowest, last, since = best[-1][0] + _UNKNOWN_COST, _UNKNOWN, end - 1
            for start in range(max(end - _LONGEST_PIECE, 0), end):
                if (row := row_of(word[start:end])) and (cost := best[start][0] + costs[row]) < lowest:
                    lowest, last, since = cost, row, start
            best.append((lowest, (*best[since][1], last)))
        return best[-1][1][-_MOST_PIECES:] or (_UNKNOWN,)


class UnigramTable(WordTable):
    """A piece's `meaning` is longer the rarer it is. Its `syntax` ends in its cost, and whether it begins a word."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self.pieces = UnigramPieces(arrays["pieces"].tobytes().decode().split("\n"), arrays["costs"].tobytes())

    def rows(self, kind: str, rows: Ints | slice = slice(None)) -> Floats:
        packed = self.arrays[kind][rows]
        vectors = _LEVELS_OF_BYTE.take(packed, axis=0).reshape(len(packed), 2 * packed.shape[1])
        vectors *= self.arrays[f"{kind}_scale"]
        if kind == "meaning":
            vectors *= self.arrays["weights"][rows, None] / np.float32(255)
            return vectors
        rarity = self.arrays["costs"][rows] / np.float32(20) - 5
        return np.column_stack([vectors, rarity, self.arrays["begins_word"][rows]])


@cache
def bundled_table() -> UnigramTable:
    """That of the multilingual model, which search and books read too."""
    return UnigramTable(ModelFolder.open(BUNDLED_FOLDER).arrays("words"))


def packed(vectors: Floats) -> tuple[np.ndarray, Floats]:
    """Two entries to a byte, and the scale of each column."""
    scale = np.sqrt(np.square(vectors).mean(axis=0))
    levels = np.searchsorted((LEVELS[1:] + LEVELS[:-1]) / 2, vectors / scale).astype(np.uint8)
    return levels[:, 0::2] << 4 | levels[:, 1::2], scale.astype(np.float32)
