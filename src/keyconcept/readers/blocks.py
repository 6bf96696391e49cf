"""Paragraphs and headings, as readers of formatted files find them, joined into a document's text and layout."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.limits import HEADING_CHARS, check_chars
from keyconcept.readers.apparatus import apparatus
from keyconcept.readers.parsed import Parsed, ReadOptions
from keyconcept.records import Document, IndexMark, Landmark, Layout, Range, Section, is_within

LINE_BREAK = "\u2028"
_BETWEEN_BLOCKS = "\n\n"
_SPACES = lazy_regex(r"\s{2,}|[^\S ]")
_PLAIN_LETTERS = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
    | dict.fromkeys("\0\u00ad\u200b\u2060\ufeff")
)
_BLOCKS_BEFORE_TITLE = 3
_FORMULA = lazy_regex(r"\$.+\$|\\[(\[].+\\[)\]]|\\begin\{.+\}", regex.DOTALL)


class Run(NamedTuple):
    """A stretch of text in one style and one place."""

    text: str
    bold: bool = False
    italic: bool = False
    link: bool = False
    # Code or maths: it stays in the text, and yields no concept.
    code: bool = False
    page: int | None = None
    page_label: str | None = None
    time: float | None = None
    # A citation's key: code that no reader sees.
    unseen: bool = False
    # In a run without text. The assembler fills in its offset.
    index_mark: IndexMark | None = None


class Role(Enum):
    """What a paragraph is to its list. The value names the field of `Layout`."""

    LIST_ITEM = "list_items"
    TERM = "terms"
    DESCRIPTION = "descriptions"


@dataclass(slots=True)
class Block:
    runs: list[Run] = field(default_factory=list)
    # 0 for a paragraph, 1 for the highest heading.
    level: int = 0
    role: Role | None = None
    anchor: str = ""  # of a heading

    @property
    def text(self) -> str:
        return tidy("".join(run.text for run in self.runs)).strip()

    def lines(self) -> Iterator["Block"]:
        """A line break parts the items of a list, but not a sentence that goes on in lower case."""
        if self.level or not any(LINE_BREAK in run.text for run in self.runs):
            yield self
            return
        line, after_break = Block(role=self.role), False
        for run in self.runs:
            for breaks, piece in enumerate(run.text.split(LINE_BREAK)):
                if (after_break or breaks) and piece.strip() and not piece.lstrip()[0].islower():
                    yield line
                    line = Block(role=self.role)
                after_break = bool(after_break or breaks) and not piece.strip()
                line.runs.append(run._replace(text=f" {piece}" if breaks else piece))
        yield line


def tidy(text: str) -> str:
    """Single spaces, ligatures as letters, and nothing invisible."""
    if text.isascii() and text.isprintable() and "  " not in text:  # most text
        return text
    return _SPACES.sub(" ", text.translate(_PLAIN_LETTERS))


def restyled(runs: list[Run], spans: Iterable[Range], **style: Any) -> list[Run]:
    """The runs with `style` on the spans, which count the runs' joined text and are in order."""
    cuts = [offset for span in spans for offset in span]
    if not cuts:
        return runs
    pieces, passed, offset = list[Run](), 0, 0
    for run in runs:
        start, end = offset, offset + len(run.text)
        pieces += [run] if run.index_mark else []
        while offset < end:
            while passed < len(cuts) and cuts[passed] <= offset:
                passed += 1
            stop = min(cuts[passed], end) if passed < len(cuts) else end
            pieces.append(run._replace(text=run.text[offset - start : stop - start], **(style if passed % 2 else {})))
            offset = stop
    return pieces


