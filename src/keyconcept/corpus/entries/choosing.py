"""Which terms become entries, which sections they cite, and which mention defines each."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from keyconcept.arrays import Arrays, Bools, Floats, Ints, expand, locate
from keyconcept.corpus.entries.evidence import Evidence
from keyconcept.corpus.entries.reading import SHORT_TEXT_TOKENS
from keyconcept.corpus.entries.terms import Terms
from keyconcept.models import catalog
from keyconcept.models.books.cues import Cues
from keyconcept.models.books.definer import THRESHOLD, LearnedDefiner
from keyconcept.models.books.weights import bundled_arrays, part
from keyconcept.models.fast.lexicon import Lexicon
from keyconcept.models.fast.model import FastModel
from keyconcept.models.perceptron import Perceptron
from keyconcept.stages.define import Definer
from keyconcept.stages.group import UNLISTED

NO_MENTION = -1
# A mention defines its term if it reaches both figures of a pair: that an author would mark it, and that its wording
# defines. In a style that the author keeps for terms, the first counts for most.
_IN_A_TERM_STYLE = ((0.35, 0.0), (0.2, 0.5))
# A style is kept for terms if its phrases are this likely to be marked, on average.
_PURE_STYLE = 0.55
# Written prose without any emphasis may have lost it, so the author's marks are guessed.
_IN_BARE_TEXT = ((0.3, 0.04), (0.16, 0.15), (0.04, 0.7))
# In a manual, a contract or speech, a term that is brought in is often not defined, so the wording must be clear.
_ELSEWHERE = ((0.6, 0.6), (0.15, 0.72), (0.06, 0.8))
# With this many definitions in a contract's words, a document has said what its terms are.
_FEWEST_STATED = 5
_SEQUEL_TOKENS = 20
_STRAY_EMPHASIS = 0.001
# Without the learned definer, the lower a term scores, the clearer its definition must be.
_SCORE_PLUS_DEFINITION = 0.8
# A lecture's sentence is the definition only if no written one will do.
_SPOKEN_SHARE = 0.01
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

    def _reaches(self, pairs: tuple[tuple[float, float], ...], wording: Floats) -> Bools:
        return np.logical_or.reduce([(self.marked >= marked) & (wording >= worded) for marked, worded in pairs])

    @cached_property
    def _explains(self) -> Floats:
        """Authors often name a term in one sentence and define it in the next, and both are then quoted."""
        mentions, owner = self.terms.mentions, self.terms.by_term.owner
        is_followed = (np.diff(owner) == 0) & (np.diff(mentions.document) == 0)
        is_followed &= (np.diff(mentions.position) <= _SEQUEL_TOKENS) & (np.diff(mentions.block[:, 0]) == 0)
        return np.maximum(self.defines, np.append(self.defines[1:] * is_followed, 0))

    def _in_term_style(self) -> Bools:
        style = self.terms.mentions.style
        purity = np.bincount(style, self.marked) / np.maximum(np.bincount(style), 1)
        return self._evidence.has_convention & (purity[style] >= _PURE_STYLE)

    def _in_bare_text(self, cues: Cues) -> Bools:
        mentions = self.terms.mentions

        def share_of_document(flags: Bools) -> Floats:
            return (np.bincount(mentions.document, flags) / np.maximum(np.bincount(mentions.document), 1))[
                mentions.document
            ]

        is_contract = np.bincount(mentions.document, cues.is_stated)[mentions.document] >= _FEWEST_STATED
        is_contract &= share_of_document(cues.is_stated) > share_of_document(self.defines >= THRESHOLD) / 3
        is_transcript = self.terms.is_spoken | (share_of_document(mentions.is_capitalised) == 0)
        return (
            (share_of_document(mentions.is_emphasised & ~mentions.in_heading) < _STRAY_EMPHASIS)
            & ~is_contract
            & ~is_transcript
        )

    @cached_property
    def defining(self) -> Ints:
        """For each term, the mention that defines it, or `NO_MENTION`."""
        mentions, by_term, defines = self.terms.mentions, self.terms.by_term, self.defines
        is_short = self.terms.section_sizes.sum() < SHORT_TEXT_TOKENS
        if cues := mentions.cues:
            is_sure = np.select(
                [self._in_term_style(), self._in_bare_text(cues)],
                [self._reaches(_IN_A_TERM_STYLE, defines), self._reaches(_IN_BARE_TEXT, self._explains)],
                self._reaches(_ELSEWHERE, defines),
            )
            is_sure |= cues.is_stated | ((defines >= THRESHOLD) & (self.is_listed[by_term.owner] | is_short))
            claim = is_sure * (self.marked + 0.1 * defines + cues.is_stated)
        else:
            is_wanted = (self.probabilities >= _LIKELY_ENTRY) | self.is_listed | is_short
            is_clear = defines + by_term.max(mentions.score)[by_term.owner] >= _SCORE_PLUS_DEFINITION
            claim = defines * (is_wanted[by_term.owner] | is_clear)
        best = by_term.argmax(claim * np.where(self.terms.is_spoken, _SPOKEN_SHARE, 1))
        defining, taken = np.full(len(by_term), NO_MENTION), set[int]()
        # A sentence that defines "linear probing" does not define "probing".
        for row in sorted(best[claim[best] > 0].tolist(), key=lambda row: (-claim[row], mentions.position[row])):
            tokens = range(mentions.position[row], mentions.position[row] + mentions.length[row])
            if taken.isdisjoint(tokens):
                taken.update(tokens)
                defining[by_term.owner[row]] = row
        return defining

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
