"""Find the sets of tags of which a note has just one, such as `seed`, `sapling` and `evergreen`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import prod

from keyconcept.arrays import Bools
from keyconcept.lazy_regex import lazy_regex

_EXCEPTIONS = 0.05  # the share of a member's notes that may have another member too, by the owner's oversight
# How likely it may be that tags avoid each other by chance: for a whole set, and for a member that is not common.
_SET_CHANCE, _MEMBER_CHANCE, _COMMON_SHARE = 0.001, 0.05, 0.1
_COVERAGE = 0.6  # of the tagged notes, by a set whose members have no parent in common
# A tag that names its notes' topic may stand alone on a few notes by chance. It is a member only with more uses.
_TOPIC_USES, _TOPIC_SHARE = 5, 0.05
_FIRST_MEMBERS_TRIED = 20
_PARENT = lazy_regex(r"(.+)[/:]")


def exclusive_sets(tags: Sequence[str], notes_of: Sequence[set[int]], names_topic: Bools) -> list[list[int]]:
    """The numbers of each set's tags. `notes_of` gives the notes that have each tag. No tag is in two sets."""
    sets = list(_siblings(tags, notes_of))
    tagged = len(set[int]().union(*notes_of))
    taken = {tag for members in sets for tag in members}
    candidates = {
        tag: notes_of[tag]
        for tag in sorted(range(len(tags)), key=lambda tag: -len(notes_of[tag]))
        if tag not in taken and (not names_topic[tag] or len(notes_of[tag]) >= max(_TOPIC_USES, _TOPIC_SHARE * tagged))
    }
    for first in list(candidates)[:_FIRST_MEMBERS_TRIED]:
        if first in candidates and (members := _set_around(first, candidates, tagged)):
            sets.append(members)
            candidates = {tag: notes for tag, notes in candidates.items() if tag not in members}
    return sets


def _siblings(tags: Sequence[str], notes_of: Sequence[set[int]]) -> Iterator[list[int]]:
    """The tags under one parent, as in `status/done` or `status:done`, unless the owner combines them."""
    children = defaultdict(list)
    for number, tag in enumerate(tags):
        if parent := _PARENT.match(tag):
            children[parent[1].casefold()].append(number)
    for members in children.values():
        notes = [notes_of[tag] for tag in members]
        if len(members) > 1 and sum(map(len, notes)) <= (1 + _EXCEPTIONS) * len(set[int]().union(*notes)):
            yield members


def _set_around(first: int, candidates: Mapping[int, set[int]], tagged: int) -> list[int]:
    """Adds the commonest tags first, while they avoid the members' notes. Empty if chance could explain that."""
    members, covered, chance = [first], set(candidates[first]), 1.0
    for tag, notes in candidates.items():
        if tag != first and len(notes & covered) <= _EXCEPTIONS * len(notes):
            its_chance = prod(1 - len(covered) / (tagged - drawn) for drawn in range(len(notes - covered)))
            if its_chance <= _MEMBER_CHANCE or len(notes) >= max(_COMMON_SHARE * tagged, 2):
                members.append(tag)
                covered |= notes
                chance *= its_chance
    return members if chance <= _SET_CHANCE and len(covered) >= _COVERAGE * tagged else []
