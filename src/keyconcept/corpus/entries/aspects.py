"""Subentries for a much-cited entry: its pages, parted by what it is discussed with there."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace

from keyconcept.corpus.book import EntryKey, Stretch
from keyconcept.corpus.entries.places import Page, Places
from keyconcept.records import Entry, Place

# Nobody looks up more places than this under one heading.
_MOST_UNDIVIDED, _MOST_ASPECTS = 9, 8
_NEARBY_CHARS = 120
# Another entry makes an aspect if the two are near each other on this many pages, and on this share of its own.
_FEWEST_PAGES, _LEAST_SHARE = 4, 0.25


def aspect_of(parent: str, partner: str, places: tuple[Place, ...], sort_as: str | None = None) -> Entry:
    aspect = Entry(name=f"{parent}, and {partner}", term=f"and {partner}", parent=parent, kind="aspect")
    return replace(aspect, places=places, sort_as=sort_as or partner, score=0)


def partner_of(entry: Entry) -> str | None:
    """The other entry that an aspect is named for."""
    return entry.term.removeprefix("and ") if entry.kind == "aspect" and entry.term.startswith("and ") else None


class Aspects:
    """For English, in a book that has pages."""

    def __init__(
        self,
        entries: Sequence[Entry],
        people: Container[str],
        stretches: Mapping[EntryKey, Sequence[Stretch]],
        places: Places,
    ) -> None:
        self._entries, self._places = entries, places
        self._mentions = {entry.name: stretches.get((entry.language, entry.name), ()) for entry in entries}
        # Two of these that are often near each other mostly stand in one list: `Ohio, Indiana and Illinois`.
        self._other_names = {entry.name for entry in entries if entry.kind == "name" and entry.name not in people}
        partners = (entry.name for entry in entries if entry.kind == "name" or entry.definition)
        self._partners = sorted((each[0], each[1], name) for name in partners for each in self._mentions[name])

    def entries(self) -> Iterator[Entry]:
        parents = {entry.parent for entry in self._entries}
        for entry in self._entries:
            pages = set(filter(None, map(self._page, entry.places)))
            is_much_cited = sum((document, page - 1) not in pages for document, page in pages) > _MOST_UNDIVIDED
            may_be_parted = entry.language == "en" and not entry.parent and entry.name not in parents
            yield from self._parted(entry, pages) if is_much_cited and may_be_parted else [entry]

    def _parted(self, entry: Entry, pages: set[Page]) -> Iterator[Entry]:
        shared, kept = self._shared_pages(entry, pages - {self._page(entry.definition)}), entry.places
        closeness = {name: len(its) ** 2 / len(self._mentions[name]) for name, its in shared.items()}
        for name in sorted(shared, key=lambda name: (-closeness[name], name))[:_MOST_ASPECTS]:
            own = tuple(place for place in kept if self._page(place) in shared[name])
            if len(own) >= _FEWEST_PAGES:
                kept = tuple(place for place in kept if place not in own)
                yield aspect_of(entry.name, name, own)
        yield replace(entry, places=kept)

    def _shared_pages(self, entry: Entry, pages: set[Page]) -> dict[str, set[Page]]:
        """By the name of each entry that is often near this one."""
        shared: defaultdict[str, set[Page]] = defaultdict(set)
        for document, start, end in self._mentions[entry.name]:
            if (page := self._places.page_of((document, start))) and page in pages:
                edges = (start - _NEARBY_CHARS, end + _NEARBY_CHARS)
                for *_, name in self._partners[slice(*(bisect_left(self._partners, (document, at)) for at in edges))]:
                    shared[name].add(page)
        return {
            name: its
            for name, its in shared.items()
            if len(its) >= _FEWEST_PAGES
            and not {name, entry.name} <= self._other_names
            and set(name.split()).isdisjoint(entry.name.split())
            and len(its) >= _LEAST_SHARE * len(set(map(self._places.page_of, self._mentions[name])))
        }

    def _page(self, place: Place | None) -> Page | None:
        return None if place is None or place.page is None else (place.document, place.page)
