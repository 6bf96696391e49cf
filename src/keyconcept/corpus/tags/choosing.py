"""Choose each note's tags: those of the folder that it is likely to deserve, and new ones that are worth having."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from keyconcept.arrays import Bools, Floats
from keyconcept.batch_mode import batch_mode
from keyconcept.corpus.tags import blend, spelling
from keyconcept.corpus.tags.assignment import Assignment, Suggestion
from keyconcept.corpus.tags.blend import Scored, Weights
from keyconcept.corpus.tags.existing import ExistingTags
from keyconcept.corpus.tags.folder import NoteConcept, NoteFacts
from keyconcept.corpus.tags.names import TagNames
from keyconcept.corpus.tags.new import NewTags
from keyconcept.corpus.tags.own import OwnTags
from keyconcept.corpus.tags.subjects import on_one_scale, subjects_of
from keyconcept.corpus.tags.vectorized import VectorizedNotes

__all__ = ["Suggestion", "TagOptions", "choose_tags"]

# A folder of fewer notes is too small to have shared topics, and each note is tagged with its own subjects.
_SMALL_FOLDER = 25
_MOST_SUBJECTS = 3
_FEWEST_NOTES, _MOST_NOTES_SHARE = 3, 0.6  # that a new tag may be given to for its probability
_BACKGROUND_SHARE = 0.35  # of the notes, which have a concept such as their owner's name
# At most this share of the folder's tags are given only once, unless more than that share of the notes have no topic.
_GIVEN_ONCE_SHARE, _NO_TOPIC_SHARE = 0.25, 0.5
_USUAL_TAGS_A_NOTE = 2.8
_LOWEST_THRESHOLD = 0.2
# For a note that its owner has already filed, for a state, and where there is little to learn from.
_HIGH_THRESHOLD = 0.5


@dataclass(frozen=True)
class TagOptions:
    top_n: int = 5
    existing_only: bool = False
    max_tags: int | None = None  # new ones, in the whole folder
    excluded: Collection[str] = ()  # names for `FolderTags`, which gives `choose_tags` the keys of their concepts


def choose_tags(
    notes: Sequence[NoteFacts], options: TagOptions, vectors: Mapping[str, Floats] | None = None
) -> list[list[Suggestion]]:
    """For each note, its best tags first. `vectors` are an encoder's, by the notes' names."""
    if not notes:
        return []
    with batch_mode():
        folder = VectorizedNotes(on_one_scale(notes), vectors)
        return _Choice(folder, options, blend.bundled_weights()).suggestions()


def best_threshold(probabilities: Floats, expected_tags: float) -> float:
    """The one under which the expected F1 is highest: half of that F1 (Lipton et al. 2014)."""
    ranked = np.sort(probabilities)[::-1]
    expected_f1 = 2 * np.cumsum(ranked) / (np.arange(1, len(ranked) + 1) + expected_tags)
    return float(expected_f1.max(initial=0)) / 2


class _Choice:
    def __init__(self, folder: VectorizedNotes, options: TagOptions, weights: Weights) -> None:
        self._notes = notes = folder.notes
        self._own = own = OwnTags(folder, [note.own_tags for note in notes])
        self._new = new = NewTags(folder, own)
        self._by_own = blend.scored(ExistingTags(folder, own).shortlists(), weights["existing"])
        self._by_new = blend.scored(() if options.existing_only else new.shortlists(), weights["new"])
        self._is_filed = np.isin(np.arange(len(notes)), own.filed_notes)

        self._excluded = set(options.excluded)
        self._too_common = new.everywhere
        self._own_by_identity = {identity: number for number, identity in enumerate(own.identities)}
        self._new_by_identity = dict(zip(new.identities, new.tags, strict=True))
        self._notes_with = Counter(concept.identity for note in notes for concept in note.concepts)
        self._subjects = [list(subjects_of(note, self._tag_for, self._is_known)) for note in notes]
        identities = {tag: concept.identity for each in self._subjects for tag, concept in each}
        identities |= zip([*new.tags, *own.tags], [*new.identities, *own.identities], strict=True)
        most_new = 0 if options.existing_only else options.max_tags
        self._assignment = Assignment(notes, own, identities, options.top_n, most_new)

    def suggestions(self) -> list[list[Suggestion]]:
        self._give_listed_terms()
        if len(self._notes) < _SMALL_FOLDER:
            self._give_own(np.full(len(self._notes), _HIGH_THRESHOLD))
            self._give_all_subjects()
        else:
            threshold = self._threshold()
            thresholds = np.where(self._is_filed, _HIGH_THRESHOLD, threshold)
            self._give_own(thresholds)
            self._give_likely_new(thresholds)
            self._give_own(np.where(self._without_topic(), max(threshold * 2 / 3, _LOWEST_THRESHOLD), np.inf), most=1)
            self._give_shared_subjects()
            self._give_lone_subjects()
        return [sorted(given.values(), key=lambda each: -each.probability) for given in self._assignment.given]

    def _threshold(self) -> float:
        unfiled = [each.probabilities[~self._is_filed[each.notes]] for each in (self._by_own, self._by_new)]
        filed = self._is_filed.sum()
        tags_a_note = (self._own.topics_a_note * filed + _USUAL_TAGS_A_NOTE) / (filed + 1)
        return max(best_threshold(np.concatenate(unfiled), tags_a_note * (len(self._notes) - filed)), _LOWEST_THRESHOLD)

    def _without_topic(self) -> Bools:
        states = {self._own.tags[tag] for tag in _places(self._own.is_state)}
        return ~self._is_filed & np.array([given.keys() <= states for given in self._assignment.given])

    def _tag_for(self, concept: NoteConcept, language: str) -> str | None:
        """In the owner's spelling if there is one, and otherwise the same in all notes."""
        if concept.identity in self._excluded:
            return None
        if (own := self._own_by_identity.get(concept.identity)) is not None:
            # A note on seeds does not get the stage `seed`.
            return None if self._own.is_state[own] and not self._own.is_rare[own] else self._own.tags[own]
        if concept.identity in self._too_common and not concept.is_listed:
            return None
        tag = self._new_by_identity.get(concept.identity) or spelling.tag_of(concept.label, language)
        return tag if tag and spelling.has_name(tag) else None

    def _is_known(self, concept: NoteConcept) -> bool:
        return concept.is_listed or concept.identity in self._own_by_identity

    def _give_listed_terms(self) -> None:
        """The terms of a vocabulary are tags wherever they are among a note's subjects."""
        for note, subjects in enumerate(self._subjects):
            for tag, concept in subjects:
                if concept.is_listed:
                    self._give_subject(note, tag, concept)

    def _give_own(self, thresholds: Floats, most: int | None = None) -> None:
        """`thresholds` has one for each note, and `most` limits the tags that a note has been given in all."""
        pairs, own = self._by_own, self._own
        if not own.names:
            return
        is_likely = pairs.probabilities >= np.maximum(
            thresholds[pairs.notes], _HIGH_THRESHOLD * own.is_state[pairs.tags]
        )
        for pair in _places(is_likely):
            note, tag = pairs.notes[pair], pairs.tags[pair]
            if own.identities[tag] not in self._excluded and not (most and len(self._assignment.given[note]) >= most):
                self._give_pair(pairs, pair, own.tags[tag], own.names)

    def _give_likely_new(self, thresholds: Floats) -> None:
        """The tags that add most go first, each to all its notes, if those are several."""
        pairs, new = self._by_new, self._new
        if not new.names:
            return
        gains = pairs.probabilities - thresholds[pairs.notes]
        pairs_of: defaultdict[int, list[int]] = defaultdict(list)
        likely = np.flatnonzero(gains >= 0)
        for pair in likely[new.is_well_founded(pairs.notes[likely], pairs.tags[likely], pairs.probabilities[likely])]:
            pairs_of[pairs.tags[pair]].append(pair)
        for candidate in sorted(pairs_of, key=lambda tag: -gains[pairs_of[tag]].sum()):
            tag, identity = new.tags[candidate], new.identities[candidate]
            if len(pairs_of[candidate]) > _MOST_NOTES_SHARE * len(self._notes):
                self._too_common.add(identity)
            if identity in self._too_common or identity in self._excluded:
                continue
            fitting = [pair for pair in pairs_of[candidate] if self._assignment.has_room(pairs.notes[pair], tag)]
            if len(fitting) >= _FEWEST_NOTES or self._assignment.is_in_use(tag):
                for pair in fitting:
                    self._give_pair(pairs, pair, tag, new.names)

    def _give_shared_subjects(self) -> None:
        """A note without a topic takes its best subject that is a tag by now, or another unfiled note's subject too."""
        sharing: defaultdict[str, list[tuple[int, NoteConcept]]] = defaultdict(list)
        for note in _places(~self._is_filed):
            for tag, concept in self._clear_subjects(note):
                sharing[tag].append((note, concept))
        is_waiting = self._without_topic()
        for note in _places(is_waiting):
            for tag, concept in self._clear_subjects(note) if is_waiting[note] else ():
                takers = [(note, concept)] if self._assignment.is_in_use(tag) else sharing[tag]
                takers = [(other, its) for other, its in takers if self._assignment.has_room(other, tag)]
                if (note, concept) in takers and (len(takers) > 1 or self._assignment.is_in_use(tag)):
                    for other, its_concept in takers:
                        is_waiting[other] &= not self._give_subject(other, tag, its_concept)
                if not is_waiting[note]:
                    break

    def _give_lone_subjects(self) -> None:
        """The notes without a topic take their subject, the clearest first, while few tags are given only once."""
        uses = Counter(tag for given in self._assignment.given for tag in given)
        once = sum(uses[tag] == 1 for tag in self._assignment.new_tags)
        distinct = len(uses.keys() | set(self._own.tags))
        waiting = _places(self._without_topic())
        missing = len(waiting) - _NO_TOPIC_SHARE * len(self._notes)
        firsts = [(note, *first) for note in waiting for first in self._clear_subjects(note)[:1]]
        for note, tag, concept in sorted(firsts, key=lambda first: -first[2].score - first[2].in_title):
            is_wanted = missing > 0 or once + 1 <= _GIVEN_ONCE_SHARE * (distinct + 1)
            if is_wanted and self._give_subject(note, tag, concept):
                once, distinct, missing = once + 1, distinct + 1, missing - 1

    def _clear_subjects(self, note: int) -> list[tuple[str, NoteConcept]]:
        """Those in its title, and those that it repeats, unless they come up all over the folder."""
        most_notes = _BACKGROUND_SHARE * len(self._notes)
        return [
            (tag, concept)
            for tag, concept in self._subjects[note]
            if concept.identity not in self._too_common
            and (concept.in_title or (concept.mentions > 1 and self._notes_with[concept.identity] <= most_notes))
        ]

    def _give_all_subjects(self) -> None:
        """Every note's first subject goes before any note's second, in case the new tags are limited."""
        ranked = [
            (rank, -concept.score, note, tag, concept)
            for note, subjects in enumerate(self._subjects)
            for rank, (tag, concept) in enumerate(subjects)
            if rank < _MOST_SUBJECTS or concept.identity in self._own_by_identity
        ]
        for _, _, note, tag, concept in sorted(ranked, key=lambda each: each[:3]):
            self._give_subject(note, tag, concept)

    def _give_subject(self, note: int, tag: str, concept: NoteConcept) -> bool:
        reason = f'"{concept.label}" is ' + ("in the vocabulary" if concept.is_listed else "a subject of the note")
        return self._assignment.give(note, tag, concept.score, reason)

    def _give_pair(self, pairs: Scored, pair: int, tag: str, names: TagNames) -> None:
        note = int(pairs.notes[pair])
        reasons = [names.words_found(note, pairs.tags[pair])]
        if examples := [self._notes[other].name for other in pairs.examples[pair] if other >= 0]:
            reasons.append(f"similar to {' and '.join(examples)}")
        reason = "; ".join(filter(None, reasons)) or "its words are typical of the notes with this tag"
        self._assignment.give(note, tag, float(pairs.probabilities[pair]), reason)


def _places(is_wanted: Bools) -> list[int]:
    return np.flatnonzero(is_wanted).tolist()
