"""Version 2 of a word's key: folded, in its dictionary form, and with hyphens as spaces."""

from functools import lru_cache

from keyconcept.lazy_regex import lazy_regex
from keyconcept.text import particles
from keyconcept.text.grammar import Grammar
from keyconcept.text.keys import lemmas
from keyconcept.text.keys.folding import folded
from keyconcept.text.keys.plurals import english_singular, romance_singular
from keyconcept.text.tokens import POSSESSIVES, UNSPACED

# Korean is among them, since its particles may be cut off in one place and not in another.
UNSPACED_LETTER = lazy_regex(rf"[{UNSPACED}\p{{Hangul}}]")
# Between the words of one token: a hyphen, or the stop or space in `E. coli` and `Fig. 2`.
_BETWEEN_PARTS = lazy_regex(r"(?<=[\w).'′])[-‐‑–_](?=\w)|[.,]? (?!\([IV]+\))|(?<=^\p{Lu})\.(?=\p{Ll}{3})")
_NUMBER = lazy_regex(r"[0-9]+(?:[.,][0-9]+)*")
_INITIALS = lazy_regex(r"(?:\w\.)+\w\.?|Ph\.D|[BM]\.Sc")
# `St.` is `St`, `.csv` is `CSV` and `Node.js` is `NodeJS`, but `.NET` is no net.
_OPTIONAL_STOP = lazy_regex(r"\.$|^\.(?!net$)|\.(?=js$)| (?=\()")
_LONGEST_ACRONYM = 5
_ARABIC_ARTICLE = lazy_regex(r"^(?:ال|لل)(?=...)")
_PERSIAN_PLURAL = lazy_regex("\u200c(?:هاي|ها)$")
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


def word_key(form: str, grammar: Grammar) -> str:
    """A possessive has the empty key."""
    if form.isalnum():
        return _part_key(form, grammar)
    if form.isascii() and all(map(str.isalnum, parts := form.split("-"))):  # most of the rest
        return " ".join([_part_key(part, grammar) for part in parts])
    if form in POSSESSIVES or particles.is_case_ending(form, grammar.code):
        return ""
    if len(form) == 1 or _NUMBER.fullmatch(form):
        return folded(form, grammar.code)
    return " ".join(_part_key(_without_stops(part), grammar) for part in parts_of(form))


def parts_of(form: str) -> list[str]:
    return [part for part in _BETWEEN_PARTS.split(form) if part]


@lru_cache(maxsize=20_000)
def inflection(form: str, grammar: Grammar) -> int:
    """1 for a word that is not in its dictionary form, and 2 if its ending also shows that it is no subject."""
    if not form.isalpha():
        parts = parts_of(form)
        return sum(inflection(part, grammar) for part in parts if part.isalpha()) if len(parts) > 1 else 0
    spelling = folded(form, grammar.code)
    if word_key(form, grammar) == _without_affixes(spelling, grammar.code):
        return 0
    return 2 if spelling.endswith(_OBLIQUE_ENDINGS.get(grammar.code, ())) else 1


def _without_stops(part: str) -> str:
    if _INITIALS.fullmatch(part) and not any(map(str.isdigit, part)):
        return part.replace(".", "")
    return part if part.isalnum() else _OPTIONAL_STOP.sub("", part.lower() if part[0] == "." else part) or part


def _part_key(part: str, grammar: Grammar) -> str:
    code = grammar.code
    key = part.lower() if code == "en" and part.isascii() else folded(part, code) or part
    if (part.isupper() and len(part) <= _LONGEST_ACRONYM) or "." in part:  # AIDS is not the plural of aid
        return key
    if len(part) > 2 and part[-1] == "s" and part[:-1].isupper():  # UIs
        return key[:-1]
    if grammar.is_english:
        return english_singular(key)
    if not grammar.is_multilingual:
        return key
    key = _without_affixes(romance_singular(key, code), code)
    if not lemmas.is_available(code):
        return key
    # Greek and German dictionaries need the letters that folding changes.
    lemma = lemmas.lemma(part if code in ("el", "de") else key, code)
    return _without_affixes(folded(lemma, code), code) or key


def _without_affixes(key: str, code: str) -> str:
    """Without the Persian plural or the Arabic article, and with the dots of ة, which people often leave out."""
    if code == "fa":
        return _PERSIAN_PLURAL.sub("", key)
    return _ARABIC_ARTICLE.sub("", key[:-1] + "ة" if key.endswith("ه") else key) if code == "ar" else key
