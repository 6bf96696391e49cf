"""Which mention defines each term."""

from functools import cached_property

import numpy as np

from keyconcept.arrays import Bools, Floats, Ints
from keyconcept.corpus.entries.evidence import Evidence
from keyconcept.corpus.entries.reading import SHORT_TEXT_TOKENS
from keyconcept.models.books.cues import Cues
from keyconcept.models.books.definer import THRESHOLD
from keyconcept.models.books.judge import DEFINES, IS_TERM
from keyconcept.models.books.prose import Style

NO_MENTION = -1
# The author brings a term in at a mention that reaches both figures of a pair: that an author would mark it, and that
# its wording defines. In a style that the author keeps for terms, the first counts for most.
_IN_A_TERM_STYLE = ((0.35, 0.0), (0.2, 0.5))
# A style is kept for terms if its phrases are this likely to be marked, on average.
_PURE_STYLE = 0.55
# Written prose without any emphasis may have lost it, so the author's marks are guessed.
_IN_BARE_TEXT = ((0.3, 0.04), (0.16, 0.15), (0.04, 0.7))
# In a manual, a contract or speech, a term that is brought in is often not defined, so the wording must be clear.
_ELSEWHERE = ((0.6, 0.6), (0.15, 0.72), (0.06, 0.8))
# With this many definitions in a contract's words, a document has said what its terms are.
_FEWEST_STATED = 5
_SEQUEL_TOKENS, _DESCRIPTION_TOKENS = 20, 250
_STRAY_EMPHASIS = 0.001
# A lecture's sentence is the definition only if no written one will do.
_SPOKEN_SHARE = 0.01
# How sure the judge must be of a sentence. Least where the author brings the term in, and most where nothing marks it.
_NEEDED_IN_A_TERM_STYLE, _NEEDED_WHERE_BROUGHT_IN, _NEEDED_OF_A_KNOWN_TERM, _NEEDED_OF_AN_ENTRY = 0.1, 0.4, 0.6, 0.85
_NEEDED_WITHOUT_CUES, _NEVER = 0.75, 2
_LIKELY_ENTRY = 0.23
_CLEAR_WORDING = 0.7
_MARKED_WEIGHT = 0.6
_LATE_PENALTY = 0.03  # for each earlier mention, up to three
# A sentence that falls short by less than this leaves its term in doubt.
_DOUBT = 0.2
_MOST_CANDIDATES, _WEAKEST_CANDIDATE = 3, 0.05


