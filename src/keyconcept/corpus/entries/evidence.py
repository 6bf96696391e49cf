"""What the networks know of a mention, a term and a place. The weights depend on every column and on their order.

A model's scores are read only as ranks, since models differ in their scale.
"""

from functools import cached_property

import numpy as np

from keyconcept.arrays import Bools, Floats, Ints, expand
from keyconcept.corpus.entries.terms import Terms
from keyconcept.models.books.cues import Cues, cue_columns, logit
from keyconcept.models.books.prose import Style
from keyconcept.models.fast.lexicon import Lexicon

_EMPHASES = (Style.ITALIC, Style.BOLD)
# A style is judged as if it also held this many phrases of the usual kind, since a short text says little of it.
_PRIOR_PHRASES, _USUAL_TRUST, _USUAL_COVERAGE = 3, 0.15, 0.2
# With fewer phrases than this, or less coverage, an emphasis is not known to be the way in which terms are marked.
_FEWEST_OF_A_CONVENTION, _LEAST_COVERAGE = 10, 0.2
# A few phrases are enough if they are this much like terms.
_CLEAR_TRUST = 0.35


def _stacked(*columns: np.ndarray) -> Floats:
    return np.column_stack(columns).astype(np.float32, copy=False)


class Evidence:
    """`defines` is, for each mention, how likely its sentence is to define it."""

    def __init__(self, terms: Terms, defines: Floats, lexicon: Lexicon | None) -> None:
        self.terms, self.mentions, self.defines, self._lexicon = terms, terms.mentions, defines, lexicon

    @cached_property
    def _standing(self) -> Floats:
        """For each mention, from 0 up: how high its phrase scores in its section, among all phrases in all sections."""
        by_place = self.terms.by_place
        scores = by_place.max(self.mentions.score)
        above = len(scores) - np.searchsorted(np.sort(scores), scores, "right")
        return np.minimum(np.log(len(scores) / (above + 1)), 7)[by_place.owner].astype(np.float32)

    @cached_property
    def _prominence(self) -> Floats:
        return (1 / np.sqrt(1 + self.mentions.rank)).astype(np.float32)

    @cached_property
    def _is_emphasis(self) -> np.ndarray:
        return np.isin(self.mentions.style, _EMPHASES)

    @cached_property
    def _styles(self) -> tuple[Floats, Floats]:
        """How this book uses each style. For each mention, by the style that it is in:

        its trust, which is how much the phrases in that style look like terms where they are brought in; and its
        coverage, the share of such mentions that are in that style (or, for plain ones, in any emphasis).
        Documents without emphasis, such as the captions in a course, are judged apart from the others.
        """
        mentions, style = self.mentions, self.mentions.style
        has_emphasis = np.bincount(mentions.document, self._is_emphasis) > 0
        cell = has_emphasis[mentions.document] * len(Style) + style
        if mentions.cues:
            marked, defines, _ = mentions.cues.context.T
            likeness = np.sqrt(marked * defines)
        else:
            likeness = mentions.is_accepted * np.minimum(self._standing, 4) / 8
        likeness = likeness * ~mentions.in_heading

        def total(values: np.ndarray | None) -> np.ndarray:
            return np.bincount(cell, values, 2 * len(Style)).reshape(2, -1)

        trust = (total(np.sqrt(likeness)) + _PRIOR_PHRASES * _USUAL_TRUST) / (total(None) + _PRIOR_PHRASES)
        clear = total(likeness**3)
        prior = np.array([[0], [_USUAL_COVERAGE]])
        coverage = (clear + prior) / (clear.sum(axis=1, keepdims=True) + 1)
        coverage[:, Style.NONE] = coverage[:, _EMPHASES].max(axis=1)
        coverage[:, Style.QUOTED] = coverage[:, Style.NONE]
        trust[:, Style.NONE] = 0
        return trust.ravel()[cell].astype(np.float32), coverage.ravel()[cell].astype(np.float32)

    @cached_property
    def has_convention(self) -> Bools:
        """For each mention, whether its document seems to emphasise its terms (in the mention's style, if any)."""
        style = self.mentions.style
        counts = np.bincount(style[self._is_emphasis], minlength=len(Style))
        is_common = np.where(self._is_emphasis, counts[style], counts.max()) >= _FEWEST_OF_A_CONVENTION
        trust, coverage = self._styles
        return (is_common | (self._is_emphasis & (trust >= _CLEAR_TRUST))) & (coverage >= _LEAST_COVERAGE)

    @cached_property
    def _style_columns(self) -> Floats:
        (trust, coverage), is_emphasis = self._styles, self._is_emphasis
        is_quoted = self.mentions.style == Style.QUOTED
        return _stacked(
            is_emphasis,
            is_emphasis * np.minimum(trust, 0.45),
            is_emphasis * np.minimum(coverage, 0.5),
            is_quoted,
            is_quoted * np.minimum(trust, 0.45),
        )

    @cached_property
    def _plain_coverage(self) -> Floats:
        """Where a book emphasises its terms, a plain phrase is seldom one."""
        return ~self._is_emphasis * np.minimum(self._styles[1], 0.5)

    def _best_overlapping(self, values: Floats) -> Floats:
        """For each mention, the highest value of any that shares a token with it, its own included."""
        position, length = self.mentions.position, self.mentions.length.astype(np.int64)
        tokens, best = expand(position, position + length), np.zeros(int((position + length).max()), np.float32)
        np.maximum.at(best, tokens, np.repeat(values, length))
        return np.maximum.reduceat(best[tokens], np.cumsum(length) - length)

    @cached_property
    def _about_terms(self) -> Floats:
        terms, mentions = self.terms, self.mentions
        by_term, by_place, places = terms.by_term, terms.by_place, terms.places_by_term
        count, occurrences = by_term.sizes, np.diff(terms.occurrence_bounds)
        free_case = by_term.sum(~mentions.case_is_forced & ~mentions.is_short_form)
        is_outdone = self._best_overlapping(self._standing) > self._standing
        length = by_term.max(mentions.length)
        columns = [
            np.log(count),
            count == 1,
            np.log(occurrences),
            by_term.sum(mentions.is_accepted) / occurrences,
            np.log1p(by_term.sum(mentions.is_accepted)),
            np.log(places.sizes),
            places.sizes / (len(terms.section_sizes) + 20),
            np.log(places.max(by_place.sizes)),
            by_term.max(self._standing),
            by_term.sum(self._standing) / count,
            by_term.max(self._prominence),
            np.log1p(places.sum(self._prominence[by_place.first] ** 2)),
            by_term.sum(is_outdone) / count,
            np.minimum(length, 4)[:, None] == np.arange(1, 5),
            np.log(np.minimum(by_term.max(mentions.end - mentions.begin), 50)),
            by_term.sum(mentions.is_capitalised & ~mentions.case_is_forced & ~mentions.is_short_form)
            / (free_case + 0.2),
            free_case == 0,
            by_term.sum(mentions.is_short_form) == count,
            (length > 1) & by_term.max(mentions.is_short_form),
            np.log1p(by_term.sum(mentions.in_heading)),
            by_term.max(mentions.fills_heading),
            by_term.sum(mentions.in_heading) == count,
            by_term.max(self._style_columns),
            by_term.sum(self._is_emphasis) / (count + 1),
            np.log1p(np.maximum(by_term.sum(self._is_emphasis) - 1, 0)),
            by_term.max(self._plain_coverage) * ~by_term.max(self._is_emphasis),
        ]
        if (cues := mentions.cues) and self._lexicon:
            columns += [by_term.sum(cues.phrase) / count[:, None], by_term.max(cues.phrase[:, :6])]
            columns.append(self._lexicon.titles.contains(terms.hashes))
            for table in (self._lexicon.keywords, self._lexicon.links):
                seen, chosen = table.lookup(terms.hashes).T
                columns += [np.log1p(seen), chosen / (seen + 2)]
            columns.append(np.log1p(self._lexicon.words.lookup(terms.hashes)[:, 0]))
        return _stacked(*columns)

    def of_mentions(self, rows: Ints, cues: Cues) -> Floats:
        """For the network that tells where an author would mark a term as defined."""
        terms, mentions = self.terms, self.mentions
        by_term, by_place, places = terms.by_term, terms.by_place, terms.places_by_term
        term, place = by_term.owner[rows], by_place.owner[rows]
        in_prose, marked = ~mentions.in_heading, cues.context[:, 0] * ~mentions.in_heading
        earlier, earlier_here = by_term.before(in_prose)[rows], by_place.before(in_prose)[rows]
        gap = np.where(earlier > 0, mentions.position[rows] - mentions.position[rows - 1], 5000)
        return _stacked(
            cue_columns(cues.select(rows)),
            logit(np.clip(self.defines[rows], 0.01, 0.99)),
            self._style_columns[rows],
            self._plain_coverage[rows],
            mentions.is_emphasised[rows] & ~self._is_emphasis[rows],
            earlier == 0,
            np.log1p(earlier),
            earlier / by_term.sizes[term],
            earlier_here == 0,
            np.log(by_place.sizes[place] - earlier_here),
            by_place.sizes[place] == places.max(by_place.sizes)[term],
            np.log1p(np.clip(gap, 0, 5000)),
            by_term.before(self._is_emphasis)[rows] > 0,
            by_term.before(self.defines > 0.5)[rows] > 0,
            by_place.max(mentions.in_heading)[place],
            self._standing[rows],
            self._prominence[rows],
            logit(by_term.max(marked)[term]) - logit(marked[rows]),
            logit(self._best_overlapping(marked)[rows]) - logit(marked[rows]),
            self._about_terms[term],
        )

    def of_terms(self, marked: Floats) -> Floats:
        """For the network that tells which terms an author would index. `marked` is for each mention."""
        by_term = self.terms.by_term
        best = by_term.max(marked)
        columns = [self._about_terms, best, np.sqrt(best), by_term.max(self.defines)]
        if cues := self.mentions.cues:
            columns.append(logit(by_term.max(cues.context)))
        return _stacked(*columns)

    def of_places(self, places: Ints, marked: Floats) -> Floats:
        """For the network that tells which sections an entry would cite."""
        terms, mentions = self.terms, self.mentions
        by_place, of_term = terms.by_place, terms.places_by_term
        first, term = by_place.first, of_term.owner
        count, standing, best = by_place.sizes, self._standing[first], by_place.max(marked)
        in_heading, emphasised = by_place.max(mentions.in_heading), by_place.max(self._style_columns)
        earlier = of_term.before(np.ones(len(count), bool))
        columns = [
            np.log(count),
            count / of_term.sum(count)[term],
            count / of_term.max(count)[term],
            np.log(of_term.sizes)[term],
            earlier == 0,
            np.log1p(earlier),
            earlier / of_term.sizes[term],
            standing,
            standing - of_term.max(standing)[term],
            self._prominence[first],
            by_place.sum(mentions.is_accepted) / count,
            in_heading,
            by_place.max(mentions.fills_heading),
            of_term.max(in_heading)[term],
            emphasised,
            of_term.max(emphasised[:, 1])[term],
            of_term.before(emphasised[:, 0] > 0) > 0,
            best,
            np.sqrt(best),
            of_term.max(best)[term] - best,
            by_place.max(self.defines),
            np.log(terms.section_sizes[mentions.section[first]] + 20),
            terms.by_term.max(mentions.length)[term] == 1,
        ]
        return _stacked(*(column[places] for column in columns))
