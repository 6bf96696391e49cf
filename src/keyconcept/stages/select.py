"""The select stage: which of a document's ranked candidates are given. `--top-n`, `auto` and `--all` are one each."""

import heapq
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from keyconcept.arrays import Floats, Ints
from keyconcept.stages.group import Candidates, Occurrence

# The share of its score that a mention loses if it lies in or across a better tag's, or around one.
_CLEAR_TAG, _SHARE_OF_A_GUESS = 0.3, 0.12
_PART_PENALTY, _EXTENSION_PENALTY = 0.6, 0.1
# Below this score, or this share of the best one, a candidate is noise and a short list is better.
WEAKEST_SCORE, _WEAKEST_SHARE = 0.01, 0.04
# Among this many tags, one that is a better one with fewer words or with more keeps this share of its score.
_EARLY_TAGS, _EARLY_REPEAT_KEEPS = 5, 0.35
# A calibrated model gives few phrases of a thin text much of a chance, but `--top-n` should still be filled.
_WEAKEST_PROBABILITY = 0.0005
# A list that grows with its text gets one more tag for each so many tokens.
_TOKENS_PER_TAG = 250
_FEWEST_AUTO_TAGS = 10
# Past its tags, `auto` takes the terms that are defined. The lower one scores, the clearer its definition must be.
_WEAKEST_DEFINED, _SCORE_PLUS_DEFINITION = 0.04, 0.8

_IS_ACRONYM = itemgetter(2)
_Cover = dict[int, list[tuple[int, int]]]  # the spans that hold each token


class Ranking(NamedTuple):
    """One document's candidates, best first."""

    candidates: Candidates  # of the whole batch
    scores: Floats  # for each of those
    ranked: Ints  # the numbers of those that may be chosen
    excluded: Ints  # and of those that the user excluded
    tokens: int  # in the document's body
    threshold: float  # from which the detector accepts a mention


class Choice(NamedTuple):
    number: int  # the candidate's
    score: float
    mentions: list[Occurrence]
    # If given, the choice only stands where the concept has a definition this clear.
    weakest_definition: float | None = None


# From a ranking to its tags, best first, with the repeats among them scored down. A model may bring its own.
TagOrder = Callable[[Ranking], Iterator[Choice]]


class Selector(ABC):
    # Whether each section of a long text is ranked on its own, so that a book keeps its minor terms.
    ranks_by_section = False

    @abstractmethod
    def select(self, ranking: Ranking, tags: Iterator[Choice]) -> Iterable[Choice]:
        """Best first. `tags` is the ranking in the model's `TagOrder`, worked out as far as it is read."""


