"""Tell a document's language."""

import itertools
from functools import cache
from typing import Any

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.records import Document
from keyconcept.text.codes import SHORT_CODES, base_language

_PIECES, _PIECE_CHARS = 3, 400
# A text with enough of these is spared the identifier, which takes half a second to load.
_ENGLISH_MARKERS = frozenset(
    """the and that with this which are from you were have their these been its it can not our they when each what there
    be or than into how such between of to is for was has will by at if""".split()
)
_MARKER_SHARE, _CHARS_PER_FURTHER_MARKER = 0.06, 200
_FEWEST_LATIN_WORDS, _FEWEST_OTHER_LETTERS = 4, 4
# A list of English terms or names looks a little like Latin or French, and a real text much more so.
_LEAST_CONFIDENCE = 0.5
_WORD = lazy_regex(r"\p{L}++['’]?")
_OTHER_LETTER = lazy_regex(r"[\p{L}--\p{Latin}]", regex.V1)
# Varieties that the identifier takes the written standard for.
_SAME_AS = {"wuu": "zh", "yue": "zh", "nb": "no", "nn": "no", "pcm": "en", "arz": "ar", "ary": "ar"}
# The identifier takes all languages to be as common. Where it doubts, the main one of a script is the likelier.
_COMMON, _COMMON_ODDS, _SURE = ("ru", "ar", "hi", "zh"), 4, 0.8
_NO_LANGUAGE = "zxx"


def language_of(document: Document, usual: str = "en") -> str:
    """The language that a document states, if that is a code. Tables also say `English`, `und` or `unknown`."""
    stated = document.language or ""
    code = base_language(stated)
    if code == usual or (len(code) == 2 and code.isalpha()):
        return stated
    return SHORT_CODES.get(code) or detect_language(document, usual)


def detect_language(document: Document, usual: str = "en") -> str:
    """Text too short or too odd to tell counts as the `usual` language."""
    sample = _sample(document)
    pieces = sample.lower().split()
    markers = sum(map(_ENGLISH_MARKERS.__contains__, pieces))
    if markers > _MARKER_SHARE * len(pieces) + len(sample) / _CHARS_PER_FURTHER_MARKER:
        return "en"
    words, other_letters = _WORD.findall(sample), len(_OTHER_LETTER.findall(sample))
    is_latin = other_letters < max(_FEWEST_OTHER_LETTERS, sum(map(len, words)) / 6)
    if is_latin and len(words) < _FEWEST_LATIN_WORDS:
        return usual
    guess, confidence = _identifier().classify(sample)
    if confidence < _SURE and not is_latin:
        guess, _ = max(_identifier().rank(sample), key=lambda it: it[1] * (_COMMON_ODDS if it[0] in _COMMON else 1))
    if guess == _NO_LANGUAGE or (is_latin and confidence < _LEAST_CONFIDENCE):
        return usual
    return _SAME_AS.get(guess, guess)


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
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
