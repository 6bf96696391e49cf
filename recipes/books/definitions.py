"""Fit the learned definer: first the context network, and then the wording network on what that makes of new text."""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from keyconcept.arrays import Arrays, Floats, Ints
from keyconcept.models.books import context
from keyconcept.models.books.context import FAR, OUTPUTS, OUTSIDE, ContextNetwork, Surroundings
from keyconcept.models.books.cues import pattern_strengths, read_cues, wording_columns, words_beside
from keyconcept.models.books.definer import LearnedDefiner
from keyconcept.models.books.prose import Prose
from keyconcept.models.fast.model import FastModel
from keyconcept.models.fast.tagger import TaggerOutput
from keyconcept.records import Document, Range
from keyconcept.text.batch import TokenBatch, batches
from keyconcept.text.clues import patterns
from recipes.books.labelled import Judged, LabelledBook, without_emphasis
from recipes.books.networks import UNKNOWN, Contexts, Rows, fit_context, fit_perceptron

_COMMON_WORDS = 700
# The share of a book's unmarked mentions that is kept. Each stands for those that are not.
_KEPT_SHARE = 0.2
# The share of those that no pattern fits which are taught as defining nothing. A few of them do.
_PLAIN_SHARE = 0.6
# A verdict counts for this many of a book's mentions.
_VERDICT_WEIGHT = 25
_MARKED, _DEFINES, _PATTERNED = range(len(OUTPUTS))


@dataclass(frozen=True)
class Effort:
    """`folds` models are each fitted without some of the data, so that the next one learns from honest outputs."""

    folds: int = 3
    steps: int = 2000
    seed: int = 0


@dataclass(frozen=True)
class Definers:
    final: LearnedDefiner
    without_fold: list[LearnedDefiner]

    def unseen_by(self, book_number: int) -> LearnedDefiner:
        return self.without_fold[book_number % len(self.without_fold)]


@dataclass(frozen=True)
class _Verdicts:
    """Judged mentions of one batch."""

    prose: Prose
    tagged: TaggerOutput
    start: Ints
    stop: Ints
    defines: Floats


def fit_definers(
    model: FastModel,
    books: Sequence[LabelledBook],
    judged: Sequence[Judged],
    others: Sequence[Document],
    effort: Effort,
) -> Definers:
    """`others` are texts of any kind, in which the network sees what the patterns find."""
    words = _vocabulary(model, books, judged)
    numbers, random = context.numbered(words), np.random.default_rng(effort.seed)
    from_books = [_of_batch(model, [book.document], numbers, random, book) for book in books]
    from_others = [_of_batch(model, part, numbers, random) for part in batches(others)]
    verdicts = [list(_verdicts(model, _fold(judged, fold, effort.folds))) for fold in range(effort.folds)]
    from_verdicts = [[_of_verdicts(part, numbers) for part in parts] for parts in verdicts]

    def context_without(fold: int | None) -> Arrays:
        kept = [part for number, part in enumerate(from_books) if number % effort.folds != fold]
        kept += [part for number, parts in enumerate(from_verdicts) if number != fold for part in parts]
        return fit_context(Contexts.join(kept + from_others), words, steps=effort.steps, seed=effort.seed)

    contexts = [context_without(fold) for fold in range(effort.folds)]
    # Whether a sentence defines does not hang on its type, and many texts have lost theirs.
    plain = [replace(each, document=without_emphasis(each.document)) for each in judged]
    in_both_ways = [
        [*parts, *_verdicts(model, _fold(plain, fold, effort.folds))] for fold, parts in enumerate(verdicts)
    ]
    wording = _fit_wording(contexts, in_both_ways, effort)
    return Definers(
        LearnedDefiner(context_without(None), wording), [LearnedDefiner(each, wording) for each in contexts]
    )


