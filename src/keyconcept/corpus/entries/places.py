"""The places that discuss an entry: its own sections, and in a printed book, runs of pages."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from keyconcept.corpus.book import Stretch, place_in
from keyconcept.lazy_regex import lazy_regex
from keyconcept.records import Document, Place, Range

# An entry's own section has a heading of which it is this share. It has at most so many, each of so many pages.
_SHARE_OF_HEADING, _MOST_OWN_SECTIONS, _LONGEST_RANGE = 0.4, 5, 40
# A page discusses a term that it mentions this often. That rises until there are few enough such pages.
_MENTIONS_ON_A_PAGE, _MOST_PAGES = 3, 14
# A name is cited wherever it stands, unless that is nearly everywhere.
_MOST_PAGES_OF_A_NAME = 30
_NOT_OF_TITLE = lazy_regex(
    r"(?i)^[\W\d]*+(?:(?:chapter|part|section)\s++\w++\W*+)?(?:the\s)?|\{[^{}]*+\}|\([^()]*+\)|\W++$"
)

Page = tuple[int, int]  # a document's number, and a page's


class Places:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents

    def of_term(self, cited: Sequence[Stretch], mentions: Sequence[Stretch], *, is_name: bool) -> tuple[Place, ...]:
        """`cited` are the mentions that the network chose, one in a section."""
        own, on_pages = list(self._own_sections(mentions)), defaultdict(list)
        for mention in mentions:
            if page := self.page_of(mention):
                on_pages[page].append(mention)
        counts = Counter({page: len(its) for page, its in on_pages.items()})
        pages = _discussing(counts, set(filter(None, map(self.page_of, cited))), is_name=is_name)
        for (document, start, _), end in own:
            inside = (self.page_of(each) for each in mentions if each[0] == document and start <= each[1] < end)
            numbers = [page[1] for page in inside if page]
            if numbers and numbers[-1] - numbers[0] < _LONGEST_RANGE:
                pages.update((document, number) for number in range(numbers[0], numbers[-1] + 1))
        chosen, taken = set(map(tuple, cited)), set(map(self._locator, cited))
        chosen |= {tuple(heading) for heading, _ in own if self._locator(heading) not in taken}
        for page in (pages & self._page_starts.keys()) - set(map(self.page_of, chosen)):
            chosen.add(tuple(on_pages[page][0]) if page in on_pages else (page[0], *[self._page_starts[page]] * 2))
        return tuple(place_in(self._documents, *stretch) for stretch in sorted(chosen))

    def first_in_each(self, mentions: Sequence[Stretch]) -> list[Stretch]:
        """On each page, or under each heading."""
        return list({self._locator(mention): mention for mention in reversed(mentions)}.values())[::-1]

    def within(self, document: int, span: Range, mentions: Sequence[Stretch] = ()) -> Iterator[Place]:
        """One for each page of a stretch of text, or else one for all of it. Each is at a mention, if it has one."""
        layout = self._documents[document].layout
        first, last = (layout.landmark_at(offset).page for offset in (span[0], max(span[1] - 1, span[0])))
        pages = [(document, page) for page in range(first + 1, last + 1)] if first and last else []
        starts = [span[0], *(self._page_starts[page] for page in pages if page in self._page_starts)]
        for start, end in zip(starts, [*starts[1:], span[1]], strict=True):
            inside = (each for each in mentions if each[0] == document and start <= each[1] < end)
            yield place_in(self._documents, *next(inside, (document, start, start)))

    def page_of(self, mention: Stretch) -> Page | None:
        page = self._documents[mention[0]].layout.landmark_at(mention[1]).page if self._page_starts else None
        return None if page is None else (mention[0], page)

    def _locator(self, mention: Stretch) -> tuple[int, int]:
        return mention[0], self._documents[mention[0]].layout.landmark_at(mention[1]).start

    @cached_property
    def _page_starts(self) -> dict[Page, int]:
        return {
            (number, landmark.page): landmark.start
            for number, document in enumerate(self._documents)
            for landmark in reversed(document.layout.landmarks)
            if landmark.page is not None
        }

    def _own_sections(self, mentions: Sequence[Stretch]) -> Iterator[tuple[Stretch, int]]:
        """The mentions in the headings that are most about the term, each with the end of its section."""
        found = []
        for mention in mentions:
            document, (_, start, end) = self._documents[mention[0]], mention
            headings = document.layout.headings
            if (number := bisect_right(headings, (start + 1,)) - 1) >= 0 and end <= headings[number][1]:
                share = (end - start) / max(len(_NOT_OF_TITLE.sub("", document.text[slice(*headings[number])])), 1)
                found += [(-min(share, 1), tuple(mention))] if share >= _SHARE_OF_HEADING else []
        for _, best in sorted(found)[:_MOST_OWN_SECTIONS]:
            yield best, end_of_section(self._documents[best[0]], best[1])


def in_order(places: Iterable[Place]) -> tuple[Place, ...]:
    return tuple(sorted(set(places), key=lambda place: (place.document, place.start, place.end)))


def end_of_section(document: Document, offset: int) -> int:
    """Of the one that holds the offset, with its subsections."""
    sections = document.layout.sections
    following = bisect_left(sections, (offset + 1,))
    level = sections[following - 1].level if following else 0
    return next((each.start for each in sections[following:] if each.level <= level), len(document.text))


def _discussing(counts: Counter[Page], cited: set[Page], *, is_name: bool) -> set[Page]:
    """The pages that mention a term often, and those next to them that go on about it."""
    fewest, most_pages = (1, _MOST_PAGES_OF_A_NAME) if is_name else (_MENTIONS_ON_A_PAGE, _MOST_PAGES)
    while sum(count >= fewest for count in counts.values()) > most_pages:
        fewest += 1
    pages, to_go_on = {page for page, count in counts.items() if count >= fewest} | cited, max(fewest - 2, 1)
    waiting = list(pages)
    while waiting:
        document, number = waiting.pop()
        for beside in ((document, number - 1), (document, number + 1)):
            if beside not in pages and counts[beside] >= to_go_on and counts[beside] + counts[document, number] > 2:
                pages.add(beside)
                waiting.append(beside)
    return pages
