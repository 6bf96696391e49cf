"""Test whether a note's text tells that it has a tag. It does for a topic, and does not for `draft` or `done`."""

from dataclasses import dataclass

import numpy as np

from keyconcept.arrays import Bools, Floats, Ints
from keyconcept.corpus.tags.names import TagNames
from keyconcept.corpus.tags.pairs import Pairs
from keyconcept.corpus.tags.vectorized import PART_SIZE, VectorizedNotes

_FEWEST_USES = 4
# Each test asks for significance, in standard errors, and for an effect, in standard deviations. In a large folder,
# even a slight tendency is significant.
_SIGNIFICANT_NAME, _SIGNIFICANT_COHESION = 3.0, 2.3
_CLEAR_EFFECT = 0.5


@dataclass(frozen=True)
class Predictability:
    """A value for each tag."""

    is_rare: Bools  # too rare for a failed test to mean anything
    names_topic: Bools  # its notes have its name, or are close to it in meaning, more than others
    is_cohesive: Bools  # its notes are like each other, and not just in length


def predictability(folder: VectorizedNotes, given: Pairs, names: TagNames) -> Predictability:
    """`given` are the owner's tags."""
    notes = _sample(len(folder), np.unique(given.notes))
    labels, similarity = given.dense(notes), folder.similarity(notes)
    uses = labels.sum(axis=0)
    mentions = np.log1p(names.in_body.dense(notes)) + 2 * (names.in_title.dense(notes) > 0)
    name_effect = np.maximum(_effect(mentions, labels), _effect(names.closeness(notes), labels))
    name_significance = name_effect * np.sqrt(uses * (1 - uses / len(notes)))

    # Against the whole folder, for the tag of its one tagged corner. Against the tagged notes alone, for a common tag,
    # which many untagged notes deserve too.
    tagged, lengths = np.flatnonzero(labels.any(axis=1)), np.array([len(folder.bodies[note]) for note in notes])
    cohesion = (
        _cohesion(similarity, labels, lengths),
        _cohesion(similarity[np.ix_(tagged, tagged)], labels[tagged], lengths[tagged]),
    )
    effect = np.max([effect * (significance >= _SIGNIFICANT_COHESION) for effect, significance in cohesion], axis=0)
    return Predictability(
        is_rare=uses < _FEWEST_USES,
        names_topic=(name_significance >= _SIGNIFICANT_NAME) & (name_effect >= _CLEAR_EFFECT),
        is_cohesive=effect >= _CLEAR_EFFECT,
    )


def _sample(count: int, tagged: Ints) -> Ints:
    """All the notes of a small folder. Of a large one, mostly tagged notes, always the same."""
    shuffled = np.random.default_rng(0).permutation(count)
    is_tagged = np.isin(shuffled, tagged)
    untagged = shuffled[~is_tagged][: max(PART_SIZE // 3, PART_SIZE - len(tagged))]
    return np.union1d(untagged, shuffled[is_tagged][: PART_SIZE - len(untagged)])


def _effect(scores: Floats, labels: Floats) -> Floats:
    """For each tag, by how many standard deviations its notes score higher than the others."""
    centred = labels - labels.mean(axis=0)
    return (scores * centred).mean(axis=0) / (centred.var(axis=0) * scores.std(axis=0) + 1e-6)


def _cohesion(similarity: Floats, labels: Floats, lengths: Ints) -> tuple[Floats, Floats]:
    """For each tag: the `_effect` of a note's likeness to the tag's other notes, and Mantel's z-score."""
    is_other = 1 - np.eye(len(similarity), dtype=np.float32)
    means = (similarity * is_other).sum(axis=0) / max(len(similarity) - 1, 1)
    kernel = (similarity - means - means[:, None] + means.mean()) * is_other
    # Stubs are alike, and so are long essays, whatever their topics. Only what length leaves unexplained counts.
    design = np.vander(np.log1p(lengths), 3)
    residuals = (labels - design @ (np.linalg.pinv(design) @ labels)).astype(np.float32)
    likeness = kernel @ residuals
    variance = 2 * (residuals**2 * (kernel**2 @ residuals**2)).sum(axis=0)
    return _effect(likeness, residuals), (residuals * likeness).sum(axis=0) / np.sqrt(variance + 1e-9)
