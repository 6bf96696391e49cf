"""How text in one language is read: its tokens, and each token's key and role.

Text, vocabularies, exclusions, labels and frequencies all get their keys and hashes from a `Language`, so they always
match. `versions.py` hands them out.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache
from hashlib import blake2b
from typing import Any, ClassVar, NamedTuple

import numpy as np
import regex

from keyconcept.arrays import Hashes, Ints, sorted_set
from keyconcept.lazy_regex import lazy_regex
from keyconcept.records import Layout
from keyconcept.text import casing, particles, roles, tokenizer
from keyconcept.text.grammar import Grammar
from keyconcept.text.keys import plurals, version_1, version_2
from keyconcept.text.tokens import prose

_HASH_BASE = 0x9E3779B97F4A7C15
_HASH_MODULUS = 2**64
_EMPTY_HASHER = blake2b(digest_size=8)
_CACHED_WORDS = 100_000
_SLICE_CHARS = 1_000_000
_BETWEEN_WORDS = lazy_regex(r"(?<=\w) (?=\w)")
_SPACE_IN_UNSPACED = lazy_regex(f"(?<={version_2.UNSPACED_LETTER.pattern}) (?={version_2.UNSPACED_LETTER.pattern})")


class KeyRules(NamedTuple):
    # A space parts the words of a compound, and "" is no word.
    word_key: Callable[[str, Grammar], str]
    # The same, but quicker, for a plain English word in lower case.
    english_singular: Callable[[str], str]
    parts_of: Callable[[str], list[str]]


KEY_VERSIONS = {
    1: KeyRules(version_1.word_key, version_1.english_singular, version_1.parts_of),
    2: KeyRules(version_2.word_key, plurals.english_singular, version_2.parts_of),
}


class Word(NamedTuple):
    """What a language knows of a token's form. Appending it to a phrase gives the hash `phrase * shift + hash`."""

    key: str
    hash: int
    shift: int
    role: int


@dataclass(frozen=True, kw_only=True)
class Language(Grammar):
    # The version of the keys. It is saved with each model, whose tables hold their hashes.
    version: int

    unspaced_letter: ClassVar[regex.Pattern[str]] = version_2.UNSPACED_LETTER

    def tokenize(self, text: str, layout: Layout | None = None) -> Iterator[tuple[list[str], Ints, Ints]]:
        """Yield forms, start offsets and end offsets, a slice of the text at a time so that memory stays small."""
        text = prose(text, layout or Layout()).rstrip()
        begin = len(text) - len(text.lstrip())
        while begin < len(text):
            cut = _BETWEEN_WORDS.search(text, begin + _SLICE_CHARS)
            end = cut.end() if cut else len(text)
            pieces = tokenizer.split(part := text[begin:end], self)
            bounds = begin + _lengths(pieces).cumsum(dtype=np.int64)
            yield tokenizer.forms_in_text(pieces[1::2], part, self), bounds[:-1:2], bounds[1::2]
            begin = end

    def phrase_forms(self, phrase: str) -> list[str]:
        """The forms of a term, title or gold phrase."""
        if phrase.isascii() and phrase.replace(" ", "").isalnum():  # most of them, and title lists are long
            return phrase.split()
        return tokenizer.forms_of(tokenizer.split(" ".join(phrase.split()), self)[1::2])

    @cached_property
    def word(self) -> Callable[[str], Word]:
        return lru_cache(_CACHED_WORDS)(self._analyse)

    def _analyse(self, form: str) -> Word:
        """Each part of a hyphenated word counts as a word, so `peer-to-peer` and `peer to peer` hash alike."""
        keys = KEY_VERSIONS[self.version]
        if self.is_english and form.isalpha() and form.isascii() and roles.is_plain_english(lower := form.lower()):
            key = keys.english_singular(lower) if form == lower or form.istitle() else keys.word_key(form, self)
            return Word(key, text_hash(key), _HASH_BASE, roles.CONTENT)  # most English words, cheaply
        key, role = keys.word_key(form, self), roles.word_role(form, self)
        if key.isascii() and key.isalnum():
            return Word(key, text_hash(key), _HASH_BASE, role)
        # Hashed by character, it does not matter where a term without spaces is cut into tokens.
        by_character = self.is_multilingual and self.unspaced_letter.match(key)
        value, shift = 0, 1
        for part in key if by_character or not key else key.split(" "):
            value = (value * _HASH_BASE + text_hash(part)) % _HASH_MODULUS
            shift = shift * _HASH_BASE % _HASH_MODULUS
        return Word(key, value, shift, role)

    def word_parts(self, form: str) -> list[str]:
        """The words of one token, which another text may have as several: `peer to peer`."""
        return KEY_VERSIONS[self.version].parts_of(form)

    def join_keys(self, keys: Iterable[str]) -> str:
        """A phrase's key from its words' keys."""
        joined = " ".join(filter(None, keys))
        return _SPACE_IN_UNSPACED.sub("", joined) if self.is_multilingual else joined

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
        spellings = (each for term in terms for each in [*self.case_variants(term), *self.other_spellings(term)])
        return sorted_set(np.fromiter(map(self.phrase_hash, spellings), np.uint64))

    def case_variants(self, term: str) -> set[str]:
        return {term, casing.lower(term, self.code), casing.upper(term, self.code)}

    def other_spellings(self, term: str) -> list[str]:
        """How else a text may write a term, where no token or key rule would match the two."""
        if self.is_english:
            return plurals.other_readings(term)
        return particles.with_prefixes(term, self.code) if self.is_multilingual else []

    def inflection(self, form: str) -> int:
        """How far a word is from its dictionary form. Labels prefer 0."""
        return version_2.inflection(form, self)

    def __getstate__(self) -> dict[str, Any]:
        """Without the cache of words."""
        return asdict(self)


def _lengths(pieces: list[str]) -> Ints:
    try:
        return np.frombuffer(bytes(map(len, pieces)), np.uint8)  # twice as fast, if each fits a byte
    except ValueError:
        return np.fromiter(map(len, pieces), np.int64, len(pieces))


def text_hash(text: str) -> int:
    hasher = _EMPTY_HASHER.copy()  # faster than a new one
    hasher.update(text.encode("utf-8", "surrogatepass"))
    return int.from_bytes(hasher.digest())
