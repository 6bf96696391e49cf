"""Tell a document's language."""

import itertools
from functools import cache
from typing import Any

import regex

from keyconcept.records import Document
from keyconcept.text.codes import SHORT_CODES, base_language
from keyconcept.text.function_words import function_words

_PIECES, _PIECE_CHARS = 3, 400
# Words that their neighbours use little. They spare the commonest languages the identifier's second of loading.
_MARKERS = {
    "en": "the and that with this which are from you were have their these been its it can not our they when each what"
    " there be or than into how such between",
    "de": "und ist nicht von mit für auf werden wird eine einer sich auch das dem im zu zur sind bei als durch",
    "fr": "une dans pour sont avec du au aux sur cette pas ces été être leur mais plus ont elle",
    "es": "y los las por con pero más fue también sus muy hay cuando",
}
_MARKER_SHARE, _FEWEST_MARKERS = 0.06, 4
_FEWEST_LATIN_WORDS, _FEWEST_OTHER_LETTERS, _FEWEST_CHARS = 4, 4, 40
_WORD = regex.compile(r"\p{L}++['’]?")
_OTHER_LETTER = regex.compile(r"[\p{L}--\p{Latin}]", regex.V1)
_WITH_LISTS = ("en", "de", "es", "fr", "it", "nl", "pt")
_SAME_AS = {"wuu": "zh", "yue": "zh", "nb": "no", "nn": "no", "pcm": "en", "arz": "ar", "ary": "ar"}


def language_of(document: Document, usual: str = "en") -> str:
    """The language that a document states, if that is a code. Tables also say `English`, `und` or `unknown`."""
    stated = document.language or ""
    code = base_language(stated)
    if code == usual or (len(code) == 2 and code.isalpha()):
        return stated
    return SHORT_CODES.get(code) or detect_language(document, usual)


def detect_language(document: Document, usual: str = "en") -> str:
    """Text too short to tell counts as the `usual` language."""
    sample = _sample(document)
    pieces = sample.lower().split()
    for code, markers in _markers().items():
        found = list(filter(markers.__contains__, pieces))
        is_varied = code == "en" or len(set(found)) >= _FEWEST_MARKERS
        if is_varied and len(found) > _MARKER_SHARE * len(pieces) + len(sample) / 200:
            return code
    words, other_letters = _WORD.findall(sample.lower().replace("’", "'")), len(_OTHER_LETTER.findall(sample))
    is_latin = other_letters < max(_FEWEST_OTHER_LETTERS, sum(map(len, words)) / 6)
    if is_latin and len(words) < _FEWEST_LATIN_WORDS:
        return usual
    if is_latin and _is_plainly_english(words):
        return "en"
    # Latin names and acronyms would outvote a few words of another script.
    guess = _identifier().classify(sample if is_latin else regex.sub(r"\p{Latin}+", "", sample))[0]
    language = _SAME_AS.get(guess, guess)
    if not is_latin or language == "en":
        return language
    # A list of technical terms looks like Latin or French. Prose has its language's function words.
    listed, english = function_words(language).all, function_words("en").all
    own, foreign = (sum(word in known for word in words) for known in (listed - english, english - listed))
    if foreign > max(own, len(words) / 8):  # English that is full of foreign names
        return "en"
    # Notes leave function words out, and Turkish or Finnish have endings in their place.
    is_accented = len(sample) > _FEWEST_CHARS and not sample.isascii() and language not in (*_WITH_LISTS, "la")
    is_terse = own > 1 or (is_accented and sum(not word.isascii() for word in words) > len(words) / 6)
    is_prose = (is_terse and not foreign) or (own >= len(words) / 12 if listed else is_accented)
    return language if is_prose and language != "zxx" else usual


def _is_plainly_english(words: list[str]) -> bool:
    english, *others = (sum(map(function_words(code).all.__contains__, words)) for code in _WITH_LISTS)
    is_varied = len(_markers()["en"].intersection(words)) >= 2
    return english >= len(words) / (12 if is_varied else 5) and english > 1.5 * max(others)


def _sample(document: Document) -> str:
    """Prose from a few places, since a paper may open with an abstract in English."""
    text, layout = document.text, document.layout
    if layout.skipped or layout.markup:
        gaps = sorted([(0, 0), *layout.skipped, *layout.markup, (len(text), len(text))])
        text = " ".join(text[end:start] for (_, end), (start, _) in itertools.pairwise(gaps))
    if len(text) > _PIECES * _PIECE_CHARS:
        starts = (len(text) * (2 * piece + 1) // (2 * _PIECES + 1) for piece in range(_PIECES))
        text = " ".join(text[start : start + _PIECE_CHARS] for start in starts)
    return f"{document.title[:_PIECE_CHARS]} {text}"


@cache
def _markers() -> dict[str, frozenset[str]]:
    return {code: frozenset(words.split()) for code, words in _MARKERS.items()}


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
