"""Where clue words occur in a document, exactly or softly, and each token's place relative to the nearest."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch

from keyconcept.arrays import Floats, Ints, expand
from keyconcept.models.embedding import Embedding
from keyconcept.models.gacen.anchors import Anchors
from keyconcept.models.gacen.matcher import SoftMatcher
from keyconcept.text.batch import PADDING, TokenBatch
from keyconcept.text.language import Language

NONE = -1
_TOKENS_AT_ONCE = 4096


@dataclass(frozen=True)
class Matches:
    """For each token, the nearest match in its sentence: its range, its clue's number or `NONE`, and its score."""

    start: Ints
    stop: Ints
    clue: Ints
    similarity: Floats


@dataclass(frozen=True)
class ClueFinder:
    clues: Sequence[str]
    language: Language
    embedding: Embedding
    matcher: SoftMatcher | None  # None matches exactly
    threshold: float = 0.75  # θ

    @cached_property
    def _clue_forms(self) -> list[list[str]]:
        return [[form.lower() for form in self.language.phrase_forms(clue)] for clue in self.clues]

    def find(self, batch: TokenBatch, sentences: Ints) -> Matches:
        clue, similarity = np.full(len(batch), NONE), np.zeros(len(batch), np.float32)
        if self.matcher and self.clues:
            clue, similarity = self.closest(batch)
            clue[(similarity < self.threshold) | (batch.form_id == PADDING)] = NONE
        self._mark_exact(batch, clue, similarity)
        sentence = np.full(len(batch), NONE)
        sentence[expand(*sentences.T)] = np.repeat(np.arange(len(sentences)), np.diff(sentences)[:, 0])
        bounds = np.flatnonzero(np.diff(clue, prepend=-2, append=-2) | np.diff(sentence, prepend=-2, append=-2))
        runs = np.stack([bounds[:-1], bounds[1:]], axis=1)
        runs = runs[(clue[bounds[:-1]] != NONE) & (sentence[bounds[:-1]] != NONE)]
        is_match = [self._is_match(batch.span_forms(start, stop), clue[start]) for start, stop in runs.tolist()]
        return _nearest(runs[np.array(is_match, bool)], clue, similarity, sentence)

    def _is_match(self, run: list[str], clue: int) -> bool:
        """A run shorter than its clue must say it in other words: `we` is only a piece of `we call`."""
        wanted = self._clue_forms[clue]
        return len(run) >= len(wanted) or (2 * len(run) >= len(wanted) and {*map(str.lower, run)}.isdisjoint(wanted))

    @torch.no_grad()
    def closest(self, batch: TokenBatch) -> tuple[Ints, Floats]:
        """For each token, the clue that the soft matcher scores highest, and that score."""
        assert self.matcher
        reach, parts = self.matcher.window - 1, []
        padded = np.pad(batch.form_id, reach)
        for begin in range(0, len(batch), _TOKENS_AT_ONCE):
            forms, tokens = np.unique(np.append(0, padded[begin : begin + _TOKENS_AT_ONCE + 2 * reach]), False, True)
            vectors = self._vectors([batch.lower_forms[form] for form in forms.tolist()])
            logits = self.matcher(vectors, torch.from_numpy(tokens[1:]), self._queries)
            parts.append(logits[reach : len(logits) - reach].max(dim=1))
        best, clue = (torch.cat(column) for column in zip(*parts, strict=True))
        return clue.numpy(), best.sigmoid().numpy()

    @cached_property
    def _queries(self) -> torch.Tensor:
        assert self.matcher
        rows = {form: row for row, form in enumerate(sorted({form for clue in self._clue_forms for form in clue}))}
        queries = [[rows[form] for form in clue] for clue in self._clue_forms]
        return self.matcher.encode_queries(self._vectors(list(rows)), queries)

    def _vectors(self, forms: list[str]) -> torch.Tensor:
        return torch.from_numpy(self._anchors.input_rows(forms))

    @cached_property
    def _anchors(self) -> Anchors:
        assert self.matcher
        return Anchors(self.embedding, self.matcher.anchors)

    @cached_property
    def _by_first_word(self) -> dict[str, list[int]]:
        table: dict[str, list[int]] = {}
        for number in sorted(range(len(self.clues)), key=lambda number: -len(self._clue_forms[number])):
            table.setdefault(self._clue_forms[number][0], []).append(number)
        return table

    def _mark_exact(self, batch: TokenBatch, clue: Ints, similarity: Floats) -> None:
        """The leftmost, longest occurrences, in any letter case."""
        forms, done = [batch.lower_forms[form] for form in batch.form_id.tolist()], 0
        for start in np.flatnonzero(batch.is_any_of(frozenset(self._by_first_word))).tolist():
            for number in self._by_first_word[forms[start]]:
                stop = start + len(self._clue_forms[number])
                if start >= done and forms[start:stop] == self._clue_forms[number]:
                    clue[start:stop], similarity[start:stop], done = number, 1, stop


def _nearest(runs: Ints, clue: Ints, similarity: Floats, sentence: Ints) -> Matches:
    """A tie goes to the earlier match."""
    # An empty run in the padding that opens the batch stands for "no match", before the first and after the last.
    start, stop = np.pad(runs, ((1, 1), (0, 0))).T
    totals, token = np.append(0, np.cumsum(similarity, dtype=np.float64)), np.arange(len(clue))
    mean = (totals[stop] - totals[start]) / np.maximum(stop - start, 1)
    before = np.searchsorted(runs[:, 0], token, "right")
    has_before, has_after = (sentence[start[run]] == sentence for run in (before, before + 1))
    takes_before = has_before & (~has_after | (token - stop[before] + 1 <= start[before + 1] - token))
    run = np.where(takes_before, before, np.where(has_after, before + 1, 0))
    start, stop, clue = (part[run].astype(np.int32) for part in (start, stop, clue[start]))
    return Matches(start, stop, clue, mean[run].astype(np.float16))
