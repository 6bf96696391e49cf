"""How entries hang together: subentries, and references from one to another."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from keyconcept.corpus.book import Book
from keyconcept.corpus.identity import concept_key
from keyconcept.records import Entry

_PREPOSITIONS = frozenset("of in for on by with to from over under at between as per".split())
_CONJUNCTIONS = frozenset("and or not if vs versus".split())
_FEWEST_UNDER_A_BARE_HEADING = 2
_MOST_REFERENCES = 2
# An entry refers to another that its definition mentions, unless that one is this many times as common.
_MOST_TIMES_AS_COMMON = 3


def with_parents(entries: Sequence[Entry], possible_headings: Sequence[str]) -> list[Entry]:
    """English only. "linear probing" goes under "probing" if that is an entry, or a possible heading for several."""
    is_top_level = {concept_key(entry.name, "en"): entry.name for entry in entries if _is_simple(entry.name.split(" "))}
    bare = {concept_key(name, "en"): name for name in possible_headings}
    splits = [_splits(entry.name) if entry.kind == "term" else [] for entry in entries]
    uses = Counter(key for its_splits in splits for key, _ in its_splits[:1])
    headings = {key: name for key, name in bare.items() if uses[key] >= _FEWEST_UNDER_A_BARE_HEADING} | is_top_level
    placed = []
    for entry, its_splits in zip(entries, splits, strict=True):
        parent, term = next(((headings[key], rest) for key, rest in its_splits if key in headings), (None, entry.name))
        placed.append(replace(entry, term=term, parent=parent) if parent else entry)
    # There are two levels, so what would go under a subentry stands on its own.
    subentries = {entry.name for entry in placed if entry.parent}
    return [replace(entry, term=entry.name, parent=None) if entry.parent in subentries else entry for entry in placed]


def under_parent(entry: Entry, parent: str) -> Entry:
    """Where the user put it. It is listed there without the parent's words, if its name ends or begins with them."""
    if entry.kind == "name":
        return replace(entry, parent=parent)
    rest = dict(_splits(entry.name)).get(concept_key(parent, "en")) if entry.language == "en" else None
    return replace(entry, term=rest or entry.name, parent=parent)


def joined_name(parent: str, term: str) -> str:
    """A subentry as running text has it."""
    return f"{parent} {term}" if term.partition(" ")[0] in _PREPOSITIONS else f"{term} {parent}"


def _is_simple(words: list[str]) -> bool:
    return _PREPOSITIONS.isdisjoint(words) and _CONJUNCTIONS.isdisjoint(words)


def _splits(name: str) -> list[tuple[str, str]]:
    """The ways to read a name as the key of a heading and the rest, shortest heading first."""
    words = name.split(" ")
    if not _CONJUNCTIONS.isdisjoint(words) or not all(
        word.replace("-", "").replace("'", "").isalnum() for word in words
    ):
        return []
    if cut := next((at for at, word in enumerate(words[:-1]) if word in _PREPOSITIONS), 0):
        return [(concept_key(" ".join(words[:cut]), "en"), " ".join(words[cut:]))]
    if not words[-1].islower():  # a proper name
        return []
    return [(concept_key(" ".join(words[cut:]), "en"), " ".join(words[:cut])) for cut in range(len(words) - 1, 0, -1)]


def with_references(book: Book) -> Iterator[Entry]:
    """*See also* the defined terms that its definition rests on, if they are neither commonplace nor a part of it."""
    for entry in book.entries:
        most = _MOST_TIMES_AS_COMMON * len(book.stretches_of(entry))
        others = (
            other
            for other in book.used_in_definition(entry)
            if entry.places and other.places and _is_apart(entry, other)
        )
        rarest = sorted((len(book.stretches_of(other)), other.name) for other in others)[:_MOST_REFERENCES]
        yield replace(entry, see_also=entry.see_also or tuple(sorted(name for count, name in rarest if count <= most)))


def _is_apart(entry: Entry, other: Entry) -> bool:
    """Whether a reader would not come across the other entry anyway."""
    one, two = entry.name.casefold(), other.name.casefold()
    return one not in two and two not in one and (entry.parent is None or entry.parent != other.parent)
