"""The tags that a folder's owner has given: which are topics, which may be guessed, and which exclude each other."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from keyconcept.arrays import Bools, Ints
from keyconcept.corpus.tags import spelling
from keyconcept.corpus.tags.exclusive import exclusive_sets
from keyconcept.corpus.tags.names import TagNames
from keyconcept.corpus.tags.pairs import Pairs
from keyconcept.corpus.tags.predictability import predictability
from keyconcept.corpus.tags.vectorized import VectorizedNotes

# A set is one of topics, not of states, if this share of its uses are of tags that name their notes' topic.
_TOPIC_SET_SHARE = 0.1
_MANY_FILED = 10


class OwnTags:
    """Each tag has a number, and the spelling that most notes use.

    A *state* is a member of an exclusive set whose names say nothing of the notes' topics, as `seed` and `sapling`.
    A note is *filed* if it has a tag that is no state, and that its text explains. `draft` alone files no note.
    """

    def __init__(self, folder: VectorizedNotes, tags_of_notes: Sequence[Mapping[str, str]]) -> None:
        """Each note's tags come with the keys of their concepts."""
        spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        notes_of: defaultdict[str, set[int]] = defaultdict(set)
        for place, tags in enumerate(tags_of_notes):
            for tag in filter(spelling.has_name, tags):
                identity = spelling.full_identity(tag, tags[tag])
                spellings[identity][tag] += 1
                notes_of[identity].add(place)
        order = sorted(spellings)
        self.tags = [min(spellings[identity].items(), key=lambda use: (-use[1], use[0]))[0] for identity in order]
        self.identities = [identity.rpartition("/")[2].replace("⁄", "/") for identity in order]
        self.notes_of = [notes_of[identity] for identity in order]
        uses = [(note, tag) for tag, notes in enumerate(self.notes_of) for note in notes]
        notes, numbers = np.array(uses, np.int64).reshape(-1, 2).T
        self.given = self._topics = Pairs.of(notes, numbers, np.ones(len(uses)), max(len(order), 1))
        self.names = TagNames(folder, list(map(spelling.name_of, self.tags)), self.identities) if uses else None

        self.exclusive_sets: list[list[int]] = []
        self.is_rare, self.is_state, self._is_predictable = np.zeros((3, len(order)), bool)
        self.filed_notes: Ints = np.zeros(0, np.int64)
        self.examples = self.given  # the tags of the notes that there is something to learn from
        if self.names:
            self._classify(folder, self.names)

    @property
    def topics_a_note(self) -> float:
        return len(self._topics.keys) / max(len(self.filed_notes), 1)

    @property
    def novelty(self) -> float:
        """Good and Turing's estimate of the probability that the owner's next topic is a new one."""
        return float(((self._topics.per_tag() == 1).sum() + 1) / (len(self._topics.keys) + 1))

    def may_be_given(self, notes: Ints, tags: Ints) -> Bools:
        """For each pair. A tag that the text has not been shown to tell goes only to notes that feature its name."""
        is_featured = self.names.are_featured(notes, tags) if self.names else False
        return self._is_predictable[tags] | (is_featured & ~self.is_state[tags])

    def _classify(self, folder: VectorizedNotes, names: TagNames) -> None:
        given, found = self.given, predictability(folder, self.given, names)
        self.is_rare, self._is_predictable = found.is_rare, (found.names_topic | found.is_cohesive) & ~found.is_rare
        self.exclusive_sets = exclusive_sets(self.tags, self.notes_of, found.names_topic)
        for members in self.exclusive_sets:
            is_common = ~found.is_rare[members]
            uses = [len(self.notes_of[tag]) for tag in members]
            if np.average(found.names_topic[members], weights=uses) >= _TOPIC_SET_SHARE:
                self._is_predictable[members] |= is_common
            else:  # the text may still tell them apart, as it does the codes of courses
                self.is_state[members] = True
                self._is_predictable[members] = is_common & found.is_cohesive[members][is_common].all()
        is_explained = self.may_be_given(given.notes, given.tags)
        is_topic = ~self.is_state[given.tags]
        self.filed_notes = np.unique(given.notes[is_explained & is_topic])
        self.examples = given.where(np.isin(given.notes, given.notes[is_explained]))
        self._topics = given.where(np.isin(given.notes, self.filed_notes) & is_topic)
        # Among many filed notes, the blend knows what a rare tag is worth. Among few, it would go to half the folder.
        if len(self.filed_notes) >= _MANY_FILED:
            self._is_predictable |= self.is_rare & ~self.is_state & (self._topics.per_tag() > 0)
