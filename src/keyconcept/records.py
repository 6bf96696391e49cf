"""What goes in and what comes out: plain, immutable, picklable records."""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field, fields
from itertools import repeat
from operator import attrgetter
from typing import Any, Literal, NamedTuple, TypeVar, overload

Range = tuple[int, int]
Record = TypeVar("Record", "Mention", "Concept")


def from_columns(kind: type[Record], **columns: Sequence[Any]) -> list[Record]:
    """Many records at once, from a list of values for each field. A field without one gets its default.

    A frozen dataclass is slow to make one by one, since each field is set through `object.__setattr__`.
    """
    records = list(map(object.__new__, repeat(kind, len(next(iter(columns.values()))))))
    for each in fields(kind):
        deque(map(getattr(kind, each.name).__set__, records, columns.get(each.name, repeat(each.default))), maxlen=0)
    return records


def is_within(ranges: tuple[Range, ...], offset: int) -> bool:
    """`ranges` are in order and apart."""
    before = bisect_right(ranges, (offset + 1,))
    return before > 0 and offset < ranges[before - 1][1]


@dataclass(frozen=True, slots=True)
class Landmark:
    """From `start` until the next landmark, the text lies under this heading, on this page or at this time."""

    start: int
    heading: str | None = None
    page: int | None = None
    page_label: str | None = None
    time: float | None = None

    @property
    def place(self) -> dict[str, Any]:
        """The fields that a mention or definition takes over."""
        return {"heading": self.heading, "page": self.page, "page_label": self.page_label, "time": self.time}


class Section(NamedTuple):
    """It begins with its heading. `level` is 1 for the highest, and `anchor` is how a link leads to it."""

    start: int
    level: int
    anchor: str = ""


class IndexMark(NamedTuple):
    """The author wants `term` in the index for this place, or with `see`, a reference from it to another term."""

    offset: int
    term: str
    parent: str = ""
    sort_as: str = ""
    see: str = ""
    # Of the marks at the two ends of a discussion: "start" or "end".
    edge: str = ""


_NOWHERE = Landmark(0)
_START = attrgetter("start")


@dataclass(frozen=True, slots=True)
class Layout:
    """What a reader knows of a text beyond its characters. Each kind of range is in order and apart."""

    # Not prose (code, front matter, the end of a block): yields no concept, and no phrase crosses it.
    skipped: tuple[Range, ...] = ()
    # Read as blanks (emphasis marks, link targets): a phrase may cross it.
    markup: tuple[Range, ...] = ()
    landmarks: tuple[Landmark, ...] = ()
    headings: tuple[Range, ...] = ()
    bold: tuple[Range, ...] = ()
    italic: tuple[Range, ...] = ()
    # The words of each link, without its address.
    links: tuple[Range, ...] = ()
    # Each paragraph that stands in an item of a bulleted or numbered list.
    list_items: tuple[Range, ...] = ()
    # A definition list's terms, and the paragraphs that describe them. A term's description is the first after it.
    terms: tuple[Range, ...] = ()
    descriptions: tuple[Range, ...] = ()
    # Parts of what is skipped: code without its fences, and formulas in TeX with their dollars.
    code: tuple[Range, ...] = ()
    maths: tuple[Range, ...] = ()
    # The rest of it that a reader of the finished page does not see as words: front matter, comments, images, fences.
    unseen: tuple[Range, ...] = ()
    sections: tuple[Section, ...] = ()
    index_marks: tuple[IndexMark, ...] = ()

    def landmark_at(self, offset: int) -> Landmark:
        before = bisect_right(self.landmarks, offset, key=_START)
        return self.landmarks[before - 1] if before else _NOWHERE


@dataclass(frozen=True, slots=True)
class Document:
    """A text to find concepts in. `layout` is filled in by `keyconcept.read`."""

    text: str
    _: KW_ONLY
    title: str = ""
    id: str = ""
    language: str | None = None
    layout: Layout = field(default=Layout(), repr=False)


@dataclass(frozen=True, slots=True)
class Clue:
    """Words of the text that matched the `listed` clue. An exact match has a `similarity` of 1."""

    start: int
    end: int
    text: str
    _: KW_ONLY
    listed: str
    similarity: float


