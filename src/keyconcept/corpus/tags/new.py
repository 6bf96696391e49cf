"""The concepts that could become new tags, and what the folder says for giving one to a note."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from keyconcept.arrays import Bools, Floats, Ints
from keyconcept.corpus.similarity import highest, nearest
from keyconcept.corpus.tags import spelling
from keyconcept.corpus.tags.blend import Columns, Shortlist, first_examples
from keyconcept.corpus.tags.names import TagNames
from keyconcept.corpus.tags.own import OwnTags
from keyconcept.corpus.tags.pairs import Pairs
from keyconcept.corpus.tags.vectorized import VectorizedNotes
from keyconcept.corpus.words import words_of

_MOST_CANDIDATES = 3000
_NEIGHBOURS = 10
_SHORTLIST = 20
# A word that this share of the notes have tells none of them apart.
_EVERYWHERE = 0.85
_FEWEST_TO_COMPARE = 4
_SHARE_OF_BEST = 0.4  # of a note's best score, for a leading concept
_VERY_LIKELY = 0.3
_VAGUE_SCORE, _VAGUE_SPECIFICITY = 0.15, -0.2


class NewTags:
    """The candidates are the concepts of two notes or more."""

    def __init__(self, folder: VectorizedNotes, own: OwnTags) -> None:
        labels: defaultdict[str, Counter[str]] = defaultdict(Counter)
        weights: defaultdict[str, float] = defaultdict(float)
        languages: dict[str, str] = {}
        for note in folder.notes:
            for concept in note.concepts:
                identity = concept.identity
                labels[identity][concept.label] += 1
                languages.setdefault(identity, note.language)
                weights[identity] += concept.score
        taken = set(own.identities)
        shared = {key: min(uses) for key, uses in labels.items() if uses.total() > 1 and key not in taken}
        usable = (key for key, label in shared.items() if spelling.has_name(spelling.tag_of(label) or ""))
        self._folder, self._own = folder, own
        self.identities = sorted(usable, key=lambda key: (-weights[key], key))[:_MOST_CANDIDATES]
        self.labels = [shared[key] for key in self.identities]
        self.tags = [spelling.tag_of(shared[key], languages[key]) or "" for key in self.identities]
        self.names = TagNames(folder, self.labels, self.identities) if self.labels else None

    @property
    def everywhere(self) -> set[str]:
        """The identities of those that nearly every note has."""
        if not self.names or len(self._folder) < _FEWEST_TO_COMPARE:
            return set()
        shares = np.maximum(self.names.word_share, self.names.title_share)
        return {self.identities[tag] for tag in np.flatnonzero(shares >= _EVERYWHERE)}

    def is_well_founded(self, notes: Ints, tags: Ints, probabilities: Floats) -> Bools:
        """For each pair, whether the candidate is a leading concept of the note, is in its title, or is very likely.

        Only the first counts for a vague word that is mostly a piece of longer concepts, as `layer` and `data` are.
        """
        if not self.names:
            return np.zeros(len(notes), bool)
        facts, names = self._folder.notes, self.names
        scores = names.concept_scores.at(notes, tags)
        best_scores = np.array([note.concepts[0].score if note.concepts else 1 for note in facts])
        is_vague = (_mean_scores(names.concept_scores) < _VAGUE_SCORE) & (_specificity(names) < _VAGUE_SPECIFICITY)
        is_suggested = (names.in_title.at(notes, tags) > 0) | (probabilities >= _VERY_LIKELY)
        is_founded = (scores >= _SHARE_OF_BEST * best_scores[notes]) | (is_suggested & ~is_vague[tags])
        # Names are found by their stems, which `transform` shares with "Transformer". The very words must be there.
        for pair in np.flatnonzero(is_founded & (scores == 0)):
            note = facts[notes[pair]]
            is_founded[pair] = set(words_of(self.labels[tags[pair]])) <= set(words_of(f"{note.title} {note.body}"))
        return is_founded

    def shortlists(self) -> Iterator[Shortlist]:
        """For each part of the folder."""
        if self.names:
            rates = self._rates(self.names)
            for part in self._folder.parts():
                yield self._shortlist(part, self.names, rates)

    def _rates(self, names: TagNames) -> Columns:
        """For each candidate: how many notes it matters in, and how surely it does where its words stand."""
        scores, in_body = names.concept_scores, names.in_body
        notes, document_frequency = scores.per_tag(), in_body.per_tag()
        return {
            "concept_share": np.sqrt(scores.per_tag(scores.values) / len(self._folder)),
            "mean_score": _mean_scores(scores),
            "score_where_found": scores.per_tag(scores.values) / (np.maximum(document_frequency, notes) + 2),
            "title_where_found": names.in_title.per_tag()
            / (np.maximum(document_frequency, names.in_title.per_tag()) + 2),
            "repeats_where_found": in_body.per_tag(np.log(in_body.values)) / (document_frequency + 2),
            "length": np.minimum(names.lengths, 3),
            "specificity": _specificity(names),
            # The owner has met it in these tagged notes, and did not make it a tag.
            "passed_over": np.log1p(scores.per_tag(scores.values * np.isin(scores.notes, self._own.filed_notes))),
        }

    def _shortlist(self, part: Ints, names: TagNames, rates: Columns) -> Shortlist:
        similarity = self._folder.similarity(part) * (1 - np.eye(len(part), dtype=np.float32))
        neighbours, likeness = nearest(similarity, _NEIGHBOURS)
        weights = likeness**2
        weights /= weights.sum(axis=1, keepdims=True) + 1e-9

        scores, in_title, counts = (p.dense(part) for p in (names.concept_scores, names.in_title, names.in_body))
        nearby = sum(scores[neighbours[:, rank]] * weights[:, rank, None] for rank in range(neighbours.shape[1]))
        promise = scores + nearby + (in_title + np.log1p(counts) / 2) * (rates["score_where_found"] + 0.02)
        best = highest(promise, _SHORTLIST)
        row, tag = np.repeat(np.arange(len(part)), best.shape[1]), best.ravel()
        row, tag = row[promise[row, tag] > 0], tag[promise[row, tag] > 0]

        of_neighbours = neighbours[row], tag[:, None]
        features = names.columns(part[row], tag) | {name: values[tag] for name, values in rates.items()}
        features |= {
            "promise_below_best": promise[row, tag] - promise.max(axis=1)[row],
            "neighbours_score": (scores[of_neighbours] * weights[row]).sum(axis=1),
            "neighbours_title": (np.minimum(in_title[of_neighbours], 1) * weights[row]).sum(axis=1),
            "neighbours_count": (np.log1p(counts[of_neighbours]) * weights[row]).sum(axis=1),
            "novelty": np.full(len(row), self._own.novelty),
        }
        examples = first_examples(part[neighbours[row]], scores[of_neighbours] * weights[row])
        return Shortlist(part[row], tag, features, examples)


def _mean_scores(concept_scores: Pairs) -> Floats:
    """For each candidate, over the notes that have it as a concept. Few notes count for less."""
    return concept_scores.per_tag(concept_scores.values) / (concept_scores.per_tag() + 1)


def _specificity(names: TagNames) -> Floats:
    """The logarithm of each word vector's length against the median. It is 0 in a script that has no vectors."""
    lengths = names.vector_lengths
    is_known = lengths > 0
    return np.where(is_known, np.log(lengths / np.median(lengths[is_known]) + 0.01), 0) if is_known.any() else lengths
