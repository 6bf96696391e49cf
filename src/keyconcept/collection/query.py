"""From what a user types to the words that are searched for: typos corrected, beginnings completed, aliases added."""

import json
import string
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import regex

from keyconcept.arrays import Floats, Ints
from keyconcept.collection import names
from keyconcept.collection.database import Store, value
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
_SHORTEST_FOR_TYPO, _SHORTEST_FOR_TWO_TYPOS, _LONGEST_WORD = 4, 8, 30
_LONGEST_ACRONYM = 6
# In a large collection, a word that so many texts hold counts in the ranking, but finds no text by itself.
_COMMON_SHARE, _LARGE_COLLECTION, _ENOUGH_TEXTS = 0.15, 5000, 200


@dataclass(frozen=True)
class Query:
    text: str  # as corrected
    is_corrected: bool
    phrases: list[list[str]]  # the words of each quotation, which a text must have
    words: list[str]  # those that count, without repeats
    stems: list[str]
    terms: Ints
    weights: Floats  # of each word: its rarity, and less for one that was not typed
    match: str  # in the language of SQLite's full-text index, or empty if nothing can be found


def understand(store: Store, typed: str, statistics: Statistics) -> Query:
    typed = typed[:_MOST_CHARS]
    stop_words = _stop_words(store)
    text = _corrected(store, typed, stop_words)
    phrases = [words for quoted in _QUOTED.findall(text) if (words := words_of(quoted))]
    all_words = words_of(text)[:_MOST_WORDS]
    # Stop words count only if there is nothing else. `IT` and `WHO` are none.
    in_capitals = {
        word.lower() for word in _SPACED_WORD.findall(text) if len(word) > 1 and word.isupper() and not text.isupper()
    }
    own = [word for word in all_words if word not in stop_words or word in in_capitals] or all_words
    shares = dict.fromkeys(_alias_words(store, text, stop_words), _ALIAS_WEIGHT) | dict.fromkeys(own, 1.0)
    by_stem = dict(zip(stems_of(list(shares)), shares, strict=True))
    words, terms = list(by_stem.values()), terms_of(by_stem)
    weights = statistics.rarity(terms) * np.array([shares[word] for word in words])
    finding = [word for word in _rare_enough(words, terms, statistics) if not _UNSPACED_RUN.match(word)]
    # Without spaces to go by, each two characters in a row are looked for.
    for run in _UNSPACED_RUN.findall(text):
        finding += [f"{first} {second}" for first, second in pairwise(run[:_MOST_WORDS])] or [run]
    return Query(text, text != typed, phrases, words, list(by_stem), terms, weights, match_for(finding, phrases))


def match_for(any_of: list[str], all_of: list[list[str]]) -> str:
    """Only letters and digits reach SQLite, each part in quotes, so nothing typed is taken for its query language."""
    required = [f'"{" ".join(words)}"' for words in all_of]
    optional = " OR ".join([*(f'"{word}"' for word in any_of), *required[:1]])
    return " AND ".join([*required, f"({optional})"]) if optional else ""


def _stop_words(store: Store) -> frozenset[str]:
    """Those of the collection's main language."""
    language = value(store, "SELECT language FROM languages ORDER BY contents DESC, language")
    return function_words(language or "en").all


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
    """Each word that no text has gives way to the one that was probably meant. Quotations stay as they are."""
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
    return bool(
        value(store, "SELECT 1 FROM words WHERE words MATCH ? LIMIT 1", f'"{word}"')
        or names.concepts_named(store, word)
    )


def _meant_by(store: Store, typed: str, *, is_last: bool) -> str | None:
    word = typed.lower()
    if len(word) > _LONGEST_WORD:
        return None
    if typed.isupper() and (spelled_out := _with_initials(store, word)):
        return spelled_out
    if is_english_word(word):  # then it is no typo, but it may not be finished
        return _completed(store, word) if is_last and len(word) >= _SHORTEST_FOR_TYPO else None
    if len(word) < 3:
        return None
    return _completed(store, word) or _without_typos(store, word) or _with_initials(store, word)


def _completed(store: Store, start: str) -> str | None:
    query = "SELECT word, term FROM spellings WHERE word > :start AND word < :start || char(1114111)"
    return _commonest(store, store.execute(query, {"start": start}).fetchall())


def _without_typos(store: Store, word: str) -> str | None:
    """A typo is a letter too many, too few or wrong, or two that are swapped."""
    if len(word) < _SHORTEST_FOR_TYPO:
        return None
    letters = {*string.ascii_lowercase, *word}
    near = _one_typo_from(word, letters)
    found = store.execute(
        "SELECT * FROM spellings WHERE word IN (SELECT value FROM json_each(?))", [json.dumps(list(near))]
    ).fetchall()
    if not found:
        # Other letters, and a second typo, are looked for only among the words that begin alike.
        typos = 2 if len(word) >= _SHORTEST_FOR_TWO_TYPOS else 1
        query = """
            SELECT word, term FROM spellings
            WHERE word > :start AND word < :start || char(1114111) AND abs(length(word) - :length) <= :typos"""
        alike = store.execute(query, {"start": word[:2], "length": len(word), "typos": typos})
        close = (row for row in alike if len(set(row[0]) ^ set(word)) <= 2 * typos)
        found = [row for row in close if _typos_between(word, row[0], typos) <= typos]
    return _commonest(store, found)


def _one_typo_from(word: str, letters: set[str]) -> set[str]:
    cuts = [(word[:place], word[place:]) for place in range(len(word) + 1)]
    dropped_or_swapped = {head + changed for head, tail in cuts for changed in (tail[1:], tail[1::-1] + tail[2:])}
    return dropped_or_swapped | {
        head + letter + rest for head, tail in cuts for letter in letters for rest in (tail, tail[1:])
    }


def _typos_between(one: str, other: str, most: int) -> int:
    """Their edit distance, or more than `most`."""
    while one and other and one[0] == other[0]:
        one, other = one[1:], other[1:]
    if not (one and other and most):
        return max(len(one), len(other))
    rests = [(one[1:], other), (one, other[1:]), (one[1:], other[1:])]
    rests += [(one[2:], other[2:])] * (one[:2] == other[1::-1])
    return 1 + min(_typos_between(*rest, most - 1) for rest in rests)


def _with_initials(store: Store, letters: str) -> str | None:
    """The concept that an acronym stands for, though no text says so."""
    if not 2 <= len(letters) <= _LONGEST_ACRONYM:
        return None
    query = """
        SELECT label FROM concepts WHERE key >= :first AND key < :first || char(1114111) AND key GLOB :pattern
            AND length(key) - length(replace(key, ' ', '')) = :spaces AND verdict IS NOT 'rejected'
        ORDER BY documents DESC, key LIMIT 1"""
    pattern = " ".join(f"{letter}*" for letter in letters)
    row = store.execute(query, {"first": letters[0], "pattern": pattern, "spaces": len(letters) - 1}).fetchone()
    return row[0] if row else None


def _commonest(store: Store, spellings: list[tuple[str, int]]) -> str | None:
    if not spellings:
        return None
    words, terms = zip(*spellings, strict=True)
    frequencies = Statistics.of(store).frequency(np.array(terms)).tolist()
    return min(zip(words, frequencies, strict=True), key=lambda pair: (-pair[1], len(pair[0]), pair[0]))[0]