@dataclass(frozen=True, slots=True)
class AttendedWord:
    """A word's share of each attention in its sentence. None if the model lacks that attention."""

    start: int
    end: int
    topic_attention: float | None
    position_attention: float | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Explanation:
    """Why a `gacen` model took a mention. The attentions are summed over the mention's words."""

    probability: float
    clue: Clue | None
    topic_attention: float | None
    position_attention: float | None
    sentence: tuple[AttendedWord, ...] = field(repr=False)


@dataclass(frozen=True, slots=True)
class Mention:
    """One occurrence of a concept: `text` is `document.text[start:end]`."""

    start: int
    end: int
    text: str
    _: KW_ONLY
    heading: str | None = None
    page: int | None = None
    page_label: str | None = None
    time: float | None = None
    explanation: Explanation | None = None


@dataclass(frozen=True, slots=True)
class Definition:
    """The sentence that defines a concept: `text` is `document.text[start:end]`. `score` is how clearly it does.

    One that the user wrote has an empty range, at the concept's first mention.
    """

    start: int
    end: int
    text: str
    _: KW_ONLY
    score: float = 1.0
    heading: str | None = None
    page: int | None = None
    page_label: str | None = None
    time: float | None = None

    @classmethod
    def quoted(cls, document: "Document | Result", quoted: Range, cited_at: int, score: float = 1.0) -> "Definition":
        """A long sentence may cross pages. It is cited by the one that holds the offset `cited_at`."""
        place = document.layout.landmark_at(cited_at).place
        return cls(*quoted, document.text[slice(*quoted)], score=round(score, 2), **place)

    @classmethod
    def written(cls, text: str, mention: Mention | None) -> "Definition":
        at = mention or Mention(0, 0, "")
        return cls(at.start, at.start, text, heading=at.heading, page=at.page, page_label=at.page_label, time=at.time)


@dataclass(frozen=True, slots=True, kw_only=True)
class Concept:
    """One concept with all its variants. `text` is its label, and `score` lies in [0, 1]."""

    text: str
    key: str
    score: float
    in_title: bool = False
    aliases: tuple[str, ...] = ()
    mentions: tuple[Mention, ...] = ()
    definition: Definition | None = None
    vocabulary_id: str | None = None
    is_proposal: bool = False
    # Its capitals may come only from its place, so another document's spelling is to be preferred. Not public.
    case_is_forced: bool = field(default=False, repr=False, compare=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    """A document's concepts, best first."""

    id: str
    title: str
    language: str
    concepts: tuple[Concept, ...]
    text: str = field(repr=False)
    layout: Layout = field(default=Layout(), repr=False, compare=False)

    def __iter__(self) -> Iterator[Concept]:
        return iter(self.concepts)

    def __len__(self) -> int:
        return len(self.concepts)

    @overload
    def __getitem__(self, index: int) -> Concept: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Concept, ...]: ...
    def __getitem__(self, index: int | slice) -> Concept | tuple[Concept, ...]:
        return self.concepts[index]


@dataclass(frozen=True, slots=True)
class Place:
    """A stretch of one of a book's documents: `text` is `document.text[start:end]`.

    A definition that the user wrote has an empty range, at the term's first mention.
    """

    id: str
    start: int
    end: int
    text: str
    _: KW_ONLY
    # Which of the given documents, counted from 0, since their ids need not differ.
    document: int = 0
    heading: str | None = None
    page: int | None = None
    page_label: str | None = None
    time: float | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """A term of a book or course, with the places that discuss it. Those with a `definition` make the glossary.

    `name` is the term as running text has it: "linear probing". `term` is what the index prints: as a subentry,
    "linear" under the `parent` "probing"; for a person, "More, Thomas". `parent` and `see_also` hold names.
    """

    name: str
    term: str
    parent: str | None = None
    aliases: tuple[str, ...] = ()
    see_also: tuple[str, ...] = ()
    places: tuple[Place, ...] = ()
    definition: Place | None = None
    score: float = 1.0
    language: str = "en"
    vocabulary_id: str | None = None
    is_proposal: bool = False
    sort_as: str | None = None
    # An "aspect" is no term of its own, and only parts its parent's places: "and Wolsey", "treatment of".
    kind: Literal["term", "name", "code", "aspect"] = "term"
