"""The concepts that could become new tags, and what the folder says for giving one to a note."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from keyconcept.arrays import Ints
from keyconcept.corpus.similarity import highest, nearest
from keyconcept.corpus.tags import spelling
from keyconcept.corpus.tags.blend import Columns, Shortlist, first_examples
from keyconcept.corpus.tags.evidence import Evidence
from keyconcept.corpus.tags.existing import ExistingTags
from keyconcept.corpus.tags.folder import Folder

_MOST_CANDIDATES = 3000
_NEIGHBOURS = 10
_SHORTLIST = 20
# A word that this share of the notes have tells none of them apart.
EVERYWHERE = 0.85
_FEWEST_TO_COMPARE = 4


class NewTags:
    """The candidates are the concepts of two notes or more, each under the label that most of them use."""

    def __init__(self, folder: Folder, existing: ExistingTags) -> None:
        labels: defaultdict[str, Counter[str]] = defaultdict(Counter)
        weights: defaultdict[str, float] = defaultdict(float)
        languages: dict[str, str] = {}
        for note in folder.notes:
            for concept in note.concepts:
                identity = concept.identity
                labels[identity][concept.label] += 1
                languages.setdefault(identity, note.language)
                weights[identity] += concept.score
        taken = set(existing.identities)
        shared = {key: min(uses) for key, uses in labels.items() if uses.total() > 1 and key not in taken}
        usable = (key for key, label in shared.items() if spelling.is_topic(spelling.tag_of(label) or ""))
        self._folder, self._existing = folder, existing
        self.identities = sorted(usable, key=lambda key: (-weights[key], key))[:_MOST_CANDIDATES]
        self.labels = [shared[key] for key in self.identities]
        self.tags = [spelling.tag_of(shared[key], languages[key]) or "" for key in self.identities]
        self.evidence = Evidence(folder, self.labels, self.identities) if self.labels else None

    @property
    def everywhere(self) -> set[str]:
        """The identities of those that nearly every note has."""
        if not self.evidence or len(self._folder) < _FEWEST_TO_COMPARE:
            return set()
        shares = np.maximum(self.evidence.word_share, self.evidence.title_share)
        return {self.identities[tag] for tag in np.flatnonzero(shares >= EVERYWHERE)}

    def shortlists(self) -> Iterator[Shortlist]:
        """For each part of the folder."""
        if self.evidence:
            rates = self._rates(self.evidence)
            for part in self._folder.parts():
                yield self._shortlist(part, self.evidence, rates)

    def _rates(self, evidence: Evidence) -> Columns:
        """For each candidate: how many notes it matters in, and how surely it does where its words stand."""
        scores, in_body = evidence.concept_scores, evidence.in_body
        notes, holders = scores.per_tag(), in_body.per_tag()
        return {
            "concept_share": np.sqrt(scores.per_tag(scores.values) / len(self._folder)),
            "mean_score": scores.per_tag(scores.values) / (notes + 1),
            "score_where_found": scores.per_tag(scores.values) / (np.maximum(holders, notes) + 2),
            "title_where_found": evidence.in_title.per_tag() / (np.maximum(holders, evidence.in_title.per_tag()) + 2),
            "repeats_where_found": in_body.per_tag(np.log(in_body.values)) / (holders + 2),
            "length": np.minimum(evidence.lengths, 3),
            "specificity": np.log(evidence.specificity / np.median(evidence.specificity) + 0.01),
            # The owner has met it in these tagged notes, and did not make it a tag.
            "passed_over": np.log1p(scores.per_tag(scores.values * np.isin(scores.notes, self._existing.tagged_notes))),
        }

    def _shortlist(self, part: Ints, evidence: Evidence, rates: Columns) -> Shortlist:
        similarity = self._folder.similarity(part) * (1 - np.eye(len(part), dtype=np.float32))
        neighbours, likeness = nearest(similarity, _NEIGHBOURS)
        weights = likeness**2
        weights /= weights.sum(axis=1, keepdims=True) + 1e-9

        scores, in_title, counts = (
            p.dense(part) for p in (evidence.concept_scores, evidence.in_title, evidence.in_body)
        )
        nearby = sum(scores[neighbours[:, rank]] * weights[:, rank, None] for rank in range(neighbours.shape[1]))
        promise = scores + nearby + (in_title + np.log1p(counts) / 2) * (rates["score_where_found"] + 0.02)
        best = highest(promise, _SHORTLIST)
        row, tag = np.repeat(np.arange(len(part)), best.shape[1]), best.ravel()
        row, tag = row[promise[row, tag] > 0], tag[promise[row, tag] > 0]

        of_neighbours = neighbours[row], tag[:, None]
        features = evidence.columns(part[row], tag) | {name: values[tag] for name, values in rates.items()}
        features |= {
            "promise_below_best": promise[row, tag] - promise.max(axis=1)[row],
            "neighbours_score": (scores[of_neighbours] * weights[row]).sum(axis=1),
            "neighbours_title": (np.minimum(in_title[of_neighbours], 1) * weights[row]).sum(axis=1),
            "neighbours_count": (np.log1p(counts[of_neighbours]) * weights[row]).sum(axis=1),
            "novelty": np.full(len(row), self._existing.novelty),
        }
        examples = first_examples(part[neighbours[row]], scores[of_neighbours] * weights[row])
        return Shortlist(part[row], tag, features, examples)
