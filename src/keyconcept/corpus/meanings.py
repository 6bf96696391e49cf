"""What words and texts mean, as vectors. All languages share the space of the English word table."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
import regex

from keyconcept.arrays import Floats, Ints, unit_rows
from keyconcept.corpus.similarity import nearest
from keyconcept.corpus.words import Vocabulary
from keyconcept.lazy_regex import lazy_regex
from keyconcept.models import unigram_table
from keyconcept.models.folder import BUNDLED, ModelFolder
from keyconcept.models.word_table import WordTable
from keyconcept.text.tokens import UNSPACED

_WORDS_A_PASS = 20_000
_ALIGNED_WORDS = 8000
_LETTERS_A_PIECE = 5
# The multilingual table tells `Kette` from `kette`, and splits a run without spaces by itself.
WRITTEN_WORD = lazy_regex(rf"[{UNSPACED}]{{1,12}}|[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]++", regex.V1)
_UNSPACED = lazy_regex(f"[{UNSPACED}]")


def word_meanings(words: Sequence[str], *, is_english: bool = True) -> Floats:
    """A vector for each word, whose length says how much the word matters."""
    table = _english_table() if is_english else unigram_table.bundled_table()
    passes = range(0, len(words), _WORDS_A_PASS)
    parts = [table.vectors(words[first : first + _WORDS_A_PASS]).meaning for first in passes]
    meanings = np.concatenate(parts) if parts else table.rows("meaning", slice(0))
    return meanings if is_english else meanings @ _rotation_to_english()


def pooled_meanings(texts: Sequence[Ints], meanings: Floats) -> Floats:
    """A vector of length 1 for each text, given as its words' rows in `meanings`. Repeats count less and less."""
    vectors = np.zeros((len(texts), meanings.shape[1]), np.float32)
    for vector, words in zip(vectors, texts, strict=True):
        distinct, counts = np.unique(words, return_counts=True)
        vector += np.sqrt(counts, dtype=np.float32) @ meanings[distinct]
    return unit_rows(vectors)


def text_meanings(texts: Sequence[str], *, is_english: bool) -> Floats:
    vocabulary = Vocabulary()
    numbered = [vocabulary.numbered(word[0] for word in WRITTEN_WORD.finditer(text)) for text in texts]
    return pooled_meanings(numbered, word_meanings(vocabulary.words, is_english=is_english))


def near_words(words: Sequence[str], count: int) -> tuple[list[str], Floats]:
    """The `count` common English words that are closest in meaning to each, all in one list, and their cosines."""
    near, cosines = zip(*(_near_word(word, count) for word in words), strict=True)
    return [each for its in near for each in its], np.array(cosines)


@lru_cache(maxsize=20_000)
def _near_word(word: str, count: int) -> tuple[list[str], Floats]:
    (places,), (cosines,) = nearest((_common_directions() @ unit_rows(word_meanings([word]))[0])[None], count)
    return [_common_words()[place] for place in places], cosines


def is_english_word(word: str) -> bool:
    """Whether it is among the twenty thousand or so commonest."""
    return word.isalpha() and len(word) > 2 and word in _english_table().pieces


def is_word_of_some_language(word: str) -> bool:
    """A word splits into few pieces, and a string of random letters into many."""
    if _UNSPACED.match(word):
        return True
    split = unigram_table.bundled_table().pieces.split
    allowed = 1 + len(word) // (_LETTERS_A_PIECE if word.isascii() else 2)
    return word.isalpha() and min(len(split(form)) for form in (word, word.lower(), word.capitalize())) <= allowed


@cache
def _english_table() -> WordTable:
    """The default model's, whichever model extracts."""
    return WordTable(ModelFolder.open(BUNDLED / "fast").arrays("words"))


@cache
def _common_words() -> list[str]:
    return [piece for piece in _english_table().pieces.names if piece.isalpha() and len(piece) > 2]


@cache
def _common_directions() -> Floats:
    rows, _ = _english_table().pieces.of_forms(_common_words())
    return unit_rows(_english_table().rows("meaning", rows))


@cache
def _rotation_to_english() -> Floats:
    """Keeps all angles, and brings the two tables' vectors of English words closest (orthogonal Procrustes)."""
    words = _common_words()[:_ALIGNED_WORDS]
    own, english = (
        table.vectors(words).meaning.astype(float) for table in (unigram_table.bundled_table(), _english_table())
    )
    left, _, right = np.linalg.svd(own.T @ english, full_matrices=False)
    return (left @ right).astype(np.float32)
