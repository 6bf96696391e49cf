"""The phrases that may stand for a note: its title and aliases, their parts, its headings, and the words of links."""

from collections.abc import Iterator
from enum import IntEnum
from pathlib import PurePosixPath

from keyconcept.corpus.links.folder import LinkableNote
from keyconcept.corpus.notes import title_from_name
from keyconcept.lazy_regex import lazy_regex
from keyconcept.text.function_words import function_words

_BRACKETS = lazy_regex(r"\s*+\(([^()]*+)\)")
_PARTING = lazy_regex(r":\s|\s[-–—|]\s|,\s|[?!]")
_LONGEST_TITLE, _LONGEST_PART = 10, 4  # words
_MOST_HEADINGS = 40


class Source(IntEnum):
    """Where a phrase comes from. The surer sources have the higher numbers."""

    HEADING = 0
    PART = 1
    LINK = 2
    NAME = 3
    CORRECTION = 4


def phrases_of(note: LinkableNote, language: str) -> Iterator[tuple[str, Source, float]]:
    """Each with its source, and the share of that source's words that it has."""
    document, stop_words = note.document, function_words(language)
    # Of two spellings, the title's counts: it shows the capitals that a file's name may lack.
    names = {name.casefold(): name for name in (title_from_name(document.id), *note.fields.aliases, document.title)}
    for name in filter(None, names.values()):
        bare = _BRACKETS.sub("", name)
        for variant in (name, bare, *_BRACKETS.findall(name), _trimmed(bare.split(), stop_words)):
            yield variant, Source.NAME, 1
        yield from ((part, Source.PART, share) for part, share in _parts(bare, stop_words))
    if folder := PurePosixPath(document.id).parent.name:  # `types/array.md` is about the array type
        yield f"{title_from_name(document.id)} {title_from_name(folder + '.md')}", Source.NAME, 1
    for landmark in document.layout.landmarks[:_MOST_HEADINGS]:
        yield _trimmed(_BRACKETS.sub("", landmark.heading or "").split(), stop_words), Source.HEADING, 1


def _parts(name: str, stop_words: frozenset[str]) -> Iterator[tuple[str, float]]:
    counting = sum(word.lower() not in stop_words for word in name.split())
    for words in map(str.split, _PARTING.split(name)) if 0 < counting <= _LONGEST_TITLE else ():
        for start in range(len(words)):
            for stop in range(start + 1, min(start + _LONGEST_PART, len(words)) + 1):
                is_counting = [word.lower() not in stop_words for word in words[start:stop]]
                if is_counting[0] and is_counting[-1]:
                    yield " ".join(words[start:stop]), sum(is_counting) / counting


def _trimmed(words: list[str], stop_words: frozenset[str]) -> str:
    counting = [place for place, word in enumerate(words) if word.lower() not in stop_words]
    return " ".join(words[counting[0] : counting[-1] + 1]) if counting else ""
