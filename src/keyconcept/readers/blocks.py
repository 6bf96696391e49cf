"""Paragraphs and headings, as readers of formatted files find them, joined into a document's text and layout."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum
from itertools import chain

import regex

from keyconcept.limits import HEADING_CHARS, check_chars
from keyconcept.readers.apparatus import apparatus
from keyconcept.readers.entry import Entry, ReadOptions
from keyconcept.records import Document, Landmark, Layout, Range

LINE_BREAK = "\u2028"
_SPACES = regex.compile(r"\s{2,}|[^\S ]")
_PLAIN_LETTERS = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
    | dict.fromkeys("\0\u00ad\u200b\u2060\ufeff")
)


@dataclass(frozen=True, slots=True)
class Run:
    """A stretch of text in one style and one place."""

    text: str
    bold: bool = False
    italic: bool = False
    link: bool = False
    code: bool = False
    page: int | None = None
    page_label: str | None = None
    time: float | None = None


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

    @property
    def text(self) -> str:
        return tidy("".join(run.text for run in self.runs)).strip()


def tidy(text: str) -> str:
    """Single spaces, ligatures as letters, and nothing invisible."""
    return _SPACES.sub(" ", text.translate(_PLAIN_LETTERS))


def gather(blocks: Iterable[Block], name: str, options: ReadOptions) -> list[Block]:
    """The blocks that hold text. Stops as soon as they pass the limit."""
    kept, size = [], 0
    for block in chain.from_iterable(map(_lines, blocks)):
        if text := block.text:
            check_chars(size := size + len(text), options.max_chars, name)
            kept.append(block)
    return kept


def _lines(block: Block) -> Iterator[Block]:
    """A line break parts the items of a list, but not a sentence that goes on in lower case."""
    if block.level or not any(LINE_BREAK in run.text for run in block.runs):
        yield block
        return
    line, after_break = Block(role=block.role), False
    for run in block.runs:
        for breaks, piece in enumerate(run.text.split(LINE_BREAK)):
            if (after_break or breaks) and piece.strip() and not piece.lstrip()[0].islower():
                yield line
                line = Block(role=block.role)
            after_break = bool(after_break or breaks) and not piece.strip()
            line.runs.append(replace(run, text=f" {piece}" if breaks else piece))
    yield line


def assemble(blocks: list[Block], name: str, title: str) -> Entry:
    """Blank lines part the blocks. Reference lists and the like stay in the text, but are not read as prose."""
    texts = [block.text for block in blocks]
    is_apparatus = apparatus(texts, [block.level for block in blocks])
    pieces: list[str] = []
    ranges: defaultdict[str, list[Range]] = defaultdict(list)
    landmarks: list[Landmark] = []
    size, heading, place = 0, None, (None, None, None, None)
    for block, block_text, is_skipped in zip(blocks, texts, is_apparatus, strict=True):
        begin, end = size, size + len(block_text)
        heading = block_text[:HEADING_CHARS] if block.level else heading
        after_space = True
        for run in block.runs:
            text = tidy(run.text).lstrip() if after_space else tidy(run.text)
            if not text:
                continue
            if (here := (heading, run.page, run.page_label, run.time)) != place:
                landmarks.append(Landmark(min(size, end), *here))
                place = here  # type: ignore[assignment]
            for kind in _kinds(run) if text.strip() and not is_skipped else ():
                _extend(ranges[kind], size + text.startswith(" "), size + len(text.rstrip()))
            size, after_space = size + len(text), text.endswith(" ")
        if is_skipped:
            ranges["skipped"].append((begin, end))
        elif block.role:
            ranges[block.role.value].append((begin, end))
        if block.level:
            ranges["headings"].append((begin, end))
        pieces.append(block_text)
        size = end + 2
    layout = Layout(landmarks=tuple(landmarks), **{kind: tuple(found) for kind, found in ranges.items()})
    return Entry(Document("\n\n".join(pieces), title=tidy(title).strip(), id=name, layout=layout), name)


def opening_heading(blocks: list[Block]) -> str:
    """The top-level heading that a document begins with, if it does."""
    return next((block.text for block in blocks[:3] if block.level == 1), "")


def _kinds(run: Run) -> list[str]:
    """The fields of `Layout` that list this run."""
    if run.code:
        return ["skipped"]
    return [kind for kind, is_so in (("bold", run.bold), ("italic", run.italic), ("links", run.link)) if is_so]


def _extend(ranges: list[Range], start: int, end: int) -> None:
    if ranges and start - ranges[-1][1] <= 1:
        start = ranges.pop()[0]
    ranges.append((start, end))
