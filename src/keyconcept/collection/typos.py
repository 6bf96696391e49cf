"""The words of a collection that a word which it lacks may stand for."""

import json
import string
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from keyconcept.collection.database import Store
from keyconcept.collection.folding import folded
from keyconcept.corpus.meanings import is_english_word
from keyconcept.models.fast.lexicon import Lexicon
from keyconcept.models.folder import BUNDLED, ModelFolder
from keyconcept.text.function_words import function_words
from keyconcept.text.language import Language

SHORTEST_FOR_TYPO = 4
_SHORTEST_FOR_FIRST_LETTER, _SHORTEST_FOR_TWO_TYPOS = 5, 8
_SHORTEST_WITHOUT_DICTIONARY = 7  # a shorter word is too often one letter from another
_FEWEST_ARTICLES = 3
_DICTIONARY_NAMES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs"}
_SPELLINGS = "SELECT word, coalesce(nullif(written, ''), word), texts FROM spellings"
BEGINNING = "word >= :start AND word < :start || char(1114111)"


class Spelling(NamedTuple):
    folded: str
    written: str
    texts: int


def is_real_word(word: str, languages: Sequence[str]) -> bool:
    """Whether a word in lower case is a common English one, or a word of any of these languages."""
    from simplemma import is_known

    return (
        is_english_word(word)
        or any(word in function_words(code) for code in languages)
        or ("en" in languages and _is_in_wikipedia(word))
        or any(is_known(word, name, low_memory=True) for name in dictionaries(languages))
    )


def completed(store: Store, start: str, fewest_more: int = 1) -> str | None:
    """The commonest word that begins so, and has at least so many letters more."""
    start = folded(start)
    found = spellings(store, f"{BEGINNING} AND length(word) >= :length", start=start, length=len(start) + fewest_more)
    return found[0].written if found else None


def without_typos(store: Store, word: str, languages: Sequence[str]) -> str | None:
    """The commonest word that differs by a letter too many, too few or wrong, or by two that are swapped."""
    word = folded(word)
    if len(word) < (SHORTEST_FOR_TYPO if dictionaries(languages[:1]) else _SHORTEST_WITHOUT_DICTIONARY):
        return None
    near = _one_typo_from(word, {*string.ascii_lowercase, *word})
    if len(word) < _SHORTEST_FOR_FIRST_LETTER:  # few people mistype that, and many short words rhyme
        near = {other for other in near if other[0] == word[0] or other[1::-1] == word[:2]}
    found = spellings(store, "word IN (SELECT value FROM json_each(:near))", near=json.dumps(list(near)))
    if not found:
        # Other letters, and a second typo, are looked for only among the words that begin alike.
        most = 2 if len(word) >= _SHORTEST_FOR_TWO_TYPOS else 1
        condition = f"{BEGINNING} AND abs(length(word) - :length) <= :most"
        alike = spellings(store, condition, start=word[:2], length=len(word), most=most)
        close = (each for each in alike if len(set(each.folded) ^ set(word)) <= 2 * most)
        found = [each for each in close if _typos_between(word, each.folded, most) <= most]
    return found[0].written if found else None


def spellings(store: Store, condition: str, **parameters: str | int) -> list[Spelling]:
    """The commonest come first."""
    query = f"{_SPELLINGS} WHERE {condition} ORDER BY texts DESC, length(word), word, written"
    return [Spelling(*row) for row in store.execute(query, parameters)]


def dictionaries(languages: Sequence[str]) -> list[str]:
    """simplemma's names for those of the languages that it has."""
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return [name for code in languages if (name := _DICTIONARY_NAMES.get(code, code)) in SUPPORTED_LANGUAGES]


def _is_in_wikipedia(word: str) -> bool:
    """It has the names and technical words that a dictionary lacks."""
    lexicon, language = _lexicon()
    articles = lexicon.words.lookup(np.array([language.phrase_hash(word)], np.uint64))[0, 0]
    return bool(articles >= _FEWEST_ARTICLES)


@cache
def _lexicon() -> tuple[Lexicon, Language]:
    folder = ModelFolder.open(BUNDLED / "fast")
    return Lexicon.from_arrays(folder.arrays("lexicon")), folder.language()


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
