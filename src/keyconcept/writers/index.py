"""A back-of-book index in Markdown. The place that defines a term is bold."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import TextIO

from keyconcept.corpus.book import Book, heading_of
from keyconcept.records import Entry, Place
from keyconcept.text.collation import OTHERS
from keyconcept.writers.course import (
    is_defining,
    is_main_heading,
    markdown_link,
    markdown_name,
    markdown_words,
    title_of,
)
from keyconcept.writers.quoting import clock, inert_markdown

_SAME_TOPIC_SECONDS = 60


@dataclass
class _Heading:
    """A main line of the index. Two languages may each have an entry of its name."""

    entries: list[Entry] = field(default_factory=list)
    subentries: list[Entry] = field(default_factory=list)
    see: list[str] = field(default_factory=list)


def write(book: Book, stream: TextIO, *, folder: Path = Path()) -> None:
    """Links lead from `folder`."""
    stream.write(f"# {inert_markdown(title_of(book, 'Index'))}\n")
    index, alphabet = _Index(book, folder), book.alphabet
    sorted_by = {
        name: next(filter(None, (entry.sort_as for entry in heading.entries)), name)
        for name, heading in index.headings.items()
    }
    by_letter = defaultdict(list)
    for name in sorted(sorted_by, key=lambda name: (alphabet.key(sorted_by[name]), name)):
        by_letter[alphabet.letter(sorted_by[name])].append(name)
    for letter in sorted(by_letter, key=lambda letter: (letter != OTHERS, alphabet.key(letter))):
        stream.write(f"\n## {letter}\n\n")
        stream.writelines(f"{line}\n" for name in by_letter[letter] for line in index.lines(name))


class _Index:
    def __init__(self, book: Book, folder: Path) -> None:
        self._book, self._folder = book, folder
        self._printed = {entry.name: heading_of(entry) for entry in book.entries}
        self.headings: defaultdict[str, _Heading] = defaultdict(_Heading)
        parents = {entry.parent for entry in book.entries}
        for entry in (it for it in book.entries if it.places or it.see_also or it.name in parents):
            if is_main_heading(entry):
                self.headings[heading_of(entry)].entries.append(entry)
            if entry.parent:
                self.headings[self._printed.get(entry.parent, entry.parent)].subentries.append(entry)
            for alias in entry.aliases:
                self.headings[alias].see.append(heading_of(entry))

    def lines(self, name: str) -> Iterator[str]:
        heading = self.headings[name]
        lines = [self._line(name, entry) for entry in heading.entries]
        if heading.see:
            lines.append(f"{markdown_words(name)}, *see* {'; '.join(map(markdown_words, heading.see))}")
        key = self._book.alphabet.key
        subentries = sorted(heading.subentries, key=lambda entry: (key(entry.sort_as or entry.term), entry.term))
        if not lines and len(subentries) == 1:
            yield f"- {self._line(f'{name}, {subentries[0].term}', subentries[0])}"
            return
        yield from (f"- {line}" for line in lines or [markdown_words(name)])
        yield from (f"  - {self._line(entry.term, entry)}" for entry in subentries)

    def _line(self, name: str, entry: Entry) -> str:
        parts = [self._in_document(entry, list(places)) for _, places in groupby(entry.places, lambda it: it.document)]
        heading = markdown_name(name, entry) + " (proposal)" * entry.is_proposal
        line = f"{heading}, {'; '.join(parts)}" if parts else heading
        others = "; ".join(markdown_words(self._printed.get(other, other)) for other in entry.see_also)
        return f"{line}{'. *See also*' if parts else ', *see*'} {others}" if others else line

    def _in_document(self, entry: Entry, places: list[Place]) -> str:
        """By page, or else by time, or else by heading."""
        name = self._book.names[places[0].document]
        headings = {place.heading: place for place in places if place.heading}
        if paged := [place for place in places if place.page is not None]:
            citations = _page_runs(entry, sorted(paged, key=lambda place: place.page or 0))  # a footnote may come late
        elif any(place.time is not None for place in places):
            citations = _times(entry, places)
        elif headings.keys() <= {name}:
            return _marked(self._link(places[0], name), any(is_defining(entry, place) for place in places))
        else:
            citations = (_marked(self._link(it, heading), is_defining(entry, it)) for heading, it in headings.items())
        return f"*{inert_markdown(name)}* " * (len(self._book.names) > 1) + ", ".join(citations)

    def _link(self, place: Place, words: str) -> str:
        return markdown_link(self._book, place, words, self._folder)


def _page_runs(entry: Entry, places: list[Place]) -> Iterator[str]:
    """The defining page stands alone, so that it can be bold. The overlays of a slide share a label, and count once."""
    runs: list[list[str]] = []
    bold, last_page = set(), 0
    for place in places:
        page, label = place.page or 0, place.page_label or str(place.page)
        if is_defining(entry, place):
            bold.add(label)
        if not any(label in run for run in runs[-1:]):
            last = runs[-1][-1] if runs else ""
            if last.isdecimal() and label.isdecimal():
                follows = int(label) == int(last) + 1
            else:  # roman numbers make a run of their own
                follows = bool(runs) and page == last_page + 1 and not last.isdecimal() and not label.isdecimal()
            if not follows or bold & {last, label}:
                runs.append([])
            runs[-1].append(label)
        last_page = page
    cited = (_marked("–".join(map(inert_markdown, dict.fromkeys((run[0], run[-1])))), run[0] in bold) for run in runs)
    return iter(dict.fromkeys(cited))


def _times(entry: Entry, places: list[Place]) -> Iterator[str]:
    runs: list[list[float]] = []
    defining = {place.time for place in places if is_defining(entry, place)}
    for time in sorted({place.time for place in places if place.time is not None}):
        if not runs or time - runs[-1][-1] > _SAME_TOPIC_SECONDS or defining & {time, runs[-1][-1]}:
            runs.append([])
        runs[-1].append(time)
    return (_marked("–".join(dict.fromkeys(map(clock, (run[0], run[-1])))), run[0] in defining) for run in runs)


def _marked(place: str, defines: bool) -> str:
    return f"**{place}**" if defines else place
