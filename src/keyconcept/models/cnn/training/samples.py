"""Draw labelled n-grams from a corpus of any size (sections 3 and 4.1).

Every n-gram gets a pseudo-random priority, and the lowest are kept. A priority made from the n-gram's key gives
each distinct n-gram one chance, in one pass and in bounded memory.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from keyconcept.arrays import Bools, Hashes, Ints, locate
from keyconcept.errors import InputError
from keyconcept.models.cnn.architecture import NGRAM_WORDS
from keyconcept.models.cnn.classifier import padded_ngrams
from keyconcept.records import Document
from keyconcept.text import roles
from keyconcept.text.batch import TokenBatch, batches
from keyconcept.text.language import Language
from keyconcept.text.spellings import spelling_hash

Sampling = Literal["balanced", "matched", "running"]
SAMPLE = np.dtype([("words", np.int32, NGRAM_WORDS), ("is_title", bool), ("key", np.uint64), ("priority", np.uint64)])
Samples = NDArray[np.void]

# Table 3: the paper's non-concepts of each length, in thousands.
_PAPER_LENGTHS = np.array([7.3, 63.8, 81.3, 45.4, 18.2, 7.3, 3.5])
_TEST_PARTS = 5
# Most n-grams start or end with a stop word, and teach little. Matched sampling thins them out.
_EASY_ONE_IN = 10


@dataclass(frozen=True)
class Drawn:
    samples: Samples
    # Every form in the corpus with its count. A sample's words are places in it; the first is the padding.
    vocabulary: dict[str, int]


def keys_and_spellings(titles: Iterable[str], language: Language) -> tuple[Hashes, Hashes]:
    """The two hashes of each title. Titles are held as 16 bytes each, never as strings."""
    pairs = ((language.phrase_hash(title), spelling_hash(title)) for title in titles)
    keys, spellings = np.fromiter(pairs, np.dtype((np.uint64, 2))).T
    return keys, spellings


def title_hashes(titles: Iterable[str], language: Language) -> Hashes:
    """Sorted."""
    return np.unique(np.fromiter(map(language.phrase_hash, titles), np.uint64))


def scramble(values: Hashes, seed: int) -> Hashes:
    """A bijection that looks random (the SplitMix64 finalizer)."""
    values = values + np.uint64((seed + 1) * 0x9E3779B97F4A7C15 % 2**64)
    values = (values ^ values >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ values >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return values ^ values >> np.uint64(31)


def is_test(samples: Samples) -> Bools:
    """A fifth of the samples. The key decides, so no n-gram is ever on both sides."""
    return scramble(samples["key"], -2) % np.uint64(_TEST_PARTS) == 0


def fold_of(samples: Samples, folds: int) -> Ints:
    return (scramble(samples["key"], -3) % np.uint64(folds)).astype(np.int64)


def lengths_of(samples: Samples) -> Ints:
    return np.count_nonzero(samples["words"], axis=1)


class _Pool:
    """The samples of lowest priority, one for each priority."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._parts = [np.zeros(0, SAMPLE)]
        self._pending = 0
        self.cutoff = np.uint64(2**64 - 1)

    def add(self, samples: Samples) -> None:
        self._parts.append(samples)
        self._pending += len(samples)
        if self._pending > self._capacity:
            self.kept()

    def kept(self) -> Samples:
        samples = np.concatenate(self._parts)
        samples = samples[np.unique(samples["priority"], return_index=True)[1][: self._capacity]]
        self._parts, self._pending = [samples], 0
        if len(samples) == self._capacity:
            self.cutoff = samples["priority"][-1]
        return samples


def draw(
    documents: Iterable[Document], titles: Hashes, *, language: Language, size: int, sampling: Sampling, seed: int
) -> Drawn:
    """At most `size` samples, in random order."""
    half = max(size // 2, 1)
    running, concepts, others = _Pool(size), _Pool(half), [_Pool(half) for _ in range(NGRAM_WORDS)]
    numbers, counts = {"": 0}, Counter[str]()
    random = np.random.default_rng(seed)
    for part in batches(documents):
        batch = TokenBatch(part, language)
        counts.update(dict(zip(batch.forms, np.bincount(batch.form_id).tolist(), strict=True)))
        number = np.array([numbers.setdefault(form, len(numbers)) for form in batch.forms], np.int32)
        for length, start, keys in batch.ngrams(NGRAM_WORDS, inside=batch.has_role(roles.WORD)):
            whole = batch.has_key[start] & batch.has_key[start + length - 1]
            start, keys = start[whole], keys[whole]
            is_title = locate(titles, keys)[1]
            if sampling == "running":
                priority = random.integers(2**64, size=len(keys), dtype=np.uint64)
                offers = [(running, np.ones(len(keys), bool))]
            else:
                priority = scramble(keys, seed)
                is_other = ~is_title
                if sampling == "matched":
                    is_other &= batch.has_phrase_edges(start, length) | (priority % np.uint64(_EASY_ONE_IN) == 0)
                offers = [(concepts, is_title), (others[length - 1], is_other)]
            for pool, offered in offers:
                rows = np.flatnonzero(offered & (priority < pool.cutoff))
                found = np.zeros(len(rows), SAMPLE)
                found["words"] = number[padded_ngrams(batch, start[rows], start[rows] + length)]
                found["is_title"], found["key"], found["priority"] = is_title[rows], keys[rows], priority[rows]
                pool.add(found)

    samples = running.kept() if sampling == "running" else concepts.kept()
    if not samples["is_title"].any():
        raise InputError(
            f"0 of {len(titles):,} titles found in the text. Check that they are of its language and field"
        )
    if sampling != "running":
        samples = _balance(samples, [pool.kept() for pool in others], sampling)
    if samples["is_title"].all():
        raise InputError("every n-gram of the text is a title, so there is nothing to tell titles from. Give more text")
    return Drawn(random.permutation(samples), {form: counts[form] for form in numbers})


def _balance(concepts: Samples, others: list[Samples], sampling: Sampling) -> Samples:
    """As many non-concepts as concepts, with the paper's lengths or with the concepts' own. Other lengths fill in."""
    own_lengths = np.bincount(lengths_of(concepts), minlength=NGRAM_WORDS + 1)[1:]
    # A term list may have no long terms, and yet the network has to meet long non-concepts.
    shares = _PAPER_LENGTHS if sampling == "balanced" else np.maximum(own_lengths, 0.05 * len(concepts))
    turn = np.concatenate([(np.arange(len(pool)) + 0.5) / share for pool, share in zip(others, shares, strict=True)])
    pooled = np.concatenate(others)[np.argsort(turn, kind="stable")[: 2 * len(concepts)]]
    # With and without a hyphen, one key has two lengths.
    pooled = pooled[np.sort(np.unique(pooled["key"], return_index=True)[1])][: len(concepts)]
    return np.concatenate([concepts[: len(pooled) or None], pooled])
