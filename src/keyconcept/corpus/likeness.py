"""Know a note again by its words, after it was edited, moved or both. Ledgers and collections follow notes this way."""

import zlib
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.text.tokens import UNSPACED

Name = TypeVar("Name", bound=Hashable)
# The lowest hashes of a text's pairs of words, in order (a bottom-k MinHash). Users' files hold these, so the way in
# which they are made never changes.
Sketch = tuple[int, ...]

_SKETCH_SIZE = 64
_WORD = lazy_regex(rf"[{UNSPACED}]|[\w--[{UNSPACED}]]+", regex.V1)
_MOST_CHARS = 200_000
_BONUS_IN_PLACE = 0.15  # a note that kept its name wins a close call
# Words that this many notes have are a template's or the language's, and tell none of them apart.
_SHARED_BY_TEMPLATE = 4
_PAIRS_IN_A_HEADING = 3
_MOST_COPIES = 20


@dataclass(frozen=True)
class _Overlap:
    """The pairs of words that tell two texts from others: how many each has, and how many both have."""

    earlier: int
    present: int
    both: int

    @property
    def of_shorter(self) -> float:
        return self.both / max(min(self.earlier, self.present), 1)

    @property
    def of_longer(self) -> float:
        return self.both / max(self.earlier, self.present, 1)

    def shows_move(self) -> bool:
        """A long text holds much of any short one by chance, so it must hold more of it."""
        return self.of_shorter >= (0.5 if self.of_longer >= 0.2 else 0.7)

    def shows_edit_in_place(self) -> bool:
        """Two notes of one name may well have one heading. An empty note or a bare template contradicts nothing."""
        if self.both <= _PAIRS_IN_A_HEADING:
            return self.both == self.earlier or self.of_longer >= 0.6
        return self.of_shorter >= (0.25 if self.of_longer >= 0.15 else 0.55)


def sketch_of(body: str) -> Sketch:
    """`body` is a note without its front matter, which tagging changes."""
    return whole_sketch_of(body)[:_SKETCH_SIZE]


def whole_sketch_of(body: str) -> Sketch:
    """Too large to store. For a present note, it shows whether a long text grew from a short one or took its place."""
    words = _WORD.findall(body[:_MOST_CHARS].casefold())
    pairs = {f"{first} {second}" for first, second in pairwise(["", *words])}
    return tuple(sorted({zlib.crc32(pair.encode(errors="replace")) for pair in pairs}))


def follow(
    earlier: Mapping[Name, Sketch], present: Mapping[Name, Sketch], *, taken: Collection[Name] = ()
) -> dict[Name, Name]:
    """The name that each earlier note has now. One that is gone has none, even if another note took its name.

    `taken` are present notes that are known to be none of the earlier ones.
    """
    having: defaultdict[int, list[Name]] = defaultdict(list)
    for name, sketch in present.items():
        for value in sketch:
            having[value].append(name)
    common = {value for value, names in having.items() if len(names) >= _SHARED_BY_TEMPLATE}
    unchanged: defaultdict[Sketch, list[Name]] = defaultdict(list)
    for name, sketch in present.items():
        unchanged[sketch[:_SKETCH_SIZE]].append(name)
    copies = Counter(earlier.values())

    claims: list[tuple[float, float, Name, Name]] = []
    for old, sketch in earlier.items():
        # Among more copies than there were, as of a template, nothing shows which is the note.
        is_traceable = sketch and len(unchanged[sketch]) <= max(copies[sketch], _SHARED_BY_TEMPLATE - 1)
        same = unchanged[sketch][:_MOST_COPIES] if is_traceable else []
        shared = Counter(name for value in sketch if value not in common for name in having.get(value, ()))
        alike = [name for name, count in shared.items() if count > _PAIRS_IN_A_HEADING]
        for new in dict.fromkeys([*[old] * (old in present), *same, *alike]):
            overlap = (
                _Overlap(1, 1, 1) if sketch == present[new][:_SKETCH_SIZE] else _overlap(sketch, present[new], common)
            )
            if overlap.shows_edit_in_place() if new == old else overlap.shows_move():
                claims.append((overlap.of_shorter + _BONUS_IN_PLACE * (new == old), overlap.of_longer, old, new))
    followed: dict[Name, Name] = {}
    claimed = set(taken)
    for _, _, old, new in sorted(claims, key=lambda claim: claim[:2], reverse=True):
        if old not in followed and new not in claimed:
            followed[old] = new
            claimed.add(new)
    return followed


def _overlap(earlier: Sketch, present: Sketch, ignored: set[int]) -> _Overlap:
    # Above the last hash of a full sketch, it is not known what its text holds.
    limit = min((sketch[-1] for sketch in (earlier, present) if len(sketch) == _SKETCH_SIZE), default=2**32)
    before, now = (set(sketch[: bisect_right(sketch, limit)]) - ignored for sketch in (earlier, present))
    return _Overlap(len(before), len(now), len(before & now))
