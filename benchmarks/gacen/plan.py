"""Which trials each table needs."""

from benchmarks.gacen import runs
from benchmarks.gacen.corpora import Corpus
from benchmarks.gacen.runs import Trial
from benchmarks.gacen.scale import Scale

SEEDS = 3
# GACEN and BiLSTM-CRF are trained on these until more epochs give little, with all the seeds.
CONVERGED = ("textbooks", "books", "maths")
EPOCHS_TRIED = (2, 4)
# Its authors mark the place that introduces a term, so titles and clue words should count most here.
ABLATED, ABLATIONS = "textbooks", (runs.NO_TOPIC, runs.NO_POSITION, runs.EXACT)
# For each share of a corpus's training documents: its epochs (0 for the usual number) and its seeds.
DATA_SHARES = {
    "maths": {0.2: (6, 1), 0.7: (0, 1), 1.0: (0, SEEDS)},
    "textbooks": {0.2: (4, SEEDS), 1.0: (0, SEEDS)},
}
CLUE_SHARES = {0.2: 1, 1.0: SEEDS}
_ONLY_ON = {runs.BEST: ("textbooks", "scienceie")} | dict.fromkeys(ABLATIONS, (ABLATED,))

Corpora = dict[str, Corpus]
Trials = dict[tuple, list[Trial]]


def convergence(corpora: Corpora, scale: Scale) -> Trials:
    """Do more epochs do better on dev?"""

    def trial(name: str, epochs: int) -> Trial:
        return Trial.of(corpora[name], runs.PLAIN, scale, epochs=epochs, tested=epochs == scale.settings[name].epochs)

    return {
        (name, epochs): [trial(name, epochs)]
        for name in CONVERGED
        for epochs in {*EPOCHS_TRIED, scale.settings[name].epochs}
    }


def overall(corpora: Corpora, scale: Scale) -> Trials:
    """Table 3. Systems that differ little run with several seeds."""

    def seeds(name: str, system: str) -> int:
        return SEEDS if name in CONVERGED and system in (runs.PLAIN, runs.GACEN, *ABLATIONS) else 1

    return {
        (name, system): [Trial.of(corpus, system, scale, seed) for seed in range(seeds(name, system))]
        for system in runs.SYSTEMS
        for name, corpus in corpora.items()
        if name in _ONLY_ON.get(system, corpora)
    }


def data_curves(corpora: Corpora, scale: Scale) -> Trials:
    """Figure 4a. Every epoch takes all of its share."""
    return {
        (name, system, share): [
            Trial.of(corpora[name], system, scale, seed, epochs, data_share=share) for seed in range(seeds)
        ]
        for name, shares in DATA_SHARES.items()
        for system in (runs.GACEN, runs.PLAIN)
        for share, (epochs, seeds) in shares.items()
    }


def clue_curves(corpora: Corpora, scale: Scale) -> Trials:
    """Figure 4b."""
    return {
        (ABLATED, system, share): [
            Trial.of(corpora[ABLATED], system, scale, seed, clue_share=share) for seed in range(seeds)
        ]
        for system in (runs.GACEN, runs.EXACT)
        for share, seeds in CLUE_SHARES.items()
    }
