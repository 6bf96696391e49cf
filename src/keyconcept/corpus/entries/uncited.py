"""The parts of a book that no index cites: its contents, its notes, its bibliography and its own index."""

from itertools import pairwise

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.records import Document, Range

_NUMBERED = r"(?i)[\W\d]*+(?:%s)\W*+"
# Model-written.
_ALWAYS = lazy_regex(
    _NUMBERED % "(?:table of )?contents|(?:foot|end)notes?|bibliography|works cited|transcriber.s notes?"
    "|acknowledge?ments?|list of (?:figures|tables|illustrations)|inhalt(?:sverzeichnis)?|literaturverzeichnis"
    "|目录|目次"
)
# These may also be a chapter's subject, so what follows must be full of numbers.
_IF_NUMBERED = lazy_regex(_NUMBERED % "(?:\\w++ )?index|notes|references|register|literatur|sommaire|[ií]ndice")
_NUMBER, _CHARS_PER_NUMBER = regex.compile(r"\d++"), 60


def uncited_ranges(document: Document) -> tuple[Range, ...]:
    """Each from its heading to the next. The letters that part an index do not end it."""
    text, found = document.text, list[Range]()
    headings = [(start, end) for start, end in document.layout.headings if len(text[start:end].strip("# .")) > 1]
    for (start, end), (stop, _) in pairwise([*headings, (len(text), 0)]):
        words = text[start:end]
        if _ALWAYS.fullmatch(words) or (_IF_NUMBERED.fullmatch(words) and _is_numbered(text[end:stop])):
            found.append((start, stop))
    return tuple(found)


def _is_numbered(text: str) -> bool:
    return len(_NUMBER.findall(text)) * _CHARS_PER_NUMBER > len(text)
