"""Which mention defines each term."""

from functools import cached_property

import numpy as np

from keyconcept.arrays import Bools, Floats, Ints
from keyconcept.corpus.entries.evidence import Evidence
from keyconcept.corpus.entries.reading import SHORT_TEXT_TOKENS
from keyconcept.models.books.cues import Cues
from keyconcept.models.books.definer import THRESHOLD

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


class DefiningMentions:
    def __init__(self, evidence: Evidence, marked: Floats, is_listed: Bools, is_wanted: Bools) -> None:
        self._evidence, self.terms, self.defines, self.marked = evidence, evidence.terms, evidence.defines, marked
        self.is_listed, self._is_wanted = is_listed, is_wanted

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
    def best(self) -> Ints:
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
            is_wanted = self._is_wanted | is_short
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
