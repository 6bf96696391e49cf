"""A draft of a corrections file, for an author to edit. As it stands, it changes nothing."""

from collections.abc import Iterator
from typing import TextIO

from keyconcept.corpus.book import Book, EntryKey, heading_of
from keyconcept.corpus.corrections.reading import term_key, terms_named
from keyconcept.corpus.corrections.writing import appended, yaml_text
from keyconcept.records import Entry, Place
from keyconcept.writers.course import cited
from keyconcept.writers.quoting import printable

_GUIDE = """\
# Edit this file, and give it to keyconcept as --corrections. To choose a sentence, take the # off its line.
# A term's other fields: definition (your own words), no_definition, reject, label, same_as, parent, sort_as,
# add_place and drop_place. To add a term, write a line like those that begin with a dash.
# A term with `add: false` is not in the index, and comes in if you define it.
"""
_DOUBTFUL = "Doubtful: no sentence defines these clearly, so the glossary leaves them out."
_UNDEFINED = "Important terms that have no definition."
_DEFINED = "In the glossary, each with the first of its sentences."
# Of the undefined entries, and of the doubtful terms that are no entries, so many are listed, or a share of the index.
_FEWEST_LISTED, _LISTED_SHARE = 20, 0.15


def write(book: Book, stream: TextIO, *, earlier: str = "") -> None:
    """`earlier` is the text of a file to add to. The terms that it names are not listed again."""
    named = {term_key(term, None) for term in terms_named(earlier, "the corrections file")}
    entries = {(entry.language, entry.name): entry for entry in book.entries}
    by_score = sorted(book.concepts, key=lambda entry: -entry.score)
    doubtful = dict.fromkeys(book.doubtful)
    undefined = [(it.language, it.name) for it in by_score if not it.definition and it.kind != "name"]
    undefined = [key for key in undefined if key not in doubtful]
    most = max(_FEWEST_LISTED, int(_LISTED_SHARE * len(by_score)))
    too_many = set([key for key in doubtful if key not in entries][most:])
    parts = {
        _DOUBTFUL: [key for key in doubtful if key not in too_many],
        _UNDEFINED: undefined[:most],
        _DEFINED: [(entry.language, entry.name) for entry in book.glossary],
    }
    lines = [] if earlier.strip() else [_GUIDE]
    for heading, keys in parts.items():
        items: list[str] = []
        for key in keys:
            term, *other_names = _names(key[1], entries.get(key))
            if named.isdisjoint(term_key(name, None) for name in (term, *other_names)):
                named.add(term_key(term, None))  # two items for one term could contradict each other
                items += _item(book, key, {"term": printable(term), **({} if key in entries else {"add": False})})
        lines += [f"\n# {heading}\n", *items] if items else []
    stream.write(appended(earlier, "".join(lines)))


def _names(name: str, entry: Entry | None) -> list[str]:
    if not entry:
        return [name]
    return [f"`{name}`"] if entry.kind == "code" else [name, heading_of(entry), *entry.aliases]


def _item(book: Book, key: EntryKey, fields: dict[str, object]) -> Iterator[str]:
    yield "\n" + yaml_text([fields])
    yield from (_quote(book, place) for place in book.candidates.get(key, ()))
    yield "  #definition:\n" * (not book.candidates.get(key))


def _quote(book: Book, place: Place) -> str:
    field = yaml_text({"quote": printable("".join(map(str, book.pieces(place))))}).rstrip()
    return f"  #{field}  # {printable(where)}\n" if (where := cited(book, place)) else f"  #{field}\n"
