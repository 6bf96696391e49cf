"""The one measure of how related two concepts are: how much they are met with in the same places."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

from keyconcept.corpus.book import Book
from keyconcept.records import Entry

Pair = tuple[int, int]
_PASSAGE_CHARS = 300


def relatedness(shared: int, one: int, other: int) -> float:
    """From the places that two concepts share, and those of each. A cosine, lowered while few places bear it out."""
    return shared / (one * other) ** 0.5 * shared / (shared + 1)


def related_pairs(places: Iterable[Iterable[int]], fewest_shared: int = 1) -> dict[Pair, float]:
    """For the concepts of each place, by their numbers. The closest pairs come first."""
    counts, shared = Counter[int](), Counter[Pair]()
    for place in places:
        counts.update(concepts := sorted(set(place)))
        shared.update(combinations(concepts, 2))
    scores = {(a, b): relatedness(n, counts[a], counts[b]) for (a, b), n in shared.items() if n >= fewest_shared}
    return dict(sorted(scores.items(), key=lambda item: (-item[1], item[0])))


def closest(pairs: Mapping[Pair, float], count: int) -> dict[Pair, float]:
    """Those that are among the closest few of either concept."""
    seen, kept = Counter[int](), {}
    for pair, score in pairs.items():
        if min(seen[pair[0]], seen[pair[1]]) < count:
            kept[pair] = score
        seen.update(pair)
    return kept


def passages_of(book: Book, entries: Sequence[Entry]) -> Iterable[set[int]]:
    """In a book, a place is a short passage. The entries are numbered by their order."""
    mentioned: defaultdict[Pair, set[int]] = defaultdict(set)
    for number, entry in enumerate(entries):
        for document, start, _ in book.stretches_of(entry):
            mentioned[document, start // _PASSAGE_CHARS].add(number)
    return mentioned.values()
