"""What goes in and what comes out: plain, immutable, picklable records."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, field
from typing import overload

Range = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Landmark:
    """From `start` until the next landmark, the text lies under this heading."""

    start: int
    heading: str | None = None


@dataclass(frozen=True, slots=True)
class Layout:
    """What a reader knows of a text beyond its characters. Ranges do not overlap."""

    # Not prose (code, front matter, the end of a block): yields no concept, and no phrase crosses it.
    skipped: tuple[Range, ...] = ()
    # Read as blanks (emphasis marks, link targets): a phrase may cross it.
    markup: tuple[Range, ...] = ()
    landmarks: tuple[Landmark, ...] = ()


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
    explanation: Explanation | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Concept:
    """One concept with all its variants. `text` is its label, and `score` lies in [0, 1]."""

    text: str
    key: str
    score: float
    in_title: bool = False
    aliases: tuple[str, ...] = ()
    mentions: tuple[Mention, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    """A document's concepts, best first."""

    id: str
    title: str
    language: str
    concepts: tuple[Concept, ...]
    text: str = field(repr=False)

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