def _fit_wording(contexts: Sequence[Arrays], verdicts: Sequence[list[_Verdicts]], effort: Effort) -> Arrays:
    networks = map(ContextNetwork, contexts)
    rows = [_wording_rows(part, network) for network, parts in zip(networks, verdicts, strict=True) for part in parts]
    return fit_perceptron(Rows.join(rows), units=32, steps=effort.steps // 4, seed=effort.seed, decay=1.5, noise=0.25)


def _fold(judged: Sequence[Judged], fold: int, folds: int) -> list[Judged]:
    return [each for each in judged if zlib.crc32(each.document.id.encode()) % folds == fold]


def _vocabulary(model: FastModel, books: Sequence[LabelledBook], judged: Sequence[Judged]) -> list[str]:
    """The words that most books use, and the clue words. A field's own words would not carry over to another."""
    spread: Counter[str] = Counter()
    for documents in [*([book.document] for book in books), [each.document for each in judged]]:
        batch = TokenBatch(documents, model.language)
        counts: Counter[str] = Counter()
        for form, count in zip(batch.lower_forms, np.bincount(batch.form_id).tolist(), strict=False):
            counts[form] += count
        spread.update({form: min(count, 12) for form, count in counts.items() if form.strip()})
    common = islice(sorted(spread, key=lambda form: (-spread[form], form)), _COMMON_WORDS)
    return sorted({*common, *patterns.CLUES_BESIDE_A_TERM, *"shall includes meaning stands states happens".split()})


def _spans(batch: TokenBatch, document: int, ranges: Sequence[Range]) -> tuple[Ints, Ints]:
    return batch.align(document, np.array(ranges, np.int64).reshape(-1, 2))[:2]


def _of_batch(
    model: FastModel,
    documents: Sequence[Document],
    numbers: dict[str, int],
    random: np.random.Generator,
    book: LabelledBook | None = None,
) -> Contexts:
    batch = TokenBatch(documents, model.language)
    detection, prose = model.detector.detect(batch), Prose(batch)
    marked_start, marked_stop = _spans(
        batch, 0, [each for ranges in book.marked.values() for each in ranges] if book else []
    )
    is_whole = marked_start < marked_stop
    marked_start, marked_stop = marked_start[is_whole], marked_stop[is_whole]
    announced = prose.announced()
    proposed = [
        (detection.start, detection.stop),
        (prose.marked.start, prose.marked.stop),
        (batch.phrases.start[announced], batch.phrases.stop[announced]),
    ]
    others = np.setdiff1d(
        np.concatenate([batch.span_identity(*spans) for spans in proposed]),
        batch.span_identity(marked_start, marked_stop),
    )
    others = others[
        (random.random(len(others)) < _KEPT_SHARE) & ~(prose.in_heading | batch.in_title)[others % len(batch)]
    ]
    start = np.append(marked_start, others % len(batch))
    stop = np.append(marked_stop, others % len(batch) + others // len(batch))
    around = context.surroundings(prose, start, stop)
    targets = np.full((len(start), len(OUTPUTS)), UNKNOWN, np.float32)
    is_marked = np.arange(len(start)) < len(marked_start)
    if len(marked_start):
        targets[:, _MARKED] = is_marked
    targets[:, _PATTERNED] = pattern_strengths(words_beside(prose, around)) > 0
    # A mention that neither its author nor a pattern takes for a definition is hardly ever one.
    is_plain = (targets[:, _MARKED] == 0) & (targets[:, _PATTERNED] == 0)
    targets[is_plain & (random.random(len(start)) < _PLAIN_SHARE), _DEFINES] = 0
    weight = np.where(is_marked, 1, 1 / _KEPT_SHARE) * (1 if len(marked_start) else 0.3)
    return _contexts(prose, detection.tagged, start, stop, around, numbers, targets, weight)


def _verdicts(model: FastModel, judged: Sequence[Judged]) -> Iterator[_Verdicts]:
    remaining = iter(judged)
    for documents in batches(each.document for each in judged):
        batch, own = TokenBatch(documents, model.language), list(islice(remaining, len(documents)))
        spans = [_spans(batch, number, list(each.verdicts)) for number, each in enumerate(own)]
        start, stop = map(np.concatenate, zip(*spans, strict=True))
        defines = np.array([verdict for each in own for verdict in each.verdicts.values()], np.float32)
        found = start < stop
        yield _Verdicts(Prose(batch), model.detector.tagger.read(batch), start[found], stop[found], defines[found])


def _of_verdicts(verdicts: _Verdicts, numbers: dict[str, int]) -> Contexts:
    prose, start, stop = verdicts.prose, verdicts.start, verdicts.stop
    targets = np.full((len(start), len(OUTPUTS)), UNKNOWN, np.float32)
    targets[:, _DEFINES] = verdicts.defines
    around, weight = context.surroundings(prose, start, stop), np.full(len(start), _VERDICT_WEIGHT)
    weight = weight / np.where(verdicts.defines == 1, 2, 1)
    return _contexts(prose, verdicts.tagged, start, stop, around, numbers, targets, weight)


def _contexts(
    prose: Prose,
    tagged: TaggerOutput,
    start: Ints,
    stop: Ints,
    around: Surroundings,
    numbers: dict[str, int],
    targets: Floats,
    weight: Floats,
) -> Contexts:
    words = context.word_numbers(prose, tagged, numbers).astype(np.int16)
    tokens, is_inside = around.near_tokens()
    sides = []
    for first, last in around.sides():
        positions = first[:, None] + np.arange(FAR)
        sides.append(np.where(positions < last[:, None], words.take(positions, mode="clip"), OUTSIDE))
    columns = np.hstack([context.length_columns(around), context.phrase_columns(tagged, start, stop)], dtype=np.float32)
    return Contexts(words[tokens] * is_inside, np.stack(sides, axis=1), columns, targets, weight)


def _wording_rows(verdicts: _Verdicts, network: ContextNetwork) -> Rows:
    """Only the mentions that will reach the wording network."""
    style = verdicts.prose.styles(verdicts.start, verdicts.stop)
    cues = read_cues(verdicts.prose, verdicts.tagged, network, verdicts.start, verdicts.stop, style)
    rows = np.flatnonzero(cues.is_weighed(style))
    return Rows(wording_columns(cues.select(rows), style[rows]), verdicts.defines[rows], np.ones(len(rows)))
