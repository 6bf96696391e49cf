"""Which terms become entries, and which sections they cite."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from keyconcept.arrays import Arrays, Bools, Floats, Ints, expand, locate
from keyconcept.corpus.entries.defining import NO_MENTION, DefiningMentions
from keyconcept.corpus.entries.evidence import Evidence
from keyconcept.corpus.entries.terms import Terms
from keyconcept.models import catalog
from keyconcept.models.books.definer import LearnedDefiner
from keyconcept.models.books.weights import bundled_arrays, part
from keyconcept.models.fast.lexicon import Lexicon
from keyconcept.models.fast.model import FastModel
from keyconcept.models.perceptron import Perceptron
from keyconcept.stages.define import Definer
from keyconcept.stages.group import UNLISTED

_LIKELY_ENTRY, _LIKELY_PLACE = 0.23, 0.5
# However unlikely its terms are, a text gets this many entries, and one more for each so many tokens.
_FEWEST_ENTRIES, _TOKENS_PER_ENTRY, _WEAKEST_ENTRY = 10, 500, 0.01


@dataclass(frozen=True)
class Networks:
    """With the learned definer there are three. Other models and languages have two, which know nothing of English."""

    marked: Perceptron | None
    terms: Perceptron
    places: Perceptron

    @classmethod
    def of(cls, arrays: Arrays, *, has_cues: bool) -> "Networks":
        if has_cues:
            return cls(*(Perceptron(part(arrays, name)) for name in ("marked", "terms", "places")))
        return cls(None, Perceptron(part(arrays, "general_terms")), Perceptron(part(arrays, "general_places")))


@cache
def bundled_networks(*, has_cues: bool) -> Networks:
    return Networks.of(bundled_arrays("entries"), has_cues=has_cues)


def bundled_lexicon() -> Lexicon:
    model = catalog.load("fast")
    assert isinstance(model, FastModel)
    return model.ranker.lexicon


def evidence_of(terms: Terms, definer: Definer) -> Evidence:
    mentions = terms.mentions
    if mentions.cues and isinstance(definer, LearnedDefiner):
        return Evidence(terms, definer.probabilities(mentions.cues, mentions.style), bundled_lexicon())
    defines = np.zeros(len(mentions), np.float32)
    for number, reading in enumerate(terms.readings):
        found, is_known = locate(terms.hashes, np.array(list(reading.definitions), np.uint64))
        for term, definition, known in zip(found.tolist(), reading.definitions.values(), is_known, strict=True):
            rows = terms.by_term.rows(term)
            begin = mentions.begin[rows]
            is_inside = (mentions.document[rows] == number) & (definition.start <= begin) & (begin < definition.end)
            defines[rows][is_inside & known] = definition.score
    return Evidence(terms, defines, None)


def weighed_rows(evidence: Evidence) -> Ints:
    mentions = evidence.mentions
    return np.flatnonzero(mentions.cues.is_weighed(mentions.style)) if mentions.cues else np.zeros(0, np.int64)


def marked_probabilities(evidence: Evidence, network: Perceptron | None) -> Floats:
    """For each mention, that an author would mark it as the place where its term is defined."""
    if not (network and (cues := evidence.mentions.cues)):
        return evidence.defines
    marked, rows = np.zeros(len(evidence.mentions), np.float32), weighed_rows(evidence)
    marked[rows] = network(evidence.of_mentions(rows, cues))
    return marked


class Choice:
    def __init__(self, evidence: Evidence, networks: Networks) -> None:
        self._evidence, self._networks, self.terms = evidence, networks, evidence.terms
        self.defines = evidence.defines
        self.marked = marked_probabilities(evidence, networks.marked)
        # For each term, that an author would index it.
        self.probabilities = networks.terms(evidence.of_terms(self.marked))

    @cached_property
    def is_listed(self) -> Bools:
        return self.terms.by_term.max(self.terms.mentions.listed) != UNLISTED

    @cached_property
    def is_defined(self) -> Bools:
        """By the text or by the user."""
        return (self.defining != NO_MENTION) | np.array([bool(each.definition) for each in self.terms.concepts])

    @cached_property
    def defining(self) -> Ints:
        """For each term, the mention that defines it, or `NO_MENTION`."""
        is_wanted = (self.probabilities >= _LIKELY_ENTRY) | self.is_listed
        return DefiningMentions(self._evidence, self.marked, self.is_listed, is_wanted).best

    @cached_property
    def scores(self) -> Floats:
        """For each term. A defined one is worth more than its place in an index alone would say."""
        defined = 0.3 * self.is_defined
        return 1 - (1 - self.probabilities) * (1 - defined) * (1 - 0.5 * self.is_listed)

    def is_likely(self) -> Bools:
        """The terms of an index of the usual length."""
        fewest = _FEWEST_ENTRIES + int(self.terms.section_sizes.sum()) // _TOKENS_PER_ENTRY
        floor = np.sort(self.probabilities)[-fewest:][0]
        is_likely = self.probabilities >= max(min(_LIKELY_ENTRY, floor), _WEAKEST_ENTRY * self.probabilities.max())
        return is_likely | (self.defining != NO_MENTION) | self.is_listed

    def cited(self, chosen: Ints) -> list[list[int]]:
        """For each of these terms, one mention in each section that discusses it."""
        terms = self.terms
        by_place, of_term = terms.by_place, terms.places_by_term
        places = expand(of_term.bounds[chosen], of_term.bounds[chosen + 1])
        probabilities = np.zeros(len(by_place))
        probabilities[places] = self._networks.places(self._evidence.of_places(places, self.marked))
        defining = self.defining[self.defining != NO_MENTION]
        is_cited = probabilities >= _LIKELY_PLACE
        is_cited[of_term.argmax(probabilities)] = is_cited[by_place.owner[defining]] = True
        # Within a section: where it is defined, or else where it is first used.
        mention = by_place.argmax(np.where(self.marked > 0.1, self.marked, 0) + ~terms.mentions.in_heading)
        mention[by_place.owner[defining]] = defining
        return [mention[rows][is_cited[rows]].tolist() for rows in map(of_term.rows, chosen.tolist())]
