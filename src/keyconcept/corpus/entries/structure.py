"""How entries hang together: subentries, and references from one to another."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from keyconcept.corpus.book import Stretch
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
    splits = [_splits(entry.name) for entry in entries]
    uses = Counter(key for its_splits in splits for key, _ in its_splits[:1])
    headings = {key: name for key, name in bare.items() if uses[key] >= _FEWEST_UNDER_A_BARE_HEADING} | is_top_level
    placed = []
    for entry, its_splits in zip(entries, splits, strict=True):
        parent, term = next(((headings[key], rest) for key, rest in its_splits if key in headings), (None, entry.name))
        placed.append(replace(entry, term=term, parent=parent))
    # There are two levels, so what would go under a subentry stands on its own.
    subentries = {entry.name for entry in placed if entry.parent}
    return [replace(entry, term=entry.name, parent=None) if entry.parent in subentries else entry for entry in placed]


def under_parent(entry: Entry, parent: str) -> Entry:
    """Where the user put it. It is listed there without the parent's words, if its name ends or begins with them."""
    rest = dict(_splits(entry.name)).get(concept_key(parent, "en")) if entry.language == "en" else None
    return replace(entry, term=rest or entry.name, parent=parent)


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


def with_references(entries: Sequence[Entry], stretches: Mapping[tuple[str, str], Sequence[Stretch]]) -> list[Entry]:
    """*See also* the defined terms that its definition rests on, if they are neither commonplace nor a part of it."""
    counts = [len(stretches[entry.language, entry.name]) for entry in entries]
    mentioned = sorted(
        (document, start, -end, number)
        for number, entry in enumerate(entries)
        if entry.definition
        for document, start, end in stretches[entry.language, entry.name]
    )
    linked = []
    for entry, count in zip(entries, counts, strict=True):
        others: dict[int, None] = {}
        if found := entry.definition:
            first, last = (bisect_left(mentioned, (found.document, offset)) for offset in (found.start, found.end))
            done = 0
            for _, _, negated_end, number in mentioned[first:last]:
                is_whole, done = -negated_end > done, max(done, -negated_end)
                if is_whole and counts[number] <= _MOST_TIMES_AS_COMMON * count and _is_apart(entry, entries[number]):
                    others[number] = None
        rarest = sorted(others, key=counts.__getitem__)[:_MOST_REFERENCES]
        linked.append(replace(entry, see_also=tuple(sorted(entries[number].name for number in rarest))))
    return linked


def _is_apart(entry: Entry, other: Entry) -> bool:
    """Whether a reader would not come across the other entry anyway."""
    one, two = entry.name.casefold(), other.name.casefold()
    return one not in two and two not in one and (entry.parent is None or entry.parent != other.parent)
