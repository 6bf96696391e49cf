"""What a folder's tagged notes say for giving one of their tags to another note."""

from collections.abc import Iterator

import numpy as np

from keyconcept.arrays import Floats, Ints
from keyconcept.corpus.similarity import highest, nearest
from keyconcept.corpus.tags.blend import Columns, Shortlist, first_examples
from keyconcept.corpus.tags.names import TagNames
from keyconcept.corpus.tags.own import OwnTags
from keyconcept.corpus.tags.vectorized import PART_SIZE, VectorizedNotes

_NEIGHBOURS = 10
_WALK_STEPS = 4
# A note is an outlier among the tagged notes below the first `_tagged_density`. It is so below the second too, if even
# the nearest of them is less than this share as similar as its nearest note.
_VERY_LOW_DENSITY, _LOW_DENSITY, _FAR_SHARE = -1.5, -0.5, 0.6
_UNLIKE_SHARE = 0.3  # of the usual likeness to the nearest tagged note, below which a note is like none
_RIDGE_PENALTY = 0.1
# For each note, the tags that are looked at closely: the best by similar notes, by its words, and by its meaning.
_SHORTLISTS = 16, 10, 4


class ExistingTags:
    """Learns from the notes whose tags their text explains."""

    def __init__(self, folder: VectorizedNotes, own: OwnTags) -> None:
        self._folder, self._own = folder, own
        self._given = own.examples
        self._tagged_notes = np.unique(self._given.notes)

    def shortlists(self) -> Iterator[Shortlist]:
        """For each part of the folder."""
        if self._own.names and len(self._tagged_notes):
            rates = self._rates(self._own.names)
            for part in self._folder.parts():
                yield self._shortlist(part, self._own.names, rates)

    def _rates(self, names: TagNames) -> Columns:
        """For each tag: how common it is, and how far its name in a note has meant that the note has the tag."""
        given, uses = self._given, np.maximum(self._given.per_tag(), 1)
        share = uses / len(self._tagged_notes)
        rates = {"uses": np.log(uses), "share": np.sqrt(share)}
        signs = {"title": (names.in_title, 1), "body": (names.in_body, 1), "thrice": (names.in_body, 3)}
        for name, (pairs, fewest) in signs.items():
            has_sign = np.isin(pairs.notes, self._tagged_notes) & (pairs.values >= fewest)
            seen, right = pairs.per_tag(has_sign * 1.0), pairs.per_tag(has_sign * given.at(pairs.notes, pairs.tags))
            rates[f"{name}_precision"] = (right + (right.sum() + 1) / (seen.sum() + 2)) / (seen + 1)
            rates[f"{name}_recall"] = (right + right.sum() / uses.sum()) / (uses + 1)
        return rates

    def _shortlist(self, part: Ints, names: TagNames, rates: Columns) -> Shortlist:
        folder = self._folder
        labelled = folder.nearest(part, self._tagged_notes, PART_SIZE)
        members = np.union1d(part, labelled)
        rows, columns = np.searchsorted(members, part), np.searchsorted(members, labelled)
        similarity, labels = folder.similarity(members), self._given.dense(labelled)
        fitted = _ridge(similarity, rows, columns, labels)

        to_labelled = np.where(part[:, None] == labelled, 0, similarity[np.ix_(rows, columns)])
        neighbours, likeness = nearest(to_labelled, _NEIGHBOURS)
        to_others = similarity * (1 - np.eye(len(members), dtype=np.float32))
        closest, density = to_others.max(axis=1)[rows], _tagged_density(to_others, columns)[rows]
        is_outlier = density < np.where(likeness[:, 0] < _FAR_SHARE * closest, _LOW_DENSITY, _VERY_LOW_DENSITY)
        is_outlier |= likeness[:, 0] < _UNLIKE_SHARE * np.median(likeness[:, 0])

        in_title, in_body = names.in_title.dense(part), names.in_body.dense(part)
        named = (np.log1p(in_body) + 2 * in_title) * rates["body_precision"] + names.concept_scores.dense(part)
        rankings = fitted, named + fitted / 100, names.closeness(part)
        best = np.hstack([highest(scores, count) for scores, count in zip(rankings, _SHORTLISTS, strict=True)])
        row, tag = np.divmod(np.unique(np.arange(len(part))[:, None] * len(self._own.tags) + best), len(self._own.tags))
        # An outlier gets a tag only by its words.
        is_possible = self._own.may_be_given(part[row], tag) & (~is_outlier[row] | (named[row, tag] > 0))
        row, tag = row[is_possible], tag[is_possible]

        has_tag, weights = labels[neighbours[row], tag[:, None]], likeness[row] ** 4
        features = names.columns(part[row], tag) | {name: values[tag] for name, values in rates.items()}
        features |= {
            "ridge": fitted[row, tag],
            "ridge_below_best": fitted[row, tag] - fitted.max(axis=1)[row],
            "ridge_for_its_share": fitted[row, tag] / (rates["share"][tag] + 0.1),
            "votes": (has_tag * weights).sum(axis=1) / (weights.sum(axis=1) + 1e-9),
            "nearest_with_tag": (has_tag * likeness[row]).max(axis=1),
            "nearest": likeness[row, 0],
            "tagged_density": density[row],
            "is_outlier": is_outlier[row] * 1.0,
            "share_of_few": rates["share"][tag] / len(labelled),
            "lift": np.log((has_tag * likeness[row]).max(axis=1) / (closest[row] + 1e-3) + 0.2),
            "precision_of_sign": np.select(
                [in_title[row, tag] > 0, in_body[row, tag] >= 3, in_body[row, tag] > 0],
                [rates[f"{sign}_precision"][tag] for sign in ("title", "thrice", "body")],
            ),
            "recall_if_absent": (in_body[row, tag] == 0) * rates["body_recall"][tag],
            "tagged_notes": np.full(len(row), np.log(min(len(labelled), 500))),
            "tags_a_note": np.full(len(row), np.log(len(self._given.keys) / len(self._tagged_notes))),
        }
        return Shortlist(part[row], tag, features, first_examples(labelled[neighbours[row]], has_tag * likeness[row]))


