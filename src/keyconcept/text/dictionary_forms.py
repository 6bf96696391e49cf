"""A noun phrase as a dictionary lists it, in languages with cases: `neuronales Netz` for `neuronalen Netzen`.

Wherever the head or its gender is in doubt, the phrase stays as it is written.
"""

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.text import casing
from keyconcept.text.keys import lemmas

# Those whose nouns take endings for case or for an article.
_LANGUAGES = frozenset("bg cs da de et fi hr hu lt lv mk no pl ro ru sk sl sr sv tr uk".split())
_MASCULINE, _FEMININE, _NEUTER = range(3)
# An adjective's endings in the nominative, by gender. The first that fits its dictionary form counts.
_SLAVIC_ADJECTIVES = {
    "ru": [("ний", "няя", "нее"), *((f"{it}ий", f"{it}ая", f"{it}ее") for it in "жчшщ"), ("ий", "ая", "ое"),
           ("ый", "ая", "ое"), ("ой", "ая", "ое")],
    "uk": [("ий", "а", "е"), ("ій", "я", "є")],
    "pl": [("ki", "ka", "kie"), ("gi", "ga", "gie"), ("y", "a", "e")],
    "cs": [("ý", "á", "é"), ("ní", "ní", "ní")],
    "sk": [("ý", "á", "é"), ("y", "a", "e")],
}  # fmt: skip
_SLAVIC_GENDERS = (
    (lazy_regex(r"(?:[оеё]|[oeęí]|um|мя|[нт][нт]я)$"), _NEUTER),
    (lazy_regex(r"(?:[аяa]|[оі]сть|ość|ost|osť)$"), _FEMININE),
    (lazy_regex(r"(?:[^ьćśźńżťďň]|тель)$"), _MASCULINE),
)
_SLAVIC_FEMININE_FORM = lazy_regex(r"(?:[ая]я|[ую]ю|ой|ої|ою|ej|ą|a)$")
_GERMAN_ADJECTIVE = lazy_regex(r"(\p{L}{3,}?)e[mnrs]?")
_GERMAN_ENDINGS = ("er", "e", "es")
_GERMAN_GENDERS = (
    (lazy_regex(r"(?:[^r]ung|erung|heit|keit|schaft|tion|sion|tät|enz|anz|ik|ie|ur)$"), _FEMININE),
    (lazy_regex(r"(?:ismus|thmus|tor|ling)$"), _MASCULINE),
    (lazy_regex(r"(?:chen|ment|ium|tum)$"), _NEUTER),
)
_GERMAN_ARTICLES = {"einen": _MASCULINE, "die": _FEMININE, "eine": _FEMININE, "einer": _FEMININE, "das": _NEUTER}
_MOST_CHARS = 100_000  # of a text that is searched for an article


def dictionary_form(label: str, language: str, text: str) -> str:
    """`text` is the document that has it."""
    words = label.split(" ")
    if language not in _LANGUAGES or not all(word.isalpha() and word[1:].islower() for word in words):
        return label
    if language == "de":
        return " ".join(_german(words, text))
    if len(words) == 1:
        return _lemma(label, language)
    return " ".join(_slavic(words, language)) if language in _SLAVIC_ADJECTIVES else label


def _lemma(word: str, language: str) -> str:
    """With the word's capital. A name may only lose an ending."""
    found = lemmas.lemma(word, language)
    if not lemmas.is_known(found, language):
        return word
    if word[0].islower():
        return found
    is_ending_only = casing.lower(word, language).startswith(found[:-1])
    return word[0] + found[1:] if is_ending_only or language == "de" else word


def _german(words: list[str], text: str) -> list[str]:
    *adjectives, noun = words
    found = [_GERMAN_ADJECTIVE.fullmatch(word) for word in adjectives]
    stems = [each[1] for each in found if each]
    is_noun = noun[0].isupper() and lemmas.is_german_noun(lemma := _lemma(noun, "de"))
    if not is_noun or len(stems) < len(adjectives) or any(lemmas.is_german_noun(it) for it in adjectives):
        return words
    if not adjectives:
        return [lemma]
    if not all(lemmas.lemma(word, "de") != word.lower() for word in adjectives):  # `Berliner`, `unter`
        return words
    if (gender := _german_gender(lemma, text)) is not None:
        return [*(stem + _GERMAN_ENDINGS[gender] for stem in stems), lemma]
    if noun == lemma or noun.endswith("s"):
        return words
    plural = noun.removesuffix("n") if noun != f"{lemma}n" and lemmas.is_german_noun(noun.removesuffix("n")) else noun
    return [*(f"{stem}e" for stem in stems), plural]


def _german_gender(noun: str, text: str) -> int | None:
    """By its ending, or by an article that the text gives it. Before a noun like `Fehler`, `die` may be a plural."""
    if by_ending := [gender for ending, gender in _GERMAN_GENDERS if ending.search(noun)]:
        return by_ending[0]
    phrase = regex.compile(rf"(\p{{L}}++) (?:(\p{{Ll}}+e[nrs]?) )?{regex.escape(noun)}\b(?<!-)(?!-)")
    places = (found.start() for found in regex.finditer(regex.escape(noun), text[:_MOST_CHARS]))
    for found in filter(None, (phrase.search(text, max(at - 40, 0), at + len(noun) + 1) for at in places)):
        first, adjective = found[1].lower(), found[2] or ""
        article = adjective if adjective in _GERMAN_ARTICLES else first
        if first == "ein" and adjective.endswith(("er", "es")):
            return _MASCULINE if adjective.endswith("er") else _NEUTER
        if first == "der" and adjective.endswith("e") and adjective not in _GERMAN_ARTICLES:
            return _MASCULINE
        if article in _GERMAN_ARTICLES and not (article == "die" and noun.endswith(("er", "el", "en"))):
            return _GERMAN_ARTICLES[article]
    return None


def _slavic(words: list[str], language: str) -> list[str]:
    """Adjectives, a head, and a complement, which keeps its case. In Polish, adjectives may follow the head."""
    found = [_lemma(word, language) for word in words]
    endings = [next((it for it in _SLAVIC_ADJECTIVES[language] if each.endswith(it[0])), None) for each in found]
    if None not in endings or any(word[0].isupper() for word in words[1:]):
        return words
    head = endings.index(None)
    agrees_after = language == "pl" and all(endings[head + 1 :])
    agreeing = [place for place, its in enumerate(endings) if its and (place < head or agrees_after)]
    gender = next((gender for ending, gender in _SLAVIC_GENDERS if ending.search(found[head])), None)
    if gender is None and not any(_SLAVIC_FEMININE_FORM.search(words[place]) for place in agreeing):
        return words if agreeing else [found[0], *words[1:]]
    listed = [*words[:head], found[head], *words[head + 1 :]]
    for place in agreeing:
        its = endings[place] or ("", "", "")
        listed[place] = found[place].removesuffix(its[0]) + its[_FEMININE if gender is None else gender]
    is_sure = found[head] != words[head] or all(words[place] != found[place] for place in agreeing)
    return listed if is_sure and all(lemmas.is_known(listed[it], language) for it in (head, *agreeing)) else words
