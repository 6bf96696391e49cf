"""How text in one language is read: its tokens, keys, sentences, function words and clue words.

Text, vocabularies, exclusions, labels and frequencies all get their keys and hashes from a `Language`, so they always
match. Each tokenizer version is a subclass, and `versions.py` chooses one.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import blake2b
from typing import Any, ClassVar, NamedTuple

import numpy as np
import regex

from keyconcept.arrays import Hashes, Ints
from keyconcept.records import Layout
from keyconcept.text import sentence_ends
from keyconcept.text.clues.words import ENGLISH_CLUES, ClueWords
from keyconcept.text.function_words import FunctionWords, function_words
from keyconcept.text.tokens import UNSPACED, prose

HASH_BASE = 0x9E3779B97F4A7C15
_HASH_MODULUS = 2**64
_EMPTY_HASHER = blake2b(digest_size=8)
_CACHED_WORDS = 100_000
_SLICE_CHARS = 1_000_000
_BETWEEN_WORDS = regex.compile(r"(?<=\w) (?=\w)")


class Word(NamedTuple):
    """What a language knows of a token's form. Appending it to a phrase gives the hash `phrase * shift + hash`."""

    key: str
    hash: int
    shift: int
    role: int


@dataclass(frozen=True)
class Language(ABC):
    code: str
    # Whether the language's function words, elisions and plurals apply, as they do for the language-neutral model.
    # A model that was trained for one language has learned what it needs of them, and goes without.
    has_word_lists: bool = False

    # Saved with each model, which is then always read with the same tokens and keys.
    version: ClassVar[int]
    # The tokens after which a model's features take a sentence to begin.
    sentence_marks: ClassVar[frozenset[str]] = sentence_ends.END_MARKS
    clue_words: ClassVar[ClueWords] = ENGLISH_CLUES
    # Words in these scripts are hashed by character, so that it does not matter where a term is cut into tokens.
    unspaced_letter: ClassVar[regex.Pattern[str]] = regex.compile(f"[{UNSPACED}]")

    # What a version defines.

    @abstractmethod
    def split(self, text: str) -> list[str]:
        """Gaps and tokens in turn, beginning and ending with a gap. Together they are the text."""

    @abstractmethod
    def forms_of(self, tokens: list[str], /) -> list[str]:
        """Each token's form: a wrapped word made whole, and `BREAK` for what is no prose."""

    @abstractmethod
    def word_key(self, form: str) -> str:
        """What the variants of a word have in common. A space parts the words of a compound, and "" is no word."""

    @abstractmethod
    def word_role(self, form: str) -> int:
        """The bits of `roles`."""

    @abstractmethod
    def word_parts(self, form: str) -> Sequence[str]:
        """The words of one token, which another text may have as several: `peer to peer`."""

    def forms_in_text(self, tokens: list[str], text: str, /) -> list[str]:
        """The forms of a running text, corrected by what the rest of it shows."""
        return self.forms_of(tokens)

    def inflection(self, form: str) -> int:
        """How far a word is from its dictionary form. Labels prefer 0."""
        return 0

    def case_variants(self, term: str) -> set[str]:
        return {term, term.lower(), term.upper()}

    def other_spellings(self, term: str) -> list[str]:
        """How else a text may write a term, where no token or key rule would match the two."""
        return []

    def sentence_starts(self, text: str) -> list[int]:
        return sentence_ends.sentence_starts(text, self.code)

    # What follows from that.

    @cached_property
    def is_english(self) -> bool:
        """As the English models read it."""
        return self.code == "en" and not self.has_word_lists

    @property
    def function_words(self) -> FunctionWords:
        return function_words(self.code)

    def tokenize(self, text: str, layout: Layout | None = None) -> Iterator[tuple[list[str], Ints, Ints]]:
        """Yield forms, start offsets and end offsets, a slice of the text at a time so that memory stays small."""
        text = prose(text, layout or Layout()).rstrip()
        begin = len(text) - len(text.lstrip())
        while begin < len(text):
            cut = _BETWEEN_WORDS.search(text, begin + _SLICE_CHARS)
            end = cut.end() if cut else len(text)
            pieces = self.split(part := text[begin:end])
            bounds = begin + _lengths(pieces).cumsum(dtype=np.int64)
            yield self.forms_in_text(pieces[1::2], part), bounds[:-1:2], bounds[1::2]
            begin = end

    def phrase_forms(self, phrase: str) -> list[str]:
        """The forms of a term, title or gold phrase."""
        if phrase.isascii() and phrase.replace(" ", "").isalnum():  # most of them, and title lists are long
            return phrase.split()
        return self.forms_of(self.split(" ".join(phrase.split()))[1::2])

    @cached_property
    def word(self) -> Callable[[str], Word]:
        return lru_cache(_CACHED_WORDS)(self._analyse)

    def _analyse(self, form: str) -> Word:
        """Each part of a hyphenated word counts as a word, so `peer-to-peer` and `peer to peer` hash alike."""
        key, role = self.word_key(form), self.word_role(form)
        if key.isascii() and key.isalnum():  # most words
            return Word(key, text_hash(key), HASH_BASE, role)
        by_character = self.has_word_lists and self.unspaced_letter.match(key)
        value, shift = 0, 1
        for part in key if by_character or not key else key.split(" "):
            value = (value * HASH_BASE + text_hash(part)) % _HASH_MODULUS
            shift = shift * HASH_BASE % _HASH_MODULUS
        return Word(key, value, shift, role)

    def join_keys(self, keys: Iterable[str]) -> str:
        """A phrase's key from its words' keys."""
        joined = " ".join(filter(None, keys))
        return self._space_in_unspaced.sub("", joined) if self.has_word_lists else joined

    @cached_property
    def _space_in_unspaced(self) -> regex.Pattern[str]:
        letter = self.unspaced_letter.pattern
        return regex.compile(f"(?<={letter}) (?={letter})")

    def forms_key(self, forms: Iterable[str]) -> str:
        return self.join_keys(word.key for word in map(self.word, forms))

    def phrase_key(self, phrase: str) -> str:
        return self.forms_key(self.phrase_forms(phrase))

    def phrase_hash(self, phrase: str) -> int:
        value = 0
        for word in map(self.word, self.phrase_forms(phrase)):
            value = (value * word.shift + word.hash) % _HASH_MODULUS
        return value

    def term_hashes(self, terms: Iterable[str]) -> Hashes:
        """Every hash that typed terms can mean, sorted: `aids` may be AIDS, and `STARS` may be stars."""
        spellings = (
            spelling for term in terms for spelling in [*self.case_variants(term), *self.other_spellings(term)]
        )
        return np.unique(np.fromiter(map(self.phrase_hash, spellings), np.uint64))

    def __reduce__(self) -> tuple[Any, ...]:
        """Without the cache of words."""
        return type(self), (self.code, self.has_word_lists)


def _lengths(pieces: list[str]) -> Ints:
    try:
        return np.frombuffer(bytes(map(len, pieces)), np.uint8)  # twice as fast, if each fits a byte
    except ValueError:
        return np.fromiter(map(len, pieces), np.int64, len(pieces))


def text_hash(text: str) -> int:
    hasher = _EMPTY_HASHER.copy()  # faster than a new one
    hasher.update(text.encode("utf-8", "surrogatepass"))
    return int.from_bytes(hasher.digest())