def _tagged_density(similarity: Floats, labelled: Ints) -> Floats:
    """0 for a note that lies among the tagged notes, and negative for one in a corner of the folder that has none.

    It is the logarithm of how often a short walk from neighbour to neighbour meets a tagged note, against chance.
    """
    neighbours, likeness = nearest(similarity, _NEIGHBOURS)
    steps = likeness**2 / (np.square(likeness).sum(axis=1, keepdims=True) + 1e-9)
    is_tagged = np.isin(np.arange(len(similarity)), labelled)
    met, total = is_tagged.astype(np.float32), np.zeros(len(similarity), np.float32)
    for _ in range(_WALK_STEPS):
        met = (met[neighbours] * steps).sum(axis=1)
        total += met / _WALK_STEPS
    return np.log(total / is_tagged.mean() + 0.02).clip(max=0)


def _ridge(similarity: Floats, rows: Ints, labelled: Ints, labels: Floats) -> Floats:
    """Kernel ridge regression of each tag, for the notes at `rows`. A tagged note is scored as if it were left out."""
    means = similarity.mean(axis=0)
    to_labelled = similarity[:, labelled] - means[:, None] - means[labelled] + means.mean()
    inverse = np.linalg.inv(to_labelled[labelled] + _RIDGE_PENALTY * np.eye(len(labelled), dtype=np.float32))
    used = np.flatnonzero(labels.any(axis=0))
    shares = labels[:, used].mean(axis=0)
    weights = inverse @ (labels[:, used] - shares)
    fitted = np.zeros((len(similarity), len(used)), np.float32)
    others = np.setdiff1d(rows, labelled)
    fitted[others] = shares + to_labelled[others] @ weights
    fitted[labelled] = labels[:, used] - weights / np.diag(inverse)[:, None]
    scores = np.zeros((len(rows), labels.shape[1]), np.float32)
    scores[:, used] = fitted[rows]
    return scores
