"""The tags that a folder already uses, and what its tagged notes say for giving one to another note."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from keyconcept.arrays import Floats, Ints
from keyconcept.corpus.similarity import highest, nearest
from keyconcept.corpus.tags import spelling
from keyconcept.corpus.tags.blend import Columns, Shortlist, first_examples
from keyconcept.corpus.tags.evidence import Evidence, Pairs
from keyconcept.corpus.tags.folder import PART_SIZE, Folder

_NEIGHBOURS = 10
_WALK_STEPS = 4
# A note is a stranger to the tagged notes below the first kinship. It is so below the second too, if even the nearest
# of them is less than this share as similar as its nearest note.
_NO_KIN, _DISTANT_KIN, _FAR_SHARE = -1.5, -0.5, 0.6
_RIDGE_PENALTY = 0.1
# For each note, the tags that are looked at closely: the best by similar notes, by its words, and by its meaning.
_SHORTLISTS = 16, 10, 4


class ExistingTags:
    """Each under the spelling that most notes use. Tags that tell a note's state are left out."""

    def __init__(self, folder: Folder) -> None:
        spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        uses = []
        for place, note in enumerate(folder.notes):
            for tag in filter(spelling.is_topic, note.own_tags):
                identity = spelling.full_identity(tag, note.own_tags[tag])
                spellings[identity][tag] += 1
                uses.append((place, identity))
        numbers = {identity: number for number, identity in enumerate(sorted(spellings))}
        self._folder = folder
        self.tags = [min(spellings[identity].items(), key=lambda use: (-use[1], use[0]))[0] for identity in numbers]
        self.identities = [identity.rpartition("/")[2].replace("⁄", "/") for identity in numbers]
        notes, tags = np.array([(place, numbers[identity]) for place, identity in uses], np.int64).reshape(-1, 2).T
        self.given = Pairs.of(notes, tags, np.ones(len(notes)), max(len(numbers), 1))
        self.tagged_notes = np.unique(notes)
        self.evidence = Evidence(folder, list(map(spelling.name_of, self.tags)), self.identities) if uses else None

    @property
    def tags_a_note(self) -> float:
        return len(self.given.keys) / max(len(self.tagged_notes), 1)

    @property
    def novelty(self) -> float:
        """Good and Turing's estimate of the probability that the owner's next tag is a new one."""
        return float(((self.given.per_tag() == 1).sum() + 1) / (len(self.given.keys) + 1))

    def shortlists(self) -> Iterator[Shortlist]:
        """For each part of the folder."""
        if self.evidence:
            rates = self._rates(self.evidence)
            for part in self._folder.parts():
                yield self._shortlist(part, self.evidence, rates)

    def _rates(self, evidence: Evidence) -> Columns:
        """For each tag: how common it is, and how far its name in a note has meant that the note has the tag."""
        given, uses = self.given, self.given.per_tag()
        share = uses / len(self.tagged_notes)
        rates = {"uses": np.log(uses), "share": np.sqrt(share)}
        signs = {"title": (evidence.in_title, 1), "body": (evidence.in_body, 1), "thrice": (evidence.in_body, 3)}
        for name, (pairs, fewest) in signs.items():
            has_sign = np.isin(pairs.notes, self.tagged_notes) & (pairs.values >= fewest)
            seen, right = pairs.per_tag(has_sign * 1.0), pairs.per_tag(has_sign * given.at(pairs.notes, pairs.tags))
            rates[f"{name}_precision"] = (right + (right.sum() + 1) / (seen.sum() + 2)) / (seen + 1)
            rates[f"{name}_recall"] = (right + right.sum() / uses.sum()) / (uses + 1)
        return rates

    def _shortlist(self, part: Ints, evidence: Evidence, rates: Columns) -> Shortlist:
        folder = self._folder
        teachers = folder.nearest(part, self.tagged_notes, PART_SIZE)
        members = np.union1d(part, teachers)
        rows, columns = np.searchsorted(members, part), np.searchsorted(members, teachers)
        similarity, labels = folder.similarity(members), self.given.dense(teachers)
        fitted = _ridge(similarity, rows, columns, labels)

        to_teachers = np.where(part[:, None] == teachers, 0, similarity[np.ix_(rows, columns)])
        neighbours, likeness = nearest(to_teachers, _NEIGHBOURS)
        to_others = similarity * (1 - np.eye(len(members), dtype=np.float32))
        closest, kinship = to_others.max(axis=1)[rows], _kinship(to_others, columns)[rows]
        is_stranger = kinship < np.where(likeness[:, 0] < _FAR_SHARE * closest, _DISTANT_KIN, _NO_KIN)

        in_title, in_body = evidence.in_title.dense(part), evidence.in_body.dense(part)
        named = (np.log1p(in_body) + 2 * in_title) * rates["body_precision"] + evidence.concept_scores.dense(part)
        rankings = fitted, named + fitted / 100, evidence.closeness(part)
        best = np.hstack([highest(scores, count) for scores, count in zip(rankings, _SHORTLISTS, strict=True)])
        row, tag = np.divmod(np.unique(np.arange(len(part))[:, None] * len(self.tags) + best), len(self.tags))
        # A stranger to all tagged notes gets a tag only by its words.
        is_possible = ~is_stranger[row] | (named[row, tag] > 0)
        row, tag = row[is_possible], tag[is_possible]

        has_tag, weights = labels[neighbours[row], tag[:, None]], likeness[row] ** 4
        features = evidence.columns(part[row], tag) | {name: values[tag] for name, values in rates.items()}
        features |= {
            "ridge": fitted[row, tag],
            "ridge_below_best": fitted[row, tag] - fitted.max(axis=1)[row],
            "ridge_for_its_share": fitted[row, tag] / (rates["share"][tag] + 0.1),
            "votes": (has_tag * weights).sum(axis=1) / (weights.sum(axis=1) + 1e-9),
            "nearest_with_tag": (has_tag * likeness[row]).max(axis=1),
            "nearest": likeness[row, 0],
            "kinship": kinship[row],
            "is_stranger": is_stranger[row] * 1.0,
            "share_of_few": rates["share"][tag] / len(teachers),
            "lift": np.log((has_tag * likeness[row]).max(axis=1) / (closest[row] + 1e-3) + 0.2),
            "precision_of_sign": np.select(
                [in_title[row, tag] > 0, in_body[row, tag] >= 3, in_body[row, tag] > 0],
                [rates[f"{sign}_precision"][tag] for sign in ("title", "thrice", "body")],
            ),
            "recall_if_absent": (in_body[row, tag] == 0) * rates["body_recall"][tag],
            "tagged_notes": np.full(len(row), np.log(min(len(teachers), 500))),
            "tags_a_note": np.full(len(row), np.log(self.tags_a_note)),
        }
        return Shortlist(part[row], tag, features, first_examples(teachers[neighbours[row]], has_tag * likeness[row]))