@dataclass(frozen=True)
class TopTags(Selector):
    count: int = 10
    # Whether a long text gets more.
    grows: bool = False

    def select(self, ranking: Ranking, tags: Iterator[Choice]) -> Iterable[Choice]:
        return islice(tags, self.count + (ranking.tokens // _TOKENS_PER_TAG if self.grows else 0))


@dataclass(frozen=True)
class TagsAndDefinedTerms(Selector):
    """For a glossary or an index, which must cover a whole book and not only its main themes."""

    ranks_by_section = True

    def select(self, ranking: Ranking, tags: Iterator[Choice]) -> Iterable[Choice]:
        yield from TopTags(_FEWEST_AUTO_TAGS, grows=True).select(ranking, tags)
        for choice in tags:
            score = round(choice.score, 4)
            if ranking.candidates.is_listed[choice.number]:
                yield choice
            elif score >= _WEAKEST_DEFINED:
                yield choice._replace(weakest_definition=round(_SCORE_PLUS_DEFINITION - score, 4))
            else:
                return


@dataclass(frozen=True)
class AllAccepted(Selector):
    """Every candidate that has an accepted mention or is a clear tag. Of overlapping mentions, the surest stays.

    A single word gives way to a clear tag that it is a part of.
    """

    def select(self, ranking: Ranking, tags: Iterator[Choice]) -> Iterable[Choice]:
        candidates, threshold = ranking.candidates, ranking.threshold
        contenders, in_clear_tags = [], set[int]()
        for number in [*ranking.ranked.tolist(), *ranking.excluded.tolist()]:
            confidences = candidates.mentions.score[candidates.bounds[number] : candidates.bounds[number + 1]].tolist()
            is_clear = ranking.scores[number] >= _CLEAR_TAG
            if is_clear or max(confidences) >= threshold:
                for confidence, mention in zip(confidences, candidates.occurrences(number), strict=True):
                    start, stop, _ = mention
                    confidence = max(confidence, threshold * is_clear)
                    contenders.append((-confidence, start - stop, mention, number))  # of equals, the longer first
                    in_clear_tags.update(range(start, stop) if is_clear and stop - start > 1 else ())
        contenders = [each for each in contenders if each[1] < -1 or each[2][0] not in in_clear_tags]
        covered: set[int] = set()
        kept: dict[int, list[Occurrence]] = {}
        for negated_confidence, _, mention, number in sorted(contenders):
            tokens = range(mention[0], mention[1])
            if (-negated_confidence >= threshold or number in kept) and covered.isdisjoint(tokens):
                covered.update(tokens)
                kept.setdefault(number, []).append(mention)
        chosen = (number for number in ranking.ranked.tolist() if number in kept)
        return (Choice(number, float(ranking.scores[number]), sorted(kept[number])) for number in chosen)


def without_overlaps(ranking: Ranking) -> Iterator[Choice]:
    """The usual `TagOrder`. `Census` is no tag beside `Census Bureau` unless it also stands on its own."""
    best = float(ranking.scores[ranking.ranked[0]]) if len(ranking.ranked) else 0
    return _best_first(ranking, weakest=max(WEAKEST_SCORE, best * _WEAKEST_SHARE), early_tags=0)


def without_repeats(ranking: Ranking) -> Iterator[Choice]:
    """As `without_overlaps`, and the first few tags are also kept from repeating each other's words.

    There, a reader takes `table` for a repeat of `hash table`, wherever in the text it stands. A longer list has room
    for both.
    """
    return _best_first(ranking, weakest=_WEAKEST_PROBABILITY, early_tags=_EARLY_TAGS)


def without_repeats_or_guesses(ranking: Ranking) -> Iterator[Choice]:
    """As `without_repeats`, for a model whose weakest candidates are often no nouns. A short text gets fewer tags."""
    best = float(ranking.scores[ranking.ranked[0]]) if len(ranking.ranked) else 0
    return _best_first(ranking, weakest=max(_WEAKEST_PROBABILITY, best * _SHARE_OF_A_GUESS), early_tags=_EARLY_TAGS)


TAG_ORDERS: dict[str, TagOrder] = {
    each.__name__: each for each in (without_overlaps, without_repeats, without_repeats_or_guesses)
}


def _best_first(ranking: Ranking, weakest: float, early_tags: int) -> Iterator[Choice]:
    candidates, ranked = ranking.candidates, ranking.ranked
    taken: _Cover = {}
    # The pieces of an excluded phrase should not come up in its place.
    hidden: _Cover = {}
    for number in ranking.excluded.tolist():
        _cover(hidden, candidates.occurrences(number))
    in_order, score_of = ranking.scores[ranked], ranking.scores.data
    strong = in_order > weakest
    # Penalties only grow, so a candidate that is still the best after its penalty is the best of all.
    queue = list(zip((-in_order[strong]).tolist(), ranked[strong].tolist(), strict=True))
    early_words: list[set[str]] = []
    repeats: set[int] = set()
    lowest = math.inf
    while queue:
        _, number = heapq.heappop(queue)
        mentions = candidates.occurrences(number)
        if (kept := _share_kept(mentions, taken, hidden)) and len(early_words) < early_tags:
            words = _words(candidates, mentions)
            if any(words <= better or better <= words for better in early_words):
                kept = min(kept, _EARLY_REPEAT_KEEPS)
                repeats.add(number)
        if (score := score_of[number] * kept) <= weakest:
            continue
        if queue and score < -queue[0][0]:
            heapq.heappush(queue, (-score, number))
            continue
        lowest = min(lowest, score)
        yield Choice(number, lowest, mentions)
        _cover(taken, mentions)
        if len(early_words) < early_tags:
            early_words.append(words)
            if len(early_words) == early_tags and repeats:  # from here on, they lose nothing for it
                queue = sorted((-score_of[other] if other in repeats else place, other) for place, other in queue)


def _words(candidates: Candidates, mentions: list[Occurrence]) -> set[str]:
    """The keys of a candidate's words, as it is spelled out."""
    batch, (start, stop, _) = candidates.batch, min(mentions, key=_IS_ACRONYM)
    words = batch.words
    return set(" ".join([words[form].key for form in batch.form_id[start:stop].tolist()]).split())


def _share_kept(mentions: list[Occurrence], taken: _Cover, hidden: _Cover) -> float:
    """Nothing, if every mention is a part of another tag's."""
    lost, stands_alone, covered = 0.0, False, taken.keys()
    for start, stop, _ in mentions:
        if start in hidden or not covered.isdisjoint(range(start, stop)):
            lost += (penalty := _penalty(start, stop, taken, hidden))
            stands_alone = stands_alone or penalty < _PART_PENALTY
        else:
            stands_alone = True
    return 1 - lost / len(mentions) if stands_alone else 0


def _cover(cover: _Cover, mentions: list[Occurrence]) -> None:
    for start, stop, _ in mentions:
        for token in range(start, stop):
            cover.setdefault(token, []).append((start, stop))


def _penalty(start: int, stop: int, taken: _Cover, hidden: _Cover) -> float:
    if start in hidden and any(stop <= other_stop for _, other_stop in hidden[start]):
        return _PART_PENALTY
    penalty = 0.0
    for token in range(start, stop):
        for other_start, other_stop in taken.get(token, ()):
            if other_start < start or other_stop > stop:
                return _PART_PENALTY
            penalty = _EXTENSION_PENALTY
    return penalty