class DefiningMentions:
    """`marked` is for each mention. `as_entry` is, for each term, how likely an author is to index it.

    A term that `is_unwanted` in an index is defined only if the author has marked it as one.
    """

    def __init__(
        self,
        evidence: Evidence,
        marked: Floats,
        verdicts: Floats,
        is_listed: Bools,
        as_entry: Floats,
        is_unwanted: Bools,
    ) -> None:
        self._evidence, self.terms, self.defines, self.marked = evidence, evidence.terms, evidence.defines, marked
        self._is_listed, self._as_entry, self._is_unwanted = is_listed, as_entry, is_unwanted
        self._is_short = self.terms.section_sizes.sum() < SHORT_TEXT_TOKENS
        mentions = self.terms.mentions
        # The judge sees no emphasis. In a short text, a clear wording says as much.
        is_clear = self._is_short & (self.defines >= THRESHOLD)
        self._judged = np.maximum(verdicts[:, DEFINES], is_clear * _CLEAR_WORDING)
        if mentions.cues:
            self._judged = np.minimum(self._judged, mentions.cues.ceiling)

    @cached_property
    def best(self) -> Ints:
        """For each term, the mention that defines it, or `NO_MENTION`."""
        mentions, by_term, claims = self.terms.mentions, self.terms.by_term, self._claims
        best = by_term.argmax(claims)
        defining, taken = np.full(len(by_term), NO_MENTION), set[int]()
        # A sentence that defines "linear probing" does not define "probing".
        standing = claims + self.marked + mentions.length / 10 + (mentions.style != Style.NONE)
        for row in sorted(best[claims[best] > 0].tolist(), key=lambda row: (-standing[row], mentions.position[row])):
            tokens = range(mentions.position[row], mentions.position[row] + mentions.length[row])
            if taken.isdisjoint(tokens):
                taken.update(tokens)
                defining[by_term.owner[row]] = row
        return defining

    @cached_property
    def is_doubtful(self) -> Bools:
        """For each term."""
        nearest = self.terms.by_term.max(self._judged - self._needed)
        return (nearest <= 0) & ((nearest > -_DOUBT) | self.terms.by_term.max(self._is_brought_in))

    def of_known_term(self, term: int) -> int:
        """Its clearest mention, or `NO_MENTION` if that would not do even for a phrase that is surely a term."""
        rows = self.terms.by_term.rows(term)
        clearest = rows.start + int(self._judged[rows].argmax())
        return clearest if self._judged[clearest] > _NEEDED_OF_A_KNOWN_TERM else NO_MENTION

    def candidates(self, term: int) -> list[int]:
        """The mentions whose sentences could define it, best first."""
        rows = np.arange(len(self._judged))[self.terms.by_term.rows(term)]
        likely = rows[(self._judged[rows] >= _WEAKEST_CANDIDATE) | self._is_brought_in[rows]]
        best_first = likely[np.lexsort((-self._judged[likely], likely != self.best[term]))]
        return best_first[:_MOST_CANDIDATES].tolist()

    @cached_property
    def _claims(self) -> Floats:
        """Above 0 for a mention that will do. In a declared term's description, a later sentence may be best."""
        mentions, by_term = self.terms.mentions, self.terms.by_term
        lateness = _LATE_PENALTY * np.minimum(by_term.before(~mentions.in_heading), 3)
        claims = np.where(self._judged > self._needed, 1 + self._judged - lateness, 0)
        claims += _MARKED_WEIGHT * self.marked * (claims > 0)
        is_declared = mentions.style == Style.LISTED
        is_in_description = np.append(False, is_declared[:-1] & (np.diff(mentions.position) < _DESCRIPTION_TOKENS))
        claims += 3 * is_declared + 3 * (is_in_description & (self._judged >= _NEEDED_OF_A_KNOWN_TERM))
        return claims * np.where(self.terms.is_spoken, _SPOKEN_SHARE, 1)

    @cached_property
    def _needed(self) -> Floats:
        """For each mention, how sure the judge must be. The first case that fits counts."""
        mentions, by_term = self.terms.mentions, self.terms.by_term
        owner, is_declared = by_term.owner, mentions.style == Style.LISTED
        is_known = by_term.max(self._is_brought_in) | self._is_listed | self._is_short
        is_marked = self._is_brought_in & self._in_term_style & (mentions.style != Style.NONE)
        is_unwanted = (self._is_unwanted & ~self._is_listed)[owner]
        cases = [
            (is_marked, _NEEDED_IN_A_TERM_STYLE),
            (is_unwanted, _NEVER),
            (self._is_brought_in, _NEEDED_WHERE_BROUGHT_IN),
            (is_known[owner], _NEEDED_OF_A_KNOWN_TERM),
            ((self._as_entry >= _LIKELY_ENTRY)[owner], _NEEDED_OF_AN_ENTRY),
        ]
        needed = np.select([fits for fits, _ in cases], [threshold for _, threshold in cases], _NEVER)
        # Without cues, emphasis is all that shows where a term is brought in, and examples have it too.
        return np.where(
            is_declared, -1, needed if mentions.cues or self._is_short else np.maximum(needed, _NEEDED_WITHOUT_CUES)
        )

    @cached_property
    def _is_brought_in(self) -> Bools:
        """Whether an author would mark the term as defined at this mention."""
        mentions, defines = self.terms.mentions, self.defines
        if not (cues := mentions.cues):
            is_first = self.terms.by_term.before(mentions.style != Style.NONE) == 0
            return (
                np.isin(mentions.style, (Style.ITALIC, Style.BOLD)) & is_first & (mentions.verdicts[:, IS_TERM] > 0.5)
            )
        is_sure = np.select(
            [self._in_term_style, self._in_bare_text(cues)],
            [self._reaches(_IN_A_TERM_STYLE, defines), self._reaches(_IN_BARE_TEXT, self._explains)],
            self._reaches(_ELSEWHERE, defines),
        )
        return is_sure | cues.is_stated

    def _reaches(self, pairs: tuple[tuple[float, float], ...], wording: Floats) -> Bools:
        return np.logical_or.reduce([(self.marked >= marked) & (wording >= worded) for marked, worded in pairs])

    @cached_property
    def _explains(self) -> Floats:
        """Authors often name a term in one sentence and define it in the next, and both are then quoted."""
        mentions, owner = self.terms.mentions, self.terms.by_term.owner
        is_followed = (np.diff(owner) == 0) & (np.diff(mentions.document) == 0)
        is_followed &= (np.diff(mentions.position) <= _SEQUEL_TOKENS) & (np.diff(mentions.block) == 0)
        return np.maximum(self.defines, np.append(self.defines[1:] * is_followed, 0))

    @cached_property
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
