"""Concepts with their relations, as SKOS and GraphML give them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from keyconcept.corpus.book import Book
from keyconcept.corpus.relations.broader import Mention, ancestors, broader_concepts, stated_kinds
from keyconcept.corpus.relations.related import Pair, closest, passages_of, related_pairs
from keyconcept.records import Entry

_RELATED_EACH, _FEWEST_SHARED = 3, 2


@dataclass(frozen=True)
class ConceptGraph:
    """Concepts are numbered by their order in `entries`."""

    entries: Sequence[Entry]
    definitions: Sequence[str]  # empty for none
    documents: Sequence[int]  # how many have each
    broader: Mapping[int, int]
    related: Mapping[Pair, float]


def relations_of(
    places: Iterable[Iterable[int]], stated: Iterable[Pair], given: Mapping[int, int]
) -> tuple[dict[int, int], dict[Pair, float]]:
    """The broader concepts, and the related ones. SKOS forbids a pair to be both."""
    broader = broader_concepts(stated, given)
    apart = {
        (one, other): score
        for (one, other), score in related_pairs(places, _FEWEST_SHARED).items()
        if one not in ancestors(other, broader) and other not in ancestors(one, broader)
    }
    return broader, closest(apart, _RELATED_EACH)


def graph_of(book: Book) -> ConceptGraph:
    entries = book.concepts
    numbers = {(entry.language, entry.name): number for number, entry in enumerate(entries)}
    given = {
        number: numbers[parent]
        for number, entry in enumerate(entries)
        if (entry.language, entry.name) in book.nested and (parent := (entry.language, entry.parent or "")) in numbers
    }
    relations = relations_of(passages_of(book, entries), _stated_in(book, entries), given)
    counts = [len({stretch[0] for stretch in book.stretches_of(entry)}) for entry in entries]
    return ConceptGraph(entries, list(map(book.wording, entries)), counts, *relations)


def _stated_in(book: Book, entries: Sequence[Entry]) -> Iterator[Pair]:
    mentions = defaultdict(list)
    for number, entry in enumerate(entries):
        for document, start, end in book.stretches_of(entry) if entry.kind == "term" and entry.language == "en" else ():
            mentions[document].append(Mention(start, end, number))
    for document, its_mentions in mentions.items():
        yield from stated_kinds(book.documents[document].text, its_mentions)
