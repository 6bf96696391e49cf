"""A back-of-book index in Markdown. The place that defines a term is bold."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import TextIO

from keyconcept.corpus.book import Book, alphabetical
from keyconcept.records import Entry, Place
from keyconcept.writers.course import is_defining, title_of, with_acronyms
from keyconcept.writers.quoting import clock, inert_markdown

_SAME_TOPIC_SECONDS = 60


@dataclass
class _Heading:
    """A main line of the index. Two languages may each have an entry of its name."""

    entries: list[Entry] = field(default_factory=list)
    subentries: list[Entry] = field(default_factory=list)
    see: list[str] = field(default_factory=list)


def write(book: Book, stream: TextIO) -> None:
    headings: defaultdict[str, _Heading] = defaultdict(_Heading)
    for entry in book.entries:
        # A reader may look for "linear probing" under either word. "Degree of a vertex" is under its first already.
        if not (entry.parent and entry.name.startswith(f"{entry.parent} ")):
            headings[entry.name].entries.append(entry)
        if entry.parent:
            headings[entry.parent].subentries.append(entry)
        for alias in entry.aliases:
            headings[alias].see.append(entry.name)
    stream.write(f"# {inert_markdown(title_of(book, 'Index'))}\n")
    in_order = sorted(headings, key=lambda name: (_letter(name).isalpha(), alphabetical(name), name))
    for letter, names in groupby(in_order, _letter):
        stream.write(f"\n## {letter}\n\n")
        stream.writelines(f"{line}\n" for name in names for line in _lines(book, name, headings[name]))


def _letter(name: str) -> str:
    first = alphabetical(name)[:1]
    return first.upper() if first.isalpha() else "0–9"


def _lines(book: Book, name: str, heading: _Heading) -> Iterator[str]:
    lines = [_line(book, name, entry) for entry in heading.entries]
    if heading.see:
        lines.append(f"{inert_markdown(name)}, *see* {'; '.join(map(inert_markdown, heading.see))}")
    subentries = sorted(heading.subentries, key=lambda entry: (alphabetical(entry.term), entry.term))
    if not lines and len(subentries) == 1:
        yield f"- {_line(book, f'{name}, {subentries[0].term}', subentries[0])}"
        return
    yield from (f"- {line}" for line in lines or [inert_markdown(name)])
    yield from (f"  - {_line(book, entry.term, entry)}" for entry in subentries)


def _line(book: Book, name: str, entry: Entry) -> str:
    parts = []
    for number, grouped in groupby(entry.places, lambda place: place.document):
        places = list(grouped)
        within, document = ", ".join(_citations(entry, places)), inert_markdown(book.names[number])
        if not within or within.strip("*") == document:
            parts.append(_marked(document, any(is_defining(entry, place) for place in places)))
        else:
            parts.append(f"*{document}* {within}" if len(book.names) > 1 else within)
    heading = inert_markdown(with_acronyms(name, entry)) + " (proposal)" * entry.is_proposal
    line = f"{heading}, {'; '.join(parts)}" if parts else heading
    return f"{line}. *See also* {'; '.join(map(inert_markdown, entry.see_also))}" if entry.see_also else line


def _citations(entry: Entry, places: list[Place]) -> Iterator[str]:
    """The places of one document: by page, or else by time, or else by heading."""
    if paged := [place for place in places if place.page is not None]:
        return _page_runs(entry, paged)
    if any(place.time is not None for place in places):
        return _times(entry, places)
    headings = {place.heading: is_defining(entry, place) for place in places if place.heading}
    return (_marked(inert_markdown(heading), defines) for heading, defines in headings.items())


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
