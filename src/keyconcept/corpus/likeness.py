"""Know a note again by its words, after it was edited, moved or both. Ledgers and collections follow notes this way."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Mapping
from itertools import pairwise
from typing import TypeVar

import regex

from keyconcept.text.tokens import UNSPACED

Name = TypeVar("Name", bound=Hashable)
# The lowest hashes of a text's pairs of words, in order (a bottom-k MinHash). Users' files hold these, so the way in
# which they are made never changes.
Sketch = tuple[int, ...]

_SKETCH_SIZE = 64
_WORD = regex.compile(rf"[{UNSPACED}]|[\w--[{UNSPACED}]]+", regex.V1)
_MOST_CHARS = 200_000
# The share of the shorter text that the other must have. A note that kept its name needs less, and wins a close call.
_LEAST_IF_MOVED, _LEAST_IN_PLACE, _BONUS_IN_PLACE = 0.5, 0.25, 0.15
# Words that this many notes have are a template's or the language's, and tell none of them apart.
_SHARED_BY_TEMPLATE = 4
_FEWEST_TO_MOVE = 3  # pairs of words in common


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
        unchanged[sketch].append(name)

    claims: list[tuple[float, float, Name, Name]] = []
    for old, sketch in earlier.items():
        shared = Counter(name for value in sketch if value not in common for name in having.get(value, ()))
        moved = [name for name, count in shared.items() if count >= _FEWEST_TO_MOVE]
        for new in dict.fromkeys([*[old] * (old in present), *unchanged[sketch][:_SHARED_BY_TEMPLATE], *moved]):
            of_shorter, of_longer = _shares_in_common(sketch, present[new], common)
            if new == old and of_shorter >= _LEAST_IN_PLACE:
                claims.append((of_shorter + _BONUS_IN_PLACE, of_longer, old, new))
            elif of_shorter >= _LEAST_IF_MOVED:
                claims.append((of_shorter, of_longer, old, new))
    followed: dict[Name, Name] = {}
    claimed = set(taken)
    for _, _, old, new in sorted(claims, key=lambda claim: claim[:2], reverse=True):
        if old not in followed and new not in claimed:
            followed[old] = new
            claimed.add(new)
    return followed


def _shares_in_common(earlier: Sketch, present: Sketch, ignored: set[int]) -> tuple[float, float]:
    """Estimates how much of the shorter text the two have in common, and how much of the longer."""
    # Above the last hash of a full sketch, it is not known what its text holds.
    limit = min((sketch[-1] for sketch in (earlier, present) if len(sketch) == _SKETCH_SIZE), default=2**32)
    before, now = ({value for value in sketch if value <= limit} - ignored for sketch in (earlier, present))
    if not before or earlier == present:  # an empty note or a bare template has nothing that could contradict
        return (1, 1) if earlier == present else (_LEAST_IN_PLACE, 0)
    both = len(before & now)
    return both / max(min(len(before), len(now)), 1), both / max(len(before), len(now))
