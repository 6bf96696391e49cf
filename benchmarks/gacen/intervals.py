"""Figures from the counts of each run and test document, and intervals for the differences between systems."""

import numpy as np

from keyconcept.arrays import Floats

_RESAMPLES = 4000


def _figure(totals: Floats, name: str) -> Floats:
    """In percent. The last axis holds hits, predicted and gold."""
    hits, predicted, gold = np.moveaxis(totals, -1, 0)
    return 100 * hits / np.maximum({"precision": predicted, "recall": gold, "f1": (predicted + gold) / 2}[name], 1)


def percents(seeds: list[dict], measure: str, name: str = "f1") -> Floats:
    return _figure(np.array([seed["test"][measure] for seed in seeds]).sum(axis=1), name)


def difference(first: list[dict], second: list[dict], measure: str, name: str = "f1") -> tuple[float, float, float]:
    """The first's mean less the second's, and its 95% interval.

    The bootstrap draws test documents, the same for both systems, and each system's seeds.
    """
    random, documents = np.random.default_rng(0), len(first[0]["test"][measure])
    times_drawn = random.multinomial(documents, np.full(documents, 1 / documents), _RESAMPLES)

    def resampled(seeds: list[dict]) -> Floats:
        figures = _figure(times_drawn @ np.array([seed["test"][measure] for seed in seeds]), name)
        return np.take_along_axis(figures, random.integers(len(seeds), size=figures.shape), axis=0).mean(axis=0)

    low, high = np.percentile(resampled(first) - resampled(second), [2.5, 97.5])
    return percents(first, measure, name).mean() - percents(second, measure, name).mean(), low, high
