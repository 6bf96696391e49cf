"""From what a user types to the words that are searched for: typos corrected, beginnings completed, aliases added."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import regex

from keyconcept.arrays import Floats, Ints
from keyconcept.collection import names, typos
from keyconcept.collection.database import Store, value
from keyconcept.collection.folding import folded, normalized
from keyconcept.collection.identifiers import Identifier, identifiers_in, inner_text
from keyconcept.collection.profiles import Statistics, terms_of
from keyconcept.corpus.similarity import is_english_word
from keyconcept.corpus.words import stems_of, words_of
from keyconcept.text.function_words import function_words
from keyconcept.text.tokens import UNSPACED

_QUOTED = regex.compile(r'["“”]([^"“”]+)["“”]')
_SPACED_WORD = regex.compile(rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]+", regex.V1)
_UNSPACED_RUN = regex.compile(f"[{UNSPACED}]+")
_MOST_CHARS, _MOST_WORDS, _MOST_CORRECTIONS = 2000, 64, 4
_LONGEST_ALIAS = 3  # words
_ALIAS_WEIGHT = 0.4
_SHORTEST_WORD, _LONGEST_WORD = 3, 30  # of those that are corrected
_MORE_THAN_AN_ENDING = 3  # letters
_MOST_LANGUAGES = 3
_LONGEST_ACRONYM = 6
# In a large collection, a word that so many texts hold counts in the ranking, but finds no text by itself.
_COMMON_SHARE, _LARGE_COLLECTION, _ENOUGH_TEXTS = 0.15, 5000, 200


@dataclass(frozen=True)
class Query:
    text: str  # as corrected
    is_corrected: bool
    phrases: list[list[str]]  # the words of each quotation, which a text must have
    identifiers: list[Identifier]
    words: list[str]  # those that count, folded and without repeats
    stems: list[str]
    terms: Ints
    weights: Floats  # of each word: its rarity, and less for one that was not typed
    match: str  # in the language of SQLite's full-text index, or empty if nothing can be found


def understand(store: Store, typed: str, statistics: Statistics) -> Query:
    typed = normalized(typed[:_MOST_CHARS])
    stop_words = _stop_words(store)
    text = _corrected(store, typed, stop_words)
    phrases = [words for quoted in _QUOTED.findall(text) if (words := words_of(folded(quoted)))]
    identifiers = identifiers_in(text)
    all_words = [word for word in words_of(text) if words_of(folded(word))][:_MOST_WORDS]
    # Stop words count only if there is nothing else. `IT` and `WHO` are none.
    in_capitals = {
        word.lower() for word in _SPACED_WORD.findall(text) if len(word) > 1 and word.isupper() and not text.isupper()
    }
    own = [word for word in all_words if word not in stop_words or word in in_capitals] or all_words
    own += _stand_ins(store, text, stop_words)
    shares = dict.fromkeys(_alias_words(store, text, stop_words), _ALIAS_WEIGHT) | dict.fromkeys(own, 1.0)
    shares = {plain: share for word, share in shares.items() for plain in words_of(folded(word))}
    by_stem = dict(zip(stems_of(list(shares)), shares, strict=True))
    words, terms = list(by_stem.values()), terms_of(by_stem)
    weights = statistics.rarity(terms) * np.array([shares[word] for word in words])
    finding = [word for word in _rare_enough(words, terms, statistics) if not _UNSPACED_RUN.match(word)]
    # Without spaces to go by, each two characters in a row are looked for.
    for run in _UNSPACED_RUN.findall(folded(text)):
        finding += [f"{first} {second}" for first, second in pairwise(run[:_MOST_WORDS])] or [run]
    finding += [" ".join(each.words) for each in identifiers if not set(each.words) & set(finding)]
    match = match_for(finding, phrases)
    return Query(text, text != typed, phrases, identifiers, words, list(by_stem), terms, weights, match)


def match_for(any_of: list[str], all_of: list[list[str]]) -> str:
    """Only letters and digits reach SQLite, each part in quotes, so nothing typed is taken for its query language."""
    required = [f'"{" ".join(words)}"' for words in all_of]
    optional = " OR ".join([*(f'"{word}"' for word in any_of), *required[:1]])
    return " AND ".join([*required, f"({optional})"]) if optional else ""


def _stop_words(store: Store) -> frozenset[str]:
    """Those of the collection's main language."""
    language = value(store, "SELECT language FROM languages ORDER BY contents DESC, language")
    return function_words(language or "en").all


def _languages(store: Store) -> list[str]:
    """The collection's main ones, the commonest first."""
    query = "SELECT language FROM languages ORDER BY contents DESC, language LIMIT ?"
    return [row[0] or "en" for row in store.execute(query, [_MOST_LANGUAGES])]


