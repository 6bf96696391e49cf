"""From what a user types to the words that are searched for: typos corrected, beginnings completed, aliases added."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from os.path import commonprefix
from typing import NamedTuple

import numpy as np
import regex

from keyconcept.arrays import Bools, Floats, Ints
from keyconcept.collection import forms, names, typos
from keyconcept.collection.database import Store, value
from keyconcept.collection.folding import folded, normalized
from keyconcept.collection.identifiers import Identifier, identifiers_in, inner_text
from keyconcept.collection.profiles import terms_of
from keyconcept.collection.statistics import Statistics
from keyconcept.corpus.meanings import is_english_word, is_word_of_some_language, text_meanings
from keyconcept.corpus.words import character_grams, is_mere_letter, is_unspaced, stems_of, words_of
from keyconcept.lazy_regex import lazy_regex
from keyconcept.text.function_words import function_words
from keyconcept.text.tokens import UNSPACED

_QUOTED = lazy_regex(r'["“”]([^"“”]+)["“”]')
_SPACED_WORD = lazy_regex(rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]+", regex.V1)
_MOST_CHARS, _MOST_WORDS, _MOST_CORRECTIONS = 2000, 64, 4
_LONGEST_ALIAS = 3  # words
_ALIAS_WEIGHT, _STOP_WORD_WEIGHT, _COMPOUND_WORTH = 0.4, 0.5, 0.5
_MOST_INFLECTED, _FEWEST_FOREIGN, _LONGEST_UNFINISHED = 16, 3, 3  # words
_SHORTEST_WORD, _LONGEST_WORD = 3, 30  # of those that are corrected
_MORE_THAN_AN_ENDING = 3  # letters
_MOST_LANGUAGES = 3
_LONGEST_ACRONYM = 6
# In a large collection, a word that so many texts hold counts in the ranking, but finds no text by itself.
_COMMON_SHARE, _LARGE_COLLECTION, _ENOUGH_TEXTS = 0.15, 5000, 200


class Form(NamedTuple):
    text: str
    stem: str
    word: int  # its place in the query
    worth: float  # beside the word itself


@dataclass(frozen=True)
class Query:
    text: str  # as corrected
    is_corrected: bool
    phrases: list[list[str]]  # the words of each quotation, which a text must have
    identifiers: list[Identifier]
    words: list[str]  # those that count, folded and without repeats
    weights: Floats  # of each word: its rarity, and less for one that was not typed
    forms: list[Form]  # of all the words, each word itself first
    match: str  # in the language of SQLite's full-text index, or empty if no word can be found
    known_share: float  # of the typed words that count, those that the collection has in some form
    is_english: bool
    meaning: Floats  # of length 1
    has_meaning: bool  # unlike a quotation, a name from code, or nonsense

    @cached_property
    def terms(self) -> Ints:
        return terms_of(form.stem for form in self.forms)


def understand(store: Store, typed: str, statistics: Statistics) -> Query:
    typed, languages = normalized(typed[:_MOST_CHARS]), statistics.languages[:_MOST_LANGUAGES]
    stop_words = _stop_words(typed, languages)
    text = _corrected(store, typed, stop_words, languages)
    phrases = [words for quoted in _QUOTED.findall(text) if (words := _phrase(store, quoted, languages))]
    identifiers, own = identifiers_in(text), _own_words(text, stop_words)
    shares = dict.fromkeys(_alias_words(store, text, stop_words), _ALIAS_WEIGHT)
    if languages[0] != "en" and stop_words == function_words(languages[0]):  # those lists have nouns too
        shares |= dict.fromkeys(words_of(text)[:_MOST_WORDS], _STOP_WORD_WEIGHT)
    shares |= dict.fromkeys([*own, *_identifier_parts(store, text, stop_words)], 1.0)
    written = {plain: word for word in shares for plain in words_of(folded(word)) if not is_mere_letter(plain)}
    grams = character_grams(folded(text))[:_MOST_WORDS]
    by_stem = dict(zip(stems_of([*written, *grams]), [*written, *grams], strict=True))
    words = list(by_stem.values())

    all_forms = [Form(word, stem, place, 1) for place, (stem, word) in enumerate(by_stem.items())]
    inflecting = {place: written[word] for place, word in enumerate(words) if word in written and word.isalpha()}
    all_forms += _other_forms(store, inflecting, languages, set(by_stem))
    frequencies = _frequencies(all_forms, statistics)
    weights = statistics.rarity_at(frequencies) * np.array([shares.get(written.get(word, ""), 1) for word in words])

    is_finding = _rare_enough(frequencies, statistics)
    is_finding &= np.array([shares.get(written.get(word, "")) != _STOP_WORD_WEIGHT for word in words], bool)
    finding = [form.text for form in all_forms if is_finding[form.word] and not is_unspaced(form.text)]
    finding += map(" ".join, grams)
    finding += [" ".join(each.words) for each in identifiers if not set(each.words) & set(finding)]
    is_known = {word: frequency > 0 for word, frequency in zip(words, frequencies.tolist(), strict=True)}
    typed_words = [word for word in words if word in grams or (written[word] in own and not is_unspaced(word))]
    is_english, is_real = _realness(typed_words, written, is_known, languages)
    return Query(
        text,
        text != typed,
        phrases,
        identifiers,
        words,
        weights,
        all_forms,
        match_for(finding, phrases),
        sum(is_known[word] for word in typed_words) / max(len(typed_words), 1),
        is_english,
        text_meanings([text], is_english=is_english)[0],
        is_real and not phrases and not identifiers,
    )


def match_for(any_of: list[str], all_of: list[list[str]]) -> str:
    """Only letters and digits reach SQLite, each part in quotes, so nothing typed is taken for its query language."""
    required = [" + ".join(f'"{word.rstrip("*")}"' + "*" * word.endswith("*") for word in words) for words in all_of]
    optional = " OR ".join([*(f'"{word}"' for word in any_of), *required[:1]])
    return " AND ".join([*required, f"({optional})"]) if optional else ""


def _stop_words(text: str, languages: list[str]) -> frozenset[str]:
    """Those of the collection's main language, unless more of the words are another one's, or English."""
    words = set(words_of(text))
    main, *others = map(function_words, [*languages, "en"])
    best = max(others, key=lambda each: len(each & words))
    return best if len(best & words) > max(len(main & words), 1) else main


def _phrase(store: Store, quoted: str, languages: list[str]) -> list[str]:
    """A word that inflects stands as what its forms begin with, and a star."""
    found, others = list[str](), [code for code in languages if code != "en"]
    for word in words_of(quoted):
        inflected = forms.inflections(store, word, others) if word.isalpha() and len(found) < _MOST_INFLECTED else []
        shared = commonprefix([folded(word), *inflected])  # noqa: RUF071, as these are no paths
        found += [f"{shared}*"] if inflected and len(shared) >= _SHORTEST_WORD else words_of(folded(word))
    return found


def _own_words(text: str, stop_words: frozenset[str]) -> list[str]:
    """Stop words count only if there is nothing else. `IT` and `WHO` are none."""
    words = [word for word in words_of(text) if words_of(folded(word))][:_MOST_WORDS]
    in_capitals = {
        word.lower() for word in _SPACED_WORD.findall(text) if len(word) > 1 and word.isupper() and not text.isupper()
    }
    return [word for word in words if word not in stop_words or word in in_capitals] or words


def _identifier_parts(store: Store, text: str, stop_words: frozenset[str]) -> list[str]:
    """Of those that no text has whole."""
    words = _SPACED_WORD.findall(_QUOTED.sub(" ", text))[:_MOST_WORDS]
    parts = (inner for word in words if (inner := inner_text(word)) and not _is_indexed(store, word))
    return [part for inner in parts for part in words_of(inner) if part not in stop_words][:_MOST_WORDS]


def _other_forms(store: Store, words: dict[int, str], languages: list[str], taken: set[str]) -> Iterator[Form]:
    """Of some words by their places. No stem comes twice, or is one of those `taken`."""
    for place, word in islice(
        ((place, word) for place, word in words.items() if not is_unspaced(word)), _MOST_INFLECTED
    ):
        worths = dict.fromkeys(forms.compounds(store, word, languages), _COMPOUND_WORTH)
        worths |= dict.fromkeys(forms.inflections(store, word, languages), 1.0)
        for (text, worth), stem in zip(worths.items(), stems_of(list(worths)), strict=True):
            if stem not in taken and words_of(text) == [text]:
                taken.add(stem)
                yield Form(text, stem, place, worth)


def _frequencies(all_forms: list[Form], statistics: Statistics) -> Floats:
    """The texts that have each word in some form, as if the forms were spread independently."""
    shares = statistics.frequency(terms_of(form.stem for form in all_forms)) / (statistics.texts + 1e-6)
    lacking = np.bincount(np.array([form.word for form in all_forms], np.int64), np.log1p(-shares))
    return -np.expm1(lacking) * statistics.texts


def _rare_enough(frequencies: Floats, statistics: Statistics) -> Bools:
    is_rare = frequencies < _COMMON_SHARE * statistics.texts
    return is_rare | (statistics.texts < _LARGE_COLLECTION or frequencies[is_rare].sum() < _ENOUGH_TEXTS)


def _realness(
    words: list[str], written: dict[str, str], is_known: dict[str, bool], languages: list[str]
) -> tuple[bool, bool]:
    """Whether the English table is to read the words, and whether most of them are words at all."""
    strange = [written.get(word, word) for word in words if not is_known[word]]
    strange = [word for word in strange if not (word.isascii() and typos.is_real_word(word, ["en"]))]
    if languages[0] == "en" and 2 * (len(strange) + sum(not word.isascii() for word in words)) < len(words):
        return True, True
    nonsense = [word for word in strange if not (is_word_of_some_language(word) or typos.is_real_word(word, languages))]
    return False, 2 * len(nonsense) < len(words)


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


def _corrected(store: Store, typed: str, stop_words: frozenset[str], languages: list[str]) -> str:
    """Each word that no text has gives way to the one that was probably meant, unless it is in quotes."""
    if names.concepts_named(store, typed):
        return typed
    unquoted = _QUOTED.sub(lambda quotation: " " * len(quotation[0]), typed)
    words = list(_SPACED_WORD.finditer(unquoted))[:_MOST_WORDS]
    counting = [word for word in words if word[0].isalpha() and word[0].lower() not in stop_words]
    unknown = [word for word in counting if not _is_known(store, word[0], languages)]
    is_mostly_unknown = len(unknown) >= max(_FEWEST_FOREIGN, len(counting) / 2)
    if is_mostly_unknown and 2 * sum(is_word_of_some_language(word[0]) for word in unknown) > len(unknown):
        return typed  # it is in another language
    for word in reversed(unknown[:_MOST_CORRECTIONS]):
        may_go_on = word is words[-1] and len(words) <= _LONGEST_UNFINISHED
        if meant := _meant_by(store, word[0], languages, may_go_on=may_go_on):
            typed = typed[: word.start()] + meant + typed[word.end() :]
    return typed


def _is_known(store: Store, word: str, languages: list[str]) -> bool:
    if _is_indexed(store, word) or names.concepts_named(store, word):
        return True
    others = (form for find in (forms.inflections, forms.compounds) for form in find(store, word.lower(), languages))
    return any(_is_indexed(store, form) for form in others)


def _is_indexed(store: Store, word: str) -> bool:
    return bool(value(store, "SELECT 1 FROM words WHERE words MATCH ? LIMIT 1", f'"{folded(word)}"'))


def _meant_by(store: Store, typed: str, languages: list[str], *, may_go_on: bool) -> str | None:
    word = typed.lower()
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
    if may_go_on and len(word) >= typos.SHORTEST_FOR_TYPO:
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
