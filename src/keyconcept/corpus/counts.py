"""How concepts are spread over a corpus."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

from keyconcept.corpus.book import Book
from keyconcept.records import Entry

_PASSAGE_CHARS = 300


def passages_in_common(book: Book, entries: Sequence[Entry]) -> Counter[tuple[int, int]]:
    """For each two places in the list, the number of short passages that mention both entries."""
    mentioned: defaultdict[tuple[int, int], set[int]] = defaultdict(set)
    for place, entry in enumerate(entries):
        for document, start, _ in book.stretches_of(entry):
            mentioned[document, start // _PASSAGE_CHARS].add(place)
    return Counter(pair for places in mentioned.values() for pair in combinations(sorted(places), 2))