def _stand_ins(store: Store, text: str, stop_words: frozenset[str]) -> list[str]:
    """For each word that no text has, its parts if it is an identifier, or else its other forms."""
    found = []
    for word in _SPACED_WORD.findall(_QUOTED.sub(" ", text))[:_MOST_WORDS]:
        if word.lower() not in stop_words and not _is_indexed(store, word):
            found += words_of(inner_text(word)) or typos.other_forms(store, word.lower(), _languages(store))
    return [word for word in found if word not in stop_words][:_MOST_WORDS]


def _rare_enough(words: list[str], terms: Ints, statistics: Statistics) -> list[str]:
    frequencies = statistics.frequency(terms)
    is_rare = frequencies < _COMMON_SHARE * statistics.texts
    if statistics.texts < _LARGE_COLLECTION or frequencies[is_rare].sum() < _ENOUGH_TEXTS:
        return words
    return [word for word, keep in zip(words, is_rare, strict=True) if keep]


def _alias_words(store: Store, text: str, stop_words: frozenset[str]) -> list[str]:
    """The words of the concepts that some of the query is an alias or acronym of."""
    typed, found = _SPACED_WORD.findall(_QUOTED.sub(" ", text))[:_MOST_WORDS], []
    languages = [row[0] for row in store.execute("SELECT language FROM languages ORDER BY contents DESC LIMIT 2")]
    for start in range(len(typed)):
        for stop in range(start + 1, min(start + _LONGEST_ALIAS, len(typed)) + 1):
            if stop_words.isdisjoint([typed[start].lower(), typed[stop - 1].lower()]):
                phrase = " ".join(typed[start:stop])
                meanings = [each for code in languages for each in names.meanings_of(store, phrase, code)]
                # `cat` is not asking for computer-aided translation.
                if len(meanings) == 1 and not (phrase.islower() and is_english_word(phrase)):
                    found += words_of(value(store, "SELECT label FROM concepts WHERE number = ?", meanings[0]))
    return [word for word in found if word not in stop_words][:_MOST_WORDS]


def _corrected(store: Store, typed: str, stop_words: frozenset[str]) -> str:
    """Each word that no text has gives way to the one that was probably meant, unless it is in quotes."""
    if names.concepts_named(store, typed):
        return typed
    unquoted = _QUOTED.sub(lambda quotation: " " * len(quotation[0]), typed)
    words = list(_SPACED_WORD.finditer(unquoted))[:_MOST_WORDS]
    unknown = [
        word
        for word in words
        if word[0].isalpha() and word[0].lower() not in stop_words and not _is_known(store, word[0])
    ]
    for word in reversed(unknown[:_MOST_CORRECTIONS]):
        if meant := _meant_by(store, word[0], is_last=word is words[-1]):
            typed = typed[: word.start()] + meant + typed[word.end() :]
    return typed


def _is_known(store: Store, word: str) -> bool:
    return bool(_is_indexed(store, word) or names.concepts_named(store, word))


def _is_indexed(store: Store, word: str) -> bool:
    return bool(value(store, "SELECT 1 FROM words WHERE words MATCH ? LIMIT 1", f'"{folded(word)}"'))


def _meant_by(store: Store, typed: str, *, is_last: bool) -> str | None:
    word, languages = typed.lower(), _languages(store)
    if len(word) > _LONGEST_WORD:
        return None
    if typed.isupper() and (spelled_out := _with_initials(store, word)):
        return spelled_out
    parts = words_of(inner_text(typed))
    if len(folded(word)) < _SHORTEST_WORD or (parts and all(_is_indexed(store, part) for part in parts)):
        return None
    meant = typos.completed(store, word) or typos.without_typos(store, word, languages) or _with_initials(store, word)
    # Dictionaries are slow to load, so they are asked last.
    if not meant or not typos.is_real_word(word, languages):
        return meant
    # A real word is no typo, but it may not be finished: `photo` may be on its way to `photosynthesis`.
    if is_last and len(word) >= typos.SHORTEST_FOR_TYPO and not typos.other_forms(store, word, languages):
        return typos.completed(store, word, _MORE_THAN_AN_ENDING)
    return None


def _with_initials(store: Store, letters: str) -> str | None:
    """The concept that an acronym stands for, though no text says so."""
    if not 2 <= len(letters) <= _LONGEST_ACRONYM:
        return None
    query = """
        SELECT label FROM concepts WHERE key >= :first AND key < :first || char(1114111) AND documents
            AND replace(lower(label), '-', ' ') GLOB :pattern AND verdict IS NOT 'rejected'
            AND length(label) - length(replace(replace(label, '-', ''), ' ', '')) = :spaces
        ORDER BY documents DESC, key LIMIT 1"""
    pattern = " ".join(f"{letter}*" for letter in letters)
    row = store.execute(query, {"first": letters[0], "pattern": pattern, "spaces": len(letters) - 1}).fetchone()
    return row[0] if row else None
