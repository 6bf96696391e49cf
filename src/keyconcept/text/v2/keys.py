"""A word's key: folded, in its dictionary form, and with hyphens as spaces."""

import regex

from keyconcept.text.language import Language
from keyconcept.text.tokens import POSSESSIVES
from keyconcept.text.v2 import lemmas, particles
from keyconcept.text.v2.plurals import english_singular, romance_singular
from keyconcept.text.v2.spelling import folded

# Between the words of one token: a hyphen, or the stop or space in `E. coli` and `Fig. 2`.
_BETWEEN_PARTS = regex.compile(r"(?<=[\w).'′])[-‐‑–_](?=\w)|[.,]? (?!\([IV]+\))|(?<=^\p{Lu})\.(?=\p{Ll}{3})")
_NUMBER = regex.compile(r"[0-9]+(?:[.,][0-9]+)*")
_INITIALS = regex.compile(r"(?:\w\.)+\w\.?|Ph\.D|[BM]\.Sc")
# `St.` is `St`, `.csv` is `CSV` and `Node.js` is `NodeJS`, but `.NET` is no net.
_OPTIONAL_STOP = regex.compile(r"\.$|^\.(?!net$)|\.(?=js$)| (?=\()")
_LONGEST_ACRONYM = 5
# An adjective's dictionary form is masculine, so that of `нейронная сеть` is as inflected as `нейронную сеть`.
_OBLIQUE_ENDINGS = {
    code: tuple(endings.split())
    for code, endings in {
        "ru": "ую юю ой ей ого его ому ему ом ем ым им ых их ыми ими",
        "uk": "у ю ої ій ою ого ому им их ими",
        "pl": "ą ej ego emu ym im ych ich ymi imi",
        "cs": "ou ého ému ém ým ých ými",
        "sk": "ú ej ou ého ému om ým ých ými",
        "de": "en em",
    }.items()
}


def word_key(form: str, language: Language) -> str:
    """A possessive has the empty key."""
    if form.isalnum():
        return _part_key(form, language)
    if form.isascii() and all(map(str.isalnum, parts := form.split("-"))):  # most of the rest
        return " ".join([_part_key(part, language) for part in parts])
    if form in POSSESSIVES or particles.is_case_ending(form, language.code):
        return ""
    if len(form) == 1 or _NUMBER.fullmatch(form):
        return folded(form, language.code)
    return " ".join(_part_key(_without_stops(part), language) for part in parts_of(form))


def parts_of(form: str) -> list[str]:
    return [part for part in _BETWEEN_PARTS.split(form) if part]


def inflection(form: str, language: Language) -> int:
    """1 for a word that is not in its dictionary form, and 2 if its ending also shows that it is no subject."""
    if not form.isalpha():
        parts = parts_of(form)
        return sum(inflection(part, language) for part in parts if part.isalpha()) if len(parts) > 1 else 0
    spelling = folded(form, language.code)
    if language.word(form).key == particles.without_affixes(spelling, language.code):
        return 0
    return 2 if spelling.endswith(_OBLIQUE_ENDINGS.get(language.code, ())) else 1


def _without_stops(part: str) -> str:
    if _INITIALS.fullmatch(part) and not any(map(str.isdigit, part)):
        return part.replace(".", "")
    return part if part.isalnum() else _OPTIONAL_STOP.sub("", part.lower() if part[0] == "." else part) or part


def _part_key(part: str, language: Language) -> str:
    code = language.code
    key = part.lower() if code == "en" and part.isascii() else folded(part, code) or part
    if (part.isupper() and len(part) <= _LONGEST_ACRONYM) or "." in part:  # AIDS is not the plural of aid
        return key
    if len(part) > 2 and part[-1] == "s" and part[:-1].isupper():  # UIs
        return key[:-1]
    if language.is_english:
        return english_singular(key)
    if not language.has_word_lists:
        return key
    key = particles.without_affixes(romance_singular(key, code), code)
    if not lemmas.is_available(code):
        return key
    # Greek and German dictionaries need the letters that folding changes.
    lemma = lemmas.lemma(part if code in ("el", "de") else key, code)
    return particles.without_affixes(folded(lemma, code), code) or key
