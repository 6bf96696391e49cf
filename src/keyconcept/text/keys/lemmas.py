"""Dictionary forms in inflected languages, from simplemma."""

import re
from functools import partial

from keyconcept.text import casing

# Each language with the endings of its infinitives. A word is never reduced to one of those, since the nouns and
# adjectives that look like a verb's forms would be lost in it: Russian `стали` is "of steel" as well as "became".
_INFINITIVES = {
    "bg": "", "ca": "ar er ir", "cs": "at it et ět out ít ýt", "da": "", "de": "en eln ern", "el": "ω ώ μαι",
    "et": "ma", "fi": "", "he": "", "hi": "ना", "hr": "ti ći", "hu": "", "hy": "ել", "is": "", "it": "are ere ire rre",
    "ka": "", "lt": "ti", "lv": "", "mk": "", "nl": "en", "no": "", "pl": "ać eć ić yć ąć uć", "ro": "",
    "ru": "ать ять еть ить ыть уть оть ться ти", "sk": "ať iť eť úť", "sl": "ti", "sr": "ti ći", "sv": "",
    "tr": "mak mek", "uk": "ти тися", "ar": "",
}  # fmt: skip
_DICTIONARY_NAMES = {"no": "nb", "hr": "hbs", "sr": "hbs"}
# Plurals with a meaning of their own. Model-written.
_OWN_LEMMAS = frozenset({"daten", "medien", "kosten"})
_ITALIAN_PLURALS = {"ali": "ale", "ioni": "ione", "ili": "ile", "ari": "are", "enti": "ente", "tori": "tore"}
_ALSO_WITH_SHARP_S = ("masse", "busse")
_PARTICIPLE_ENDING = re.compile("(?<=...[td])e[mnrs]?$")
_SHORTEST, _LONGEST = 3, 40
_SHORTEST_INFINITIVE = 5  # `сеть` is none


def is_available(code: str) -> bool:
    return code in _INFINITIVES


def lemma(word: str, code: str) -> str:
    """In lower case, and the same for any case of the word."""
    word = casing.lower(word, code)
    if not (_SHORTEST <= len(word) <= _LONGEST) or word in _OWN_LEMMAS or any(map(str.isdigit, word)):
        return word
    if code == "it":
        return _italian_singular(word)
    look_up = _german_lemma if code == "de" else partial(_look_up, code=code)
    # A form may lead to a lemma that is itself listed as a form, and both must end up together.
    return look_up(look_up(word))


def is_known(word: str, code: str) -> bool:
    import simplemma

    return simplemma.is_known(word, _DICTIONARY_NAMES.get(code, code), low_memory=True)


def is_german_noun(word: str) -> bool:
    """Nouns are listed with their capital."""
    return word[0].isupper() and _dictionary_form(word, "de")[:1].isupper()


def _dictionary_form(word: str, code: str) -> str:
    from simplemma import lemmatize

    return lemmatize(word, _DICTIONARY_NAMES.get(code, code), low_memory=True)


def _look_up(word: str, code: str) -> str:
    found = casing.lower(_dictionary_form(word, code), code)
    is_verb = len(found) >= _SHORTEST_INFINITIVE and found.endswith(tuple(_INFINITIVES[code].split()))
    if code == "ru" and word.startswith(found[:-1]):  # no form of a verb keeps its т, but `памяти` does
        is_verb = is_verb and not found.endswith("ть")
    is_related = code in ("ar", "he") or found[:1] == word[:1]
    return found if is_related and not is_verb else word


def _german_lemma(word: str) -> str:
    if "ss" in word and not word.startswith(_ALSO_WITH_SHARP_S):  # as the Swiss write, and capitals
        word = sharp if is_known(sharp := word.replace("ss", "ß"), "de") else word
    if (found := _look_up(word, "de")) != word:
        return found
    # Nouns are listed with their capital, apart from the verbs that share their forms.
    found = _dictionary_form(word.capitalize(), "de")
    return found.lower() if found[:1].isupper() else _PARTICIPLE_ENDING.sub("", word)


def _italian_singular(word: str) -> str:
    """Gender is kept, since it tells nouns apart: porta and porto."""
    if not word.endswith(("i", "e")):
        return word
    found = _look_up(word, "it")
    if found != word:
        return found[:-1] + "a" if word[-1] == "e" and found[-1] == "o" else found
    endings = (
        word.removesuffix(plural) + single for plural, single in _ITALIAN_PLURALS.items() if word.endswith(plural)
    )
    return next(endings, word)
