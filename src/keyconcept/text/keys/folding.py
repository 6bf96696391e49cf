"""Fold away what writers of a language may leave out or vary, and keep what tells its words apart."""

import unicodedata

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.text import casing
from keyconcept.text.word_lists import word_set

_LATIN_ACCENTS = lazy_regex(r"(?<=\p{Latin})\p{Mn}+")
# Vowel signs of Arabic and Hebrew, the stroke that stretches an Arabic word, Greek accents and Russian stress marks.
_OPTIONAL_MARKS = lazy_regex(
    r"[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0610-\u061a\u0640\u064b-\u0652\u0670\u200d]"
    r"|(?<=\p{Greek})\p{Mn}+|(?<=[аеиоуыэюяії])\u0301"
)
_LATE_TONE = lazy_regex(r"(?<=(?<!q)[ou])([aey])([\u0300\u0301\u0303\u0309\u0323])$")
_VARIANT_LETTERS = str.maketrans("أإآٱىیکşţ’ʼ´`‘′", "ااااييكșț''''''")

# These languages write accents on loanwords only, or often leave them out, so most are folded.
_FOLDING_LANGUAGES = word_set("en nl fr es pt it ca gl id ms sw tl und")
# In Romance languages an accent on the last vowel mostly makes another word: marche and marché, papa and papá.
_TELLING_ACCENT = {
    "fr": r"(?<!...it|...i[eé]t)é(?=e?s?$)",
    "es": r"ñ|[áéó]$|(?<=[^aeiou])[áé](?=s$)(?<=caf.|pap.|mam.|beb.|sof.|comit.)",
    "pt": r"[áéêóô]$|(?<=caf|av|beb|sof)[áéêóô](?=s$)",
    "it": r"[àèéìòù]$",
    "ca": r"[àèéíòóú]$",
    "gl": r"ñ|[áéíóú]$",
}
# Words whose accent is all that parts them from another common word. Model-written.
_MINIMAL_PAIRS = {
    "en": word_set("résumé pâté rosé exposé lamé maté saké"),
    "fr": word_set(
        """
        tâche côte côté mûr mûre sûr jeûne forêt pêche pêcheur mâle pâte pâté mât châsse gêne âcre bâiller rôder hâle
        mâtin maïs retraité sollicité
        """
    ),
    "es": word_set("sábana revólver lástima pérdida secretaría"),
    "pt": word_set("país países maçã força louça sábia secretária pôr dúvida"),
    "de": word_set("maße buße"),
}
# Letters of their own in the alphabet. Other accents, as in Café, are optional.
_OWN_LETTERS = {"de": "äöü", "sv": "åäö", "fi": "åäöšž", "da": "å", "no": "å", "tr": "çğöşü"}


def folded(word: str, code: str) -> str:
    lower = casing.lower(word, code)
    if lower.isascii():
        return lower
    lower = unicodedata.normalize("NFKC", lower.replace("´", "'")).lower()
    pairs = _MINIMAL_PAIRS.get(code, ())
    if lower in pairs or lower.removesuffix("s") in pairs:
        return lower
    if code != "tr":  # whose ş is no variant
        lower = lower.translate(_VARIANT_LETTERS)
    lower = unicodedata.normalize("NFC", _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFD", lower.casefold())))
    if code == "vi":  # hoà and hòa
        return unicodedata.normalize("NFC", _LATE_TONE.sub(r"\2\1", unicodedata.normalize("NFD", lower)))
    if code == "it":  # caffé is typed for caffè
        lower = lower.replace("é", "è")
    if code == "ru":
        return lower.replace("ё", "е")
    if own := _OWN_LETTERS.get(code):
        return "".join([letter if letter.isascii() or letter in own else _without_accents(letter) for letter in lower])
    if code not in _FOLDING_LANGUAGES:
        return lower
    plain = _without_accents(lower)
    if code in _TELLING_ACCENT and len(plain) == len(lower):
        for kept in regex.finditer(_TELLING_ACCENT[code], lower):
            plain = plain[: kept.start()] + kept[0] + plain[kept.end() :]
    return plain.replace("œ", "oe")


def _without_accents(word: str) -> str:
    return unicodedata.normalize("NFC", _LATIN_ACCENTS.sub("", unicodedata.normalize("NFD", word)))
