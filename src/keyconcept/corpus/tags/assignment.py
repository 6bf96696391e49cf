"""The tags that have been given so far, and the limits on giving another."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from keyconcept.corpus.tags import spelling
from keyconcept.corpus.tags.folder import NoteFacts
from keyconcept.corpus.tags.own import OwnTags
from keyconcept.corpus.words import stems_of, words_of

_ROOT_LETTERS = 6  # that `collector` and `collection` share


@dataclass(frozen=True)
class Suggestion:
    tag: str
    probability: float  # for a note's subject, its score as a concept
    reason: str
    is_new: bool
    verdict: str | None = None


class Assignment:
    def __init__(
        self,
        notes: Sequence[NoteFacts],
        own: OwnTags,
        identities: Mapping[str, str],
        tags_a_note: int,
        new_tags: int | None,
    ) -> None:
        """`identities` has the concept key of every tag. `tags_a_note` and `new_tags` are the most to add."""
        self._tags_a_note, self._most_new_tags = tags_a_note, new_tags
        self._notes, self._own_tags, self._identities = notes, set(own.tags), identities
        self._set_of = {own.tags[tag]: number for number, members in enumerate(own.exclusive_sets) for tag in members}
        # Each note and exclusive set of which it has a member.
        self._settled = {
            (note, number)
            for number, members in enumerate(own.exclusive_sets)
            for tag in members
            for note in own.notes_of[tag]
        }
        self.new_tags: set[str] = set()
        self.given: list[dict[str, Suggestion]] = [{} for _ in notes]

    def is_in_use(self, tag: str) -> bool:
        return tag in self._own_tags or tag in self.new_tags

    def has_room(self, note: int, tag: str) -> bool:
        """A note takes one member of an exclusive set, and no new tag that says what another of its tags does."""
        facts, given = self._notes[note], self.given[note]
        if len(given) >= self._tags_a_note or tag in given or (note, self._set_of.get(tag)) in self._settled:
            return False
        if self._identities[tag] in facts.own_tags.values():
            return False
        return tag in self._own_tags or not _repeats(tag, [*given, *facts.own_tags])

    def give(self, note: int, tag: str, probability: float, reason: str) -> bool:
        """Gives the tag, unless the note has no room for it or the folder may have no more new ones."""
        is_full = self._most_new_tags is not None and len(self.new_tags) >= self._most_new_tags
        if (is_full and not self.is_in_use(tag)) or not self.has_room(note, tag):
            return False
        if is_new := tag not in self._own_tags:
            self.new_tags.add(tag)
        if tag in self._set_of:
            self._settled.add((note, self._set_of[tag]))
        self.given[note][tag] = Suggestion(tag, round(probability, 4), reason, is_new)
        return True


def _repeats(tag: str, others: Iterable[str]) -> bool:
    """Whether the tag's words are among those of another, or that one's among its own."""
    roots = _roots(tag)
    return any(other and (roots <= other or other <= roots) for other in map(_roots, others))


@lru_cache(maxsize=100_000)
def _roots(tag: str) -> frozenset[str]:
    return frozenset(stem[:_ROOT_LETTERS] for stem in stems_of(words_of(spelling.name_of(tag))))
