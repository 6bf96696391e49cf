"""Choose each note's tags: those of the folder that it is likely to deserve, and new ones that are worth having."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from keyconcept.arrays import Bools, Floats
from keyconcept.batch_mode import batch_mode
from keyconcept.corpus.tags import blend, spelling
from keyconcept.corpus.tags.blend import Scored, Weights
from keyconcept.corpus.tags.evidence import Evidence
from keyconcept.corpus.tags.existing import ExistingTags
from keyconcept.corpus.tags.folder import Folder, NoteConcept, NoteFacts
from keyconcept.corpus.tags.new import NewTags
from keyconcept.corpus.tags.variants import Variants

# A folder of fewer notes is too small to have shared topics, and each note is tagged with its own subjects.
SMALL_FOLDER = 25
_SEVERAL = 3  # notes that a new tag must join
_MOST_NOTES_SHARE = 0.6  # that a new tag may be given to
_GIVEN_ONCE_SHARE = 0.25  # of the tags that are given
_USUAL_TAGS_A_NOTE = 2.8
_LOWEST_THRESHOLD = 0.1
# For a note that its owner has already tagged, and where there is little to learn from.
_HIGH_THRESHOLD = 0.5
# A subject is a concept with at least this score, and this share of the note's best.
_SUBJECT_SCORE, _SUBJECT_SHARE = 0.15, 0.6
_MOST_SUBJECTS = 3
_NEGLIGIBLE = 0.005


@dataclass(frozen=True)
class TagOptions:
    top_n: int = 5
    existing_only: bool = False
    max_tags: int | None = None  # new ones, in the whole folder
    excluded: Collection[str] = ()  # names for `FolderTags`, which gives `choose_tags` the keys of their concepts


@dataclass(frozen=True)
class Suggestion:
    tag: str
    probability: float  # for a note's subject, its score as a concept
    reason: str
    is_new: bool
    verdict: str | None = None


def choose_tags(
    notes: Sequence[NoteFacts], options: TagOptions, vectors: Mapping[str, Floats] | None = None
) -> list[list[Suggestion]]:
    """For each note, its best tags first. `vectors` are an encoder's, by the notes' names."""
    if not notes:
        return []
    with batch_mode():
        return _Choice(Folder(notes, vectors), options, blend.bundled_weights()).suggestions()


def best_threshold(probabilities: Floats, expected_tags: float) -> float:
    """The one under which the expected F1 is highest: half of that F1 (Lipton et al. 2014)."""
    ranked = np.sort(probabilities)[::-1]
    expected_f1 = 2 * np.cumsum(ranked) / (np.arange(1, len(ranked) + 1) + expected_tags)
    return max(float(expected_f1.max(initial=0)) / 2, _LOWEST_THRESHOLD)


class _Choice:
    def __init__(self, folder: Folder, options: TagOptions, weights: Weights) -> None:
        self._notes, self._options = folder.notes, options
        self._is_small = len(folder) < SMALL_FOLDER
        self._existing = existing = ExistingTags(folder)
        self._new = new = NewTags(folder, existing)
        self._by_existing = blend.scored(existing.shortlists(), weights["existing"])
        self._by_new = blend.scored(() if options.existing_only else new.shortlists(), weights["new"])

        self._is_tagged = np.isin(np.arange(len(folder)), existing.tagged_notes)
        self._excluded = set(options.excluded)
        self._barred_as_new = self._excluded | new.everywhere
        self._existing_by_identity = dict(zip(existing.identities, existing.tags, strict=True))
        self._subjects = list(map(self._subjects_of, self._notes))
        self._identities = {tag: concept.identity for each in self._subjects for tag, concept in each}
        self._identities |= dict(zip([*new.tags, *existing.tags], [*new.identities, *existing.identities], strict=True))
        self._variants = Variants([*existing.tags, *new.tags, *(tag for each in self._subjects for tag, _ in each)])
        for tag in existing.tags:
            self._variants.keep(tag)
        self._in_use = set(existing.tags)
        self._new_kept: set[str] = set()
        self._given: list[dict[str, Suggestion]] = [{} for _ in self._notes]

    def suggestions(self) -> list[list[Suggestion]]:
        threshold = self._threshold()
        self._give_listed_terms()
        self._give_existing(np.where(self._is_tagged, _HIGH_THRESHOLD, threshold))
        if self._is_small:
            self._give_all_subjects()
        else:
            self._give_shared_new(np.where(self._is_tagged, _HIGH_THRESHOLD, threshold))
            self._give_existing(np.where(self._bare(), threshold * 2 / 3, 2), most=1)
            self._cover_with_shared_new()
            self._cover_with_subjects()
        return [sorted(given.values(), key=lambda each: -each.probability) for given in self._given]

    def _threshold(self) -> float:
        if self._is_small:
            return _HIGH_THRESHOLD
        untagged = [each.probabilities[~self._is_tagged[each.notes]] for each in (self._by_existing, self._by_new)]
        tagged = self._is_tagged.sum()
        tags_a_note = (self._existing.tags_a_note * tagged + _USUAL_TAGS_A_NOTE) / (tagged + 1)
        return best_threshold(np.concatenate(untagged), tags_a_note * (len(self._notes) - tagged))

    def _bare(self) -> Bools:
        return ~self._is_tagged & np.array([not given for given in self._given])

    def _give_listed_terms(self) -> None:
        """The terms of a vocabulary are tags wherever they are among a note's subjects."""
        for note, subjects in enumerate(self._subjects):
            for tag, concept in subjects:
                if concept.is_listed:
                    self._give_subject(note, tag, concept)

    def _give_existing(self, thresholds: Floats, most: int | None = None) -> None:
        pairs, existing = self._by_existing, self._existing
        for pair in _places(pairs.probabilities >= thresholds[pairs.notes]):
            note, tag = pairs.notes[pair], pairs.tags[pair]
            if existing.identities[tag] not in self._excluded and not (most and len(self._given[note]) >= most):
                self._give_pair(pairs, pair, existing.tags[tag], existing.evidence)

    def _give_shared_new(self, thresholds: Floats) -> None:
        """The tags that add most go first, each to all its notes, if those are several."""
        pairs, new = self._by_new, self._new
        gains = pairs.probabilities - thresholds[pairs.notes]
        pairs_of: defaultdict[int, list[int]] = defaultdict(list)
        for pair in _places(gains >= 0):
            pairs_of[pairs.tags[pair]].append(pair)
        for candidate in sorted(pairs_of, key=lambda tag: -gains[pairs_of[tag]].sum()):
            tag = self._variants.kept_for(new.tags[candidate]) or new.tags[candidate]
            fitting = [pair for pair in pairs_of[candidate] if self._has_room(pairs.notes[pair], tag)]
            if len(pairs_of[candidate]) > _MOST_NOTES_SHARE * len(self._notes):
                self._barred_as_new.add(new.identities[candidate])
            is_worth_having = tag in self._new_kept or len(fitting) >= _SEVERAL
            if is_worth_having and new.identities[candidate] not in self._barred_as_new and self._admit(tag):
                for pair in fitting:
                    self._give_pair(pairs, pair, tag, new.evidence)

    def _cover_with_shared_new(self) -> None:
        """A note without a tag takes one of its concepts that is a tag by now, or is another note's subject too."""
        pairs, new = self._by_new, self._new
        if not new.evidence:
            return
        best_scores = np.array([note.concepts[0].score if note.concepts else 1 for note in self._notes])
        scores = new.evidence.concept_scores.at(pairs.notes, pairs.tags)
        is_strong = (scores >= np.maximum(_SUBJECT_SHARE * best_scores[pairs.notes], _SUBJECT_SCORE)) | (
            (new.evidence.in_title.at(pairs.notes, pairs.tags) > 0) & (scores > 0)
        )
        is_open = ~self._is_tagged[pairs.notes] & (pairs.probabilities > _NEGLIGIBLE)
        strong_pairs: defaultdict[int, list[int]] = defaultdict(list)
        for pair in _places(is_strong & is_open):
            strong_pairs[pairs.tags[pair]].append(pair)
        for pair in _places(is_open & self._bare()[pairs.notes] & (scores >= _SUBJECT_SCORE)):
            candidate = pairs.tags[pair]
            if self._given[pairs.notes[pair]] or new.identities[candidate] in self._barred_as_new:
                continue
            if tag := self._variants.kept_for(new.tags[candidate]):
                self._give_pair(pairs, pair, tag, new.evidence)
                continue
            tag = new.tags[candidate]
            sharing = [other for other in strong_pairs[candidate] if self._has_room(pairs.notes[other], tag)]
            if pair in sharing and len(sharing) > 1 and self._admit(tag):
                for other in sharing:
                    self._give_pair(pairs, other, tag, new.evidence)

    def _cover_with_subjects(self) -> None:
        """The notes that are still bare take their subject, the plainest first, while few tags are given only once."""
        uses = Counter(tag for given in self._given for tag in given)
        once = sum(count == 1 for tag, count in uses.items() if tag in self._new_kept)
        distinct = len(uses.keys() | self._in_use)
        firsts = [(note, *self._subjects[note][0]) for note in _places(self._bare()) if self._subjects[note]]
        for note, tag, concept in sorted(firsts, key=lambda first: -first[2].score - first[2].in_title):
            if self._variants.kept_for(tag):
                self._give_subject(note, tag, concept)
            elif once + 1 <= _GIVEN_ONCE_SHARE * (distinct + 1) and self._give_subject(note, tag, concept):
                once, distinct = once + 1, distinct + 1

    def _give_all_subjects(self) -> None:
        """Every note's first subject goes before any note's second, in case the new tags are limited."""
        ranked = [
            (rank, -concept.score, note, tag, concept)
            for note, subjects in enumerate(self._subjects)
            for rank, (tag, concept) in enumerate(subjects)
            if rank < _MOST_SUBJECTS or tag in self._in_use
        ]
        for _, _, note, tag, concept in sorted(ranked, key=lambda each: each[:3]):
            self._give_subject(note, tag, concept)

    def _subjects_of(self, note: NoteFacts) -> list[tuple[str, NoteConcept]]:
        """Each with its tag, in the folder's own spelling if it has one."""
        subjects = []
        best: NoteConcept | None = None
        for concept in note.concepts:
            if concept.score < max(_SUBJECT_SCORE, _SUBJECT_SHARE * best.score if best else 0):
                break
            identity = concept.identity
            tag = self._existing_by_identity.get(identity)
            if tag is None and (identity not in self._barred_as_new or concept.is_listed):
                tag = spelling.tag_of(concept.label, note.language)
            if tag and identity not in self._excluded and spelling.is_topic(tag):
                best = best or concept
                # Where the title names the subject, what the text mentions only once is said in passing.
                is_passing = best.in_title and not concept.in_title and concept.mentions < 2
                is_wanted = concept.is_listed or identity in self._existing_by_identity
                if is_wanted or not is_passing:
                    subjects.append((tag, concept))
        return subjects

    def _admit(self, tag: str) -> bool:
        """Makes a tag one of the folder's, unless there may be no more new ones."""
        if tag in self._in_use or tag in self._new_kept:
            return True
        limit = 0 if self._options.existing_only else self._options.max_tags
        if limit is not None and len(self._new_kept) >= limit:
            return False
        self._new_kept.add(tag)
        self._variants.keep(tag)
        return True

    def _has_room(self, note: int, tag: str) -> bool:
        """A new tag must also say something that the note's others do not."""
        facts, given = self._notes[note], self._given[note]
        if len(given) >= self._options.top_n or tag in given or self._identities[tag] in facts.own_tags.values():
            return False
        return tag in self._in_use or not any(self._variants.overlap(tag, other) for other in given)

    def _give_subject(self, note: int, tag: str, concept: NoteConcept) -> bool:
        tag = self._variants.kept_for(tag) or tag
        if not (self._has_room(note, tag) and self._admit(tag)):
            return False
        reason = f'"{concept.label}" is ' + ("in the vocabulary" if concept.is_listed else "a subject of the note")
        self._given[note][tag] = Suggestion(tag, round(concept.score, 4), reason, tag not in self._in_use)
        return True

    def _give_pair(self, pairs: Scored, pair: int, tag: str, evidence: Evidence | None) -> None:
        note = pairs.notes[pair]
        if evidence and self._has_room(note, tag):
            reasons = [evidence.words_found(note, pairs.tags[pair])]
            if examples := [self._notes[other].name for other in pairs.examples[pair] if other >= 0]:
                reasons.append(f"similar to {' and '.join(examples)}")
            reason = "; ".join(filter(None, reasons)) or "its words are typical of the notes with this tag"
            self._given[note][tag] = Suggestion(tag, float(pairs.probabilities[pair]), reason, tag not in self._in_use)


def _places(is_wanted: Bools) -> list[int]:
    return np.flatnonzero(is_wanted).tolist()
