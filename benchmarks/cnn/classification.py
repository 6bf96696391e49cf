"""The classifier on the balanced samples (sections 5.1 to 5.4)."""

import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, dataclass, replace
from statistics import mean

import numpy as np
import torch

from benchmarks.cnn.study import Study
from keyconcept.models.cnn.architecture import FILTER_SIZES, NGRAM_WORDS, Architecture
from keyconcept.models.cnn.training import fit
from keyconcept.models.cnn.training.samples import Samples, lengths_of
from keyconcept.models.cnn.training.settings import Settings
from keyconcept.models.cnn.training.shards import open_shards

FOLDS = 4
RATES = (1e-4, 5e-4, 1e-3, 5e-3)
NARROW = {name: Architecture(name) for name in FILTER_SIZES}
WIDE = {name: Architecture(name, vertical_filters=32, horizontal_filters=2) for name in FILTER_SIZES}
PAPER_NETWORK = "V3H0, all samples"
FINAL = {
    PAPER_NETWORK: WIDE["V3H0"],
    "and 128 filters": Architecture("V3H0", 128),
    "and reductions of 32": Architecture("V3H0", 128, reduction=32),
    "and spelling flags": Architecture("V3H0", 128, reduction=32, spelling=True),
}
_EXAMPLES = 6


@dataclass(frozen=True)
class Trial:
    architecture: Architecture
    rate: float
    plus: bool = False
    fold: int = 0
    all_samples: bool = False

    @property
    def name(self) -> str:
        return "-".join(
            map(str, [*asdict(self.architecture).values(), self.rate, self.plus, self.fold, self.all_samples])
        )

    def table(self, study: Study) -> torch.Tensor:
        kind = "spelling" if self.architecture.spelling else "plus" if self.plus else "plain"
        return fit.word_table(np.load(study.work / f"{kind}.npy", mmap_mode="c"))


def figures(accepted: np.ndarray, samples: Samples) -> dict:
    """Precision, recall and F1: overall, and then for each length."""
    lengths = lengths_of(samples)
    parts = [lengths > 0, *(lengths == n for n in range(1, NGRAM_WORDS + 1))]
    counts = [fit.confusion(accepted[part], samples[part]) for part in parts]
    return {name: [getattr(count, name) for count in counts] for name in ("precision", "recall", "f1")}


def _fold(study: Study, trial: Trial) -> float:
    def compute() -> float:
        training = open_shards(study.work / "samples")[0]
        training = replace(training, files=training.files[: study.scale.fold_shards])
        settings = Settings(trial.architecture, rate=trial.rate, epochs=study.scale.fold_epochs, seed=trial.fold)
        return fit.validate(settings, trial.table(study), training, trial.fold % FOLDS, FOLDS).f1

    return study.remember(f"fold-{trial.name}", compute)


def _final(study: Study, trial: Trial) -> dict:
    def compute() -> dict:
        (training, test), table = open_shards(study.work / "samples"), trial.table(study)
        epochs = study.scale.final_epochs if trial.all_samples else study.scale.grid_epochs
        training = training if trial.all_samples else replace(training, files=training.files[: study.scale.grid_shards])
        samples = np.concatenate(list(test))
        watched, curve = samples[:10_000], []

        def watch(network: torch.nn.Module) -> None:
            chance = fit.predict(network, table, watched)
            loss = -np.log(np.where(watched["is_title"], chance, 1 - chance) + 1e-9).mean()
            curve.append([loss, fit.confusion(chance >= 0.5, watched).f1])

        settings = Settings(trial.architecture, rate=trial.rate, epochs=epochs)
        network = fit.fit(settings, table, training, after_shard=watch)
        np.savez(study.work / f"network-{trial.name}.npz", **network.arrays())
        accepted = fit.predict(network, table, samples) >= 0.5
        kinds = {"TP": (True, True), "FP": (True, False), "TN": (False, False), "FN": (False, True)}
        long = lengths_of(samples) > 1
        examples = {
            kind: samples["words"][long & (accepted == said) & (samples["is_title"] == true)][:_EXAMPLES].tolist()
            for kind, (said, true) in kinds.items()
        }
        return figures(accepted, samples) | {"curve": curve, "examples": examples, "trial": trial.name}

    return study.remember(f"final-{trial.name}", compute)


def run(study: Study, jobs: int) -> dict:
    spawn = multiprocessing.get_context("spawn")
    study = replace(study)  # without the articles that it may hold
    with ProcessPoolExecutor(jobs, spawn, torch.set_num_threads, (1,)) as pool:

        def each(task: Callable, trials: dict[str, list[Trial]]) -> dict[str, list]:
            futures = {name: [pool.submit(task, study, trial) for trial in some] for name, some in trials.items()}
            return {name: [future.result() for future in some] for name, some in futures.items()}

        def folds(architecture: Architecture, rate: float, *, plus: bool = False) -> list[Trial]:
            return [Trial(architecture, rate, plus, fold) for fold in range(FOLDS * study.scale.fold_repeats)]

        rates = each(_fold, {str(rate): folds(WIDE["V3H0"], rate) for rate in RATES})
        rate = max(RATES, key=lambda rate: mean(rates[str(rate)]))
        narrow = each(_fold, {name: folds(shape, rate) for name, shape in NARROW.items()})
        plus = each(_fold, {name: folds(shape, rate, plus=True) for name, shape in NARROW.items()})
        wide = each(_fold, {name: folds(shape, rate) for name, shape in WIDE.items()})
        final = each(_final, {name: [Trial(shape, rate)] for name, shape in WIDE.items()})
        final |= each(_final, {name: [Trial(shape, rate, all_samples=True)] for name, shape in FINAL.items()})

    training, test = (np.concatenate(list(shards)) for shards in open_shards(study.work / "samples"))
    share = np.bincount(lengths_of(training), training["is_title"]) / np.maximum(np.bincount(lengths_of(training)), 1)
    return {
        "rates": rates,
        "folds": {"1 filter": narrow, "1 filter, Word2Vec-plus": plus, "wide": wide},
        "final": {name: results[0] for name, results in final.items()},
        "length alone": figures(share[lengths_of(test)] > 0.5, test),
        "sizes": [len(training), len(test)],
    }
