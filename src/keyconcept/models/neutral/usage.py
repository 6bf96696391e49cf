"""How each word is used: what stands beside it, in its document and in the language at large.

That stands in for a part-of-speech tagger. A noun follows determiners, a verb precedes them, and words that end
alike behave alike.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import regex

from keyconcept.arrays import Floats, Hashes, Ints
from keyconcept.models.shapes import CAPITAL, DIGIT, UPPER, shapes
from keyconcept.text import roles
from keyconcept.text.batch import TokenBatch
from keyconcept.text.clues.positions import begins_sentence
from keyconcept.text.language import text_hash
from keyconcept.text.phrase_tables import PhraseCounts
from keyconcept.text.tokens import UNSPACED

_UNSPACED = regex.compile(f"[{UNSPACED}]")
_cached_hash = lru_cache(100_000)(text_hash)
_ENDING_LETTERS = 3
# A Chinese character says about as much as this many letters.
_CHARACTER_LETTERS = 3.5
# The weight of what a rate is thought to be, beside the occurrences that measure it.
_PRIOR_WEIGHT = 2
# Columns of `Usage.tokens`.
IS_CONTENT, FREQUENCY, RARITY, LETTERS = range(4)


@dataclass(frozen=True)
class WordCounts:
    """For each word and each ending: its occurrences, and those of them in each of `situations`."""

    words: PhraseCounts
    endings: PhraseCounts


@dataclass(frozen=True)
class Usage:
    tokens: Floats  # token × feature
    word: Ints  # for each token, a number that its document's other tokens with the same key share
    first: Ints  # for each such number, the first token


def situations(batch: TokenBatch) -> Floats:
    """For each token: 1, and then whether it is in each situation that tells word classes apart."""
    determiner, link, content, word = _classes(batch)
    free_case = ~begins_sentence(batch) & ~batch.in_title
    before = [np.roll(kind, 1) for kind in (determiner, link, content, word & ~content & ~determiner & ~link)]
    after = [np.roll(kind, -1) for kind in (determiner & ~link, link, content, ~word)]
    is_capital = shapes(batch.forms)[batch.form_id, CAPITAL] > 0
    return np.stack([np.ones(len(batch)), *before, *after, is_capital & free_case], axis=1, dtype=np.float32)


def spelling_hashes(batch: TokenBatch) -> Hashes:
    """For each form. Unlike its key, this does not depend on which extras are installed."""
    return np.fromiter(map(_cached_hash, batch.lower_forms), np.uint64, len(batch.forms))


def ending_hashes(batch: TokenBatch) -> Hashes:
    """For each form."""
    endings = (form[-1:] if _UNSPACED.match(form) else form[-_ENDING_LETTERS:] for form in batch.lower_forms)
    return np.fromiter(map(_cached_hash, endings), np.uint64, len(batch.forms))


def read_usage(batch: TokenBatch, known: WordCounts | None) -> Usage:
    determiner, link, content, is_word = _classes(batch)
    seen = situations(batch) * content[:, None]
    word, first, own = _totals(batch, batch.form_hashes, seen)
    endings = ending_hashes(batch)
    ending, _, own_ending = _totals(batch, endings, seen)
    counts, ending_counts, at_large = own[word], own_ending[ending], np.zeros(len(batch), np.float32)
    if known:
        listed = known.words.lookup(spelling_hashes(batch))[batch.form_id]
        counts, at_large = counts + listed, listed[:, 0]
        ending_counts = ending_counts + known.endings.lookup(endings)[batch.form_id]
    # Each rate is measured against that of all the document's words, which takes out the habits of the language.
    each_document = np.add.reduceat(seen, np.concatenate([[0], batch.title_start[1:]]))
    usual = ((each_document[:, 1:] + 1) / (each_document[:, :1] + 5))[batch.document]
    rates = _smoothed(counts, _smoothed(ending_counts, usual))
    letters = [len(form) * (_CHARACTER_LETTERS if _UNSPACED.match(form) else 1) for form in batch.forms]
    flags = shapes(batch.forms)[:, [CAPITAL, UPPER, DIGIT]][batch.form_id]
    flags[:, 0] *= np.where(begins_sentence(batch) | batch.in_title, rates[:, -1], 1) * (1 - usual[:, -1])
    of_content = [
        np.log1p(own[word, 0]),
        (np.log(1000 / (at_large + 2)) if known else np.zeros(len(batch))),
        np.log(np.clip(letters, 1, 20))[batch.form_id],
        np.log((rates + 0.03) / (usual + 0.03)),
        flags,
    ]
    measures = np.column_stack(of_content) * content[:, None]
    tokens = np.column_stack([content, measures, determiner, link, ~is_word, np.full(len(batch), known is not None)])
    return Usage(tokens.astype(np.float32), word, first)


def _classes(batch: TokenBatch) -> tuple[np.ndarray, ...]:
    listed = batch.language.function_words
    determiner, link = (batch.is_any_of(_with_curly_quotes(kind)) for kind in (listed.determiners, listed.links))
    return determiner, link, batch.has_role(roles.STARTS), batch.has_role(roles.WORD)


def _with_curly_quotes(listed: frozenset[str]) -> frozenset[str]:
    return listed | {word.replace("'", "’") for word in listed}


def _totals(batch: TokenBatch, form_hashes: Hashes, values: Floats) -> tuple[Ints, Ints, Floats]:
    local = batch.localize(form_hashes[batch.form_id], batch.document)
    _, first, group = np.unique(local, return_index=True, return_inverse=True)
    return group, first, np.stack([np.bincount(group, column) for column in values.T], axis=1, dtype=np.float32)


def _smoothed(counts: Floats, prior: Floats) -> Floats:
    return (counts[:, 1:] + _PRIOR_WEIGHT * prior) / (counts[:, :1] + _PRIOR_WEIGHT)