def _kinship(similarity: Floats, teachers: Ints) -> Floats:
    """0 for a note that lies among the tagged notes, and negative for one in a corner of the folder that has none.

    It is the logarithm of how often a short walk from neighbour to neighbour meets a tagged note, against chance.
    """
    neighbours, likeness = nearest(similarity, _NEIGHBOURS)
    steps = likeness**2 / (np.square(likeness).sum(axis=1, keepdims=True) + 1e-9)
    is_tagged = np.isin(np.arange(len(similarity)), teachers)
    met, total = is_tagged.astype(np.float32), np.zeros(len(similarity), np.float32)
    for _ in range(_WALK_STEPS):
        met = (met[neighbours] * steps).sum(axis=1)
        total += met / _WALK_STEPS
    return np.log(total / is_tagged.mean() + 0.02).clip(max=0)


def _ridge(similarity: Floats, rows: Ints, teachers: Ints, labels: Floats) -> Floats:
    """Kernel ridge regression of each tag, for the notes at `rows`. A tagged note is scored as if it were left out."""
    means = similarity.mean(axis=0)
    to_teachers = similarity[:, teachers] - means[:, None] - means[teachers] + means.mean()
    inverse = np.linalg.inv(to_teachers[teachers] + _RIDGE_PENALTY * np.eye(len(teachers), dtype=np.float32))
    used = np.flatnonzero(labels.any(axis=0))
    shares = labels[:, used].mean(axis=0)
    weights = inverse @ (labels[:, used] - shares)
    fitted = np.zeros((len(similarity), len(used)), np.float32)
    others = np.setdiff1d(rows, teachers)
    fitted[others] = shares + to_teachers[others] @ weights
    fitted[teachers] = labels[:, used] - weights / np.diag(inverse)[:, None]
    scores = np.zeros((len(rows), labels.shape[1]), np.float32)
    scores[:, used] = fitted[rows]
    return scores
