"""A draft of a corrections file, for an author to edit. As it stands, it changes no definition."""

from collections.abc import Iterable, Iterator
from typing import TextIO

from keyconcept.corpus.book import Book, EntryKey
from keyconcept.corpus.corrections.reading import parse_corrections
from keyconcept.corpus.corrections.writing import appended, yaml_text
from keyconcept.corpus.identity import concept_key
from keyconcept.records import Place
from keyconcept.writers.course import cited
from keyconcept.writers.quoting import printable

_GUIDE = """\
# Edit this file, and give it to keyconcept as --corrections. To choose a sentence, take the # off its line.
# A term's other fields: definition (your own words), no_definition, reject, label, same_as, parent, sort_as,
# add_place and drop_place. To add a term, write a line like those that begin with a dash.
"""
_DOUBTFUL = "Doubtful: no sentence defines these clearly, so the glossary leaves them out."
_UNDEFINED = "Important terms that have no definition."
_DEFINED = "In the glossary, each with the first of its sentences."
# The undefined terms that are listed: these, or a share of the index.
_FEWEST_UNDEFINED, _UNDEFINED_SHARE = 20, 0.15


def write(book: Book, stream: TextIO, *, earlier: str = "") -> None:
    """`earlier` is the text of a file to add to. The terms that it names are not listed again."""
    named = {concept_key(each.concept, "en") for each in parse_corrections(earlier, "the corrections file")}
    named |= {concept_key(entry.name, "en") for entry in book.entries if _is_named(entry.aliases, named)}
    by_score = sorted(book.concepts, key=lambda entry: -entry.score)
    doubtful = dict.fromkeys(book.doubtful)
    undefined = [(it.language, it.name) for it in by_score if not it.definition and it.kind != "name"]
    undefined = [key for key in undefined if key not in doubtful]
    parts = {
        _DOUBTFUL: list(doubtful),
        _UNDEFINED: undefined[: max(_FEWEST_UNDEFINED, int(_UNDEFINED_SHARE * len(by_score)))],
        _DEFINED: [(entry.language, entry.name) for entry in book.glossary],
    }
    lines = [] if earlier.strip() else [_GUIDE]
    for heading, keys in parts.items():
        if keys := [key for key in keys if concept_key(key[1], "en") not in named]:
            lines += [f"\n# {heading}\n", *(line for key in keys for line in _item(book, key))]
    stream.write(appended(earlier, "".join(lines)))


def _is_named(names: Iterable[str], named: set[str]) -> bool:
    return any(concept_key(name, "en") in named for name in names)


def _item(book: Book, key: EntryKey) -> Iterator[str]:
    yield "\n" + yaml_text([{"term": printable(key[1])}])
    yield from (_quote(book, place) for place in book.candidates.get(key, ()))
    yield "  #definition:\n" * (not book.candidates.get(key))


def _quote(book: Book, place: Place) -> str:
    field = yaml_text({"quote": printable("".join(map(str, book.pieces(place))))}).rstrip()
    return f"  #{field}  # {printable(where)}\n" if (where := cited(book, place)) else f"  #{field}\n"
