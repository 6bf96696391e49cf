"""A back-of-book index in Markdown. The place that defines a term is bold."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TextIO

from keyconcept.corpus.gathering import Corpus, Headword, alphabetical, gather
from keyconcept.records import Concept, Definition, Mention, Result
from keyconcept.writers.course import title_of
from keyconcept.writers.quoting import clock, inert_markdown

_SAME_TOPIC_SECONDS = 60


def write(results: Iterable[Result], stream: TextIO) -> None:
    corpus = gather(results)
    lines = sorted((alphabetical(name), line) for each in corpus.headwords for name, line in _lines(each, corpus))
    stream.write(f"# {inert_markdown(title_of(corpus, 'Index'))}\n")
    for letter, group in groupby(lines, lambda line: line[0][:1].upper() if line[0][:1].isalpha() else "0–9"):
        stream.write(f"\n## {letter}\n\n" + "".join(f"- {line}\n" for _, line in group))


def _lines(headword: Headword, corpus: Corpus) -> Iterator[tuple[str, str]]:
    label, defining = inert_markdown(headword.label), headword.defining
    parts = []
    for _, grouped in groupby(headword.sources, lambda source: source.number):
        sources = list(grouped)
        definition = defining.concept.definition if defining and defining in sources else None
        places = ", ".join(_places([source.concept for source in sources], definition))
        name = inert_markdown(sources[0].name)
        if not places or places.strip("*") == name:
            parts.append(f"**{name}**" if definition else name)
        else:
            parts.append(f"*{name}* {places}" if len(corpus.names) > 1 else places)
    heading = inert_markdown(headword.heading) + " (proposal)" * headword.is_proposal
    yield headword.label, f"{heading}, {'; '.join(parts)}"
    for other in (*headword.acronyms, *headword.synonyms):
        yield other, f"{inert_markdown(other)}, *see* {label}"


def _places(concepts: list[Concept], definition: Definition | None) -> Iterator[str]:
    mentions = sorted((mention for concept in concepts for mention in concept.mentions), key=lambda m: m.start)
    if pages := {mention.page: mention.page_label for mention in mentions if mention.page is not None}:
        return _page_runs(pages, definition.page if definition else None)
    if any(mention.time is not None for mention in mentions):
        return _times(mentions, definition)
    headings = filter(None, dict.fromkeys(mention.heading for mention in mentions))
    return (_marked(inert_markdown(name), bool(definition and definition.heading == name)) for name in headings)


def _page_runs(labels: dict[int, str | None], defining: int | None) -> Iterator[str]:
    """The defining page stands alone, so that it can be bold."""

    def run_of(numbered: tuple[int, int]) -> tuple[int, bool, bool]:
        place, page = numbered
        return page - place, page == defining, (labels[page] or "1").isdigit()  # roman numbers end a run too

    for (_, is_defining, _), numbered in groupby(enumerate(sorted(labels)), run_of):
        run = [inert_markdown(labels[page] or str(page)) for _, page in numbered]
        yield _marked(run[0] if len(run) == 1 else f"{run[0]}–{run[-1]}", is_defining)


def _times(mentions: list[Mention], definition: Definition | None) -> Iterator[str]:
    runs: list[list[float]] = []
    defining = definition.time if definition else None
    for time in sorted({mention.time for mention in mentions if mention.time is not None}):
        if not runs or time - runs[-1][-1] > _SAME_TOPIC_SECONDS or defining in (time, runs[-1][-1]):
            runs.append([])
        runs[-1].append(time)
    return (_marked("–".join(dict.fromkeys(map(clock, (run[0], run[-1])))), defining in run) for run in runs)


def _marked(place: str, is_defining: bool) -> str:
    return f"**{place}**" if is_defining else place
