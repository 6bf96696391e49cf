"""Which trials each table needs."""

from benchmarks.gacen import runs
from benchmarks.gacen.corpora import Corpus
from benchmarks.gacen.runs import Trial
from benchmarks.gacen.scale import Scale
from keyconcept.models.gacen.training.settings import Settings

RATES = (2e-3, 5e-3, 1e-2)
SEEDS = 3
CURVE_CORPUS = "maths"  # stands in for MTB, on which Figure 4 was drawn
DATA_SHARES = (0.2, 0.7, 1.0)
CLUE_SHARES = (0.2, 0.5, 1.0)
_TUNED = (runs.JOINT, runs.PLAIN, runs.GACEN)
_CLOSE = (runs.PLAIN, runs.NO_TOPIC, runs.NO_POSITION, runs.EXACT, runs.GACEN)
_ONLY_ON = {runs.MINED: ("textbooks", "scienceie"), runs.BEST: ("maths", "textbooks", "scienceie")}
_SEARCHED_FOR = {"scienceie": ("scienceie", "textbooks"), "maths": ("maths", "ecoen", "acm")}

Rates = dict[tuple[str, str], float]
Corpora = dict[str, Corpus]
Trials = dict[tuple, list[Trial]]


def rate_search(corpora: Corpora, scale: Scale) -> Trials:
    """The baselines get the same search as GACEN, on dev."""
    return {
        (name, system, rate): [Trial.of(corpora[name], system, scale, rate, tested=False)]
        for name in _SEARCHED_FOR
        for system in _TUNED
        for rate in RATES
    }


def best_rates(search: dict[tuple, list[dict]]) -> Rates:
    """By dev F1 in whole points, a tie going to the lower rate.

    The ablations take GACEN's rate, and the systems with hints or an encoder the command's.
    """
    rates = {}
    for searched, names in _SEARCHED_FOR.items():
        best = {
            system: max(RATES, key=lambda rate: round(search[searched, system, rate][0]["dev"], 2)) for system in _TUNED
        }
        best |= dict.fromkeys((runs.BERT, runs.HINTS, runs.BEST), Settings.rate)
        rates |= {(name, system): best.get(system, best[runs.GACEN]) for name in names for system in runs.SYSTEMS}
    return rates


def overall(corpora: Corpora, scale: Scale, rates: Rates) -> Trials:
    """Table 3. Systems that differ little run with several seeds."""
    return {
        (name, system): [
            Trial.of(corpus, system, scale, rates[name, system], seed)
            for seed in range(SEEDS if system in _CLOSE else 1)
        ]
        for name, corpus in corpora.items()
        for system in runs.SYSTEMS
        if name in (_ONLY_ON | {runs.BERT: scale.plain_encoder}).get(system, corpora)
    }


def curves(corpora: Corpora, scale: Scale, rates: Rates) -> Trials:
    """Figure 4."""
    axes = {"data_share": (DATA_SHARES, runs.PLAIN), "clue_share": (CLUE_SHARES, runs.EXACT)}
    return {
        (axis, system, share): [
            Trial.of(corpora[CURVE_CORPUS], system, scale, rates[CURVE_CORPUS, system], seed, **{axis: share})
            for seed in range(scale.curve_seeds)
        ]
        for axis, (shares, rival) in axes.items()
        for system in (runs.GACEN, rival)
        for share in shares
    }
