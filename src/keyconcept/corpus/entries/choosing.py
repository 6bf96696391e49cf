"""Which terms become entries, and which sections they cite."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from keyconcept.arrays import Arrays, Bools, Floats, Ints, expand
from keyconcept.corpus.entries.defining import NO_MENTION, DefiningMentions
from keyconcept.corpus.entries.evidence import Evidence
from keyconcept.corpus.entries.reading import SHORT_TEXT_TOKENS
from keyconcept.corpus.entries.terms import Terms
from keyconcept.corpus.entries.verdicts import REVISERS, revised_verdicts, short_text_verdicts
from keyconcept.corpus.meanings import WRITTEN_WORD
from keyconcept.models import catalog, unigram_table
from keyconcept.models.books.definer import LearnedDefiner
from keyconcept.models.books.judge import DEFINES, IS_TERM
from keyconcept.models.books.weights import bundled_arrays, part
from keyconcept.models.fast.lexicon import Lexicon
from keyconcept.models.fast.model import FastModel
from keyconcept.models.perceptron import Perceptron
from keyconcept.readers.numbered_sections import is_locator
from keyconcept.stages.define import Definer
from keyconcept.stages.group import UNLISTED

# The second is the chance that an author would both index the term and cite the place.
_LIKELY_ENTRY, _LIKELY_PLACE = 0.23, 0.14
# However unlikely its terms are, a text gets this many entries, and one more for each so many tokens.
_FEWEST_ENTRIES, _TOKENS_PER_ENTRY, _WEAKEST_ENTRY = 10, 500, 0.01
# Where the author has marked an index, or names make most of it, another term must be likelier.
_LIKELY_BESIDE_MARKS, _LIKELY_BESIDE_NAMES = 0.6, 0.15
_WEAKEST_SHOWN, _LIKELY_KEPT = 0.01, 0.35
_HARDLY_KEPT = 0.6
_MEANING_COLUMNS = 16
_PEOPLE_PER_TOKEN = 0.003
# A book about people lists nearly all of them. Another name needs this chance, or less if it is mentioned often.
_PERSON_KEPT, _NAME_KEPT = 0.18, 0.75
_FEWEST_MENTIONS_ELSEWHERE = 4  # of a person


@dataclass(frozen=True)
class Networks:
    """Without the learned definer, as in other languages, nothing is marked or revised, and no English is known."""

    marked: Perceptron | None
    terms: Perceptron
    places: Perceptron
    kept: Perceptron
    revisers: dict[int, Perceptron]

    @classmethod
    def of(cls, arrays: Arrays, *, has_cues: bool) -> "Networks":
        def network(name: str) -> Perceptron:
            return Perceptron(part(arrays, name))

        if has_cues:
            marked, terms, places, kept = map(network, ("marked", "terms", "places", "kept"))
            return cls(marked, terms, places, kept, {output: network(name) for output, name in REVISERS.items()})
        return cls(None, network("general_terms"), network("general_places"), network("general_kept"), {})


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
    return Evidence(terms, mentions.verdicts[:, DEFINES], None)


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


def keeping_features(evidence: Evidence, marked: Floats, probabilities: Floats, terms: Ints) -> Floats:
    """Beside how the book treats a term, what its first and last words are like."""
    by_term, verdicts = evidence.terms.by_term, evidence.mentions.verdicts
    words = [WRITTEN_WORD.findall(evidence.terms.concepts[term].written_label) or [""] for term in terms.tolist()]
    firsts, lasts = (unigram_table.bundled_table().vectors([its[end] for its in words]) for end in (0, -1))
    columns = [evidence.of_terms(marked), np.log(probabilities + 1e-3), by_term.max(verdicts[:, IS_TERM])]
    columns += [by_term.max(verdicts[:, DEFINES])]
    of_words = [lasts.last_syntax, lasts.meaning[:, :_MEANING_COLUMNS], firsts.last_syntax[:, :_MEANING_COLUMNS]]
    of_words += [np.linalg.norm(each.meaning, axis=1) for each in (firsts, lasts)]
    return np.column_stack([*(each[terms] for each in columns), *of_words]).astype(np.float32)


class Choice:
    def __init__(self, evidence: Evidence, networks: Networks) -> None:
        self._evidence, self._networks, self.terms = evidence, networks, evidence.terms
        self.defines, self._is_short = evidence.defines, evidence.terms.section_sizes.sum() < SHORT_TEXT_TOKENS
        self.marked = marked_probabilities(evidence, networks.marked)
        # For each term, that an author would index it.
        self.probabilities = networks.terms(evidence.of_terms(self.marked))

    @cached_property
    def keeping(self) -> Floats:
        """For each term, that an indexer who is shown it would keep it. Unlikely entries are not shown."""
        shown = np.flatnonzero((self.probabilities >= _WEAKEST_SHOWN) | self.is_name)
        keeping = np.zeros(len(self.probabilities))
        keeping[shown] = self._networks.kept(keeping_features(self._evidence, self.marked, self.probabilities, shown))
        return keeping

    @cached_property
    def verdicts(self) -> Floats:
        """For each mention."""
        if self._is_short:
            return short_text_verdicts(self._evidence)
        return revised_verdicts(self._evidence, self._networks.revisers)

    @cached_property
    def is_listed(self) -> Bools:
        return self.terms.by_term.max(self.terms.mentions.listed) != UNLISTED

    @cached_property
    def is_defined(self) -> Bools:
        """By the text or by the user."""
        return (self.defining.best != NO_MENTION) | np.array([bool(each.definition) for each in self.terms.concepts])

    @cached_property
    def defining(self) -> DefiningMentions:
        is_unwanted = (self.keeping < _HARDLY_KEPT) & (not self._is_short)
        as_entry = self.probabilities * ~self.is_name
        return DefiningMentions(self._evidence, self.marked, self.verdicts, self.is_listed, as_entry, is_unwanted)

    @cached_property
    def _name_counts(self) -> Floats:
        return self.terms.by_term.sum(self.terms.mentions.is_name)

    @cached_property
    def _is_person(self) -> Bools:
        return np.isin(np.arange(len(self.probabilities)), list(self.terms.people))

    @cached_property
    def _has_full_name(self) -> Bools:
        return np.isin(np.arange(len(self.probabilities)), [n for n, it in self.terms.people.items() if " " in it.name])

    @cached_property
    def _is_about_people(self) -> bool:
        """As a history or a biography is."""
        return bool(self._name_counts[self._is_person].sum() >= _PEOPLE_PER_TOKEN * self.terms.section_sizes.sum())

    @cached_property
    def is_name(self) -> Bools:
        """Of a person, or in a book about people, of anything. Elsewhere, a word with a capital is mostly a term."""
        is_mostly_name = 2 * self._name_counts > np.diff(self.terms.occurrence_bounds)
        return self._has_full_name | (is_mostly_name & self._is_about_people)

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
        if self._is_about_people and not self._is_short:
            is_likely &= self.probabilities >= _LIKELY_BESIDE_NAMES
        if sum(len(each.document.layout.index_marks) for each in self.terms.readings) > is_likely.sum() / 2:
            is_likely &= self.probabilities >= _LIKELY_BESIDE_MARKS
        if not self._is_short:
            is_likely &= self.keeping >= _LIKELY_KEPT
        is_likely |= self.is_name & self._is_name_kept()
        is_likely &= np.array([not is_locator(concept.written_label) for concept in self.terms.concepts])
        return is_likely | (self.defining.best != NO_MENTION) | self.is_listed

    def _is_name_kept(self) -> Bools:
        counts = self._name_counts
        if not self._is_about_people:
            return counts >= _FEWEST_MENTIONS_ELSEWHERE
        is_other_kept = (counts > 1) & (self.keeping * np.sqrt(counts) >= _NAME_KEPT)
        return is_other_kept | (self._is_person & (self.keeping >= _PERSON_KEPT))

    def cited(self, chosen: Ints) -> list[list[int]]:
        """For each of these terms, one mention in each section that discusses it."""
        terms = self.terms
        by_place, of_term = terms.by_place, terms.places_by_term
        places = expand(of_term.bounds[chosen], of_term.bounds[chosen + 1])
        probabilities = np.zeros(len(by_place))
        probabilities[places] = self._networks.places(self._evidence.of_places(places, self.marked))
        defining = self.defining.best[self.defining.best != NO_MENTION]
        is_cited = probabilities * self.probabilities[of_term.owner] >= _LIKELY_PLACE
        is_cited[of_term.argmax(probabilities)] = is_cited[by_place.owner[defining]] = True
        # Within a section: where it is defined, or else where it is first used.
        mention = by_place.argmax(np.where(self.marked > 0.1, self.marked, 0) + ~terms.mentions.in_heading)
        mention[by_place.owner[defining]] = defining
        return [mention[rows][is_cited[rows]].tolist() for rows in map(of_term.rows, chosen.tolist())]