class Assembler:
    """Takes blocks one at a time and keeps only their text and ranges. Stops as soon as they pass the limit."""

    def __init__(self, name: str, options: ReadOptions) -> None:
        self._name, self._max_chars = name, options.max_chars
        self._texts: list[str] = []
        self._levels: list[int] = []
        self._ranges: defaultdict[str, list[Range]] = defaultdict(list)
        self._landmarks: list[Landmark] = []
        self._sections: list[Section] = []
        self._index_marks: list[IndexMark] = []
        self._size = 0
        self._heading: str | None = None
        self._place: tuple[Any, ...] = (None, None, None, None)

    @property
    def opening_heading(self) -> str:
        """The top-level heading that the document begins with, if it does."""
        first = zip(self._texts[:_BLOCKS_BEFORE_TITLE], self._levels, strict=False)
        return next((text for text, level in first if level == 1), "")

    def add(self, block: Block) -> None:
        for line in block.lines():
            if text := line.text:
                check_chars(self._size + len(text), self._max_chars, self._name)
                self._add_line(line, text)
            else:
                self._index_marks += [run.index_mark._replace(offset=self._size) for run in line.runs if run.index_mark]

    def extend(self, blocks: Iterable[Block]) -> "Assembler":
        for block in blocks:
            self.add(block)
        return self

    def _add_line(self, block: Block, text: str) -> None:
        offset, end = self._size, self._size + len(text)
        if block.level:
            self._heading = text[:HEADING_CHARS]
            self._ranges["headings"].append((offset, end))
            self._sections.append(Section(offset, block.level, block.anchor))
        elif block.role:
            self._ranges[block.role.value].append((offset, end))
        after_space = True
        for run in block.runs:
            if run.index_mark:
                self._index_marks.append(run.index_mark._replace(offset=min(offset, end)))
            if not (words := tidy(run.text).lstrip() if after_space else tidy(run.text)):
                continue
            if (place := (self._heading, run.page, run.page_label, run.time)) != self._place:
                self._landmarks.append(Landmark(min(offset, end), *place))
                self._place = place
            for kind in () if words.isspace() else _kinds(run):
                _extend(
                    self._ranges[kind], offset + words.startswith(" "), offset + len(words.rstrip()), self._size, text
                )
            offset, after_space = offset + len(words), words.endswith(" ")
        self._texts.append(text)
        self._levels.append(block.level)
        self._size = end + len(_BETWEEN_BLOCKS)

    def entry(self, title: str) -> Parsed:
        """Reference lists and the like stay in the text, but are not read as prose."""
        not_prose = tuple(self._apparatus_ranges())
        ranges: dict[str, Any] = {
            kind: tuple(span for span in found if kind == "headings" or not is_within(not_prose, span[0]))
            for kind, found in self._ranges.items()
        }
        ranges["skipped"] = tuple(sorted(ranges.get("skipped", ()) + not_prose))
        layout = Layout(
            landmarks=tuple(self._landmarks),
            sections=tuple(self._sections),
            index_marks=tuple(self._index_marks),
            **ranges,
        )
        text = _BETWEEN_BLOCKS.join(self._texts)
        return Parsed(Document(text, title=tidy(title).strip(), id=self._name, layout=layout), self._name)

    def _apparatus_ranges(self) -> Iterator[Range]:
        start = 0
        for text, is_apparatus in zip(self._texts, apparatus(self._texts, self._levels), strict=True):
            if is_apparatus:
                yield start, start + len(text)
            start += len(text) + len(_BETWEEN_BLOCKS)


def _kinds(run: Run) -> list[str]:
    """The fields of `Layout` that list this run."""
    if run.unseen:
        return ["skipped", "unseen"]
    if run.code:
        return ["skipped", "maths" if _FORMULA.fullmatch(run.text.strip()) else "code"]
    return [kind for kind, is_so in (("bold", run.bold), ("italic", run.italic), ("links", run.link)) if is_so]


def _extend(ranges: list[Range], start: int, end: int, block_start: int, block_text: str) -> None:
    """Runs in one style make one range, if only a space parts them."""
    gap = start - ranges[-1][1] if ranges else None
    if gap == 0 or (gap == 1 and block_text[start - block_start - 1] == " "):
        start = ranges.pop()[0]
    ranges.append((start, end))
