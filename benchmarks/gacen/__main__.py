"""Reproduce Fang et al., and write the tables and plots into the model's docs page."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import torch

from benchmarks import common
from benchmarks.gacen import baselines, plan, plots, synonyms, tables
from benchmarks.gacen.corpora import CORPORA, Corpus
from benchmarks.gacen.runs import Trial
from benchmarks.gacen.scale import FULL, SMALL
from benchmarks.results import DOCS, publish


def main() -> None:
    page, scale_help = DOCS / "gacen-results.md", "all sentences, until early stopping"
    arguments = common.study_arguments(__doc__, "gacen", page, "full-scale", scale_help)
    scale, work = FULL if arguments.large else SMALL, arguments.work
    corpora = {name: Corpus(name, arguments.data, work, arguments.vectors, scale.acm_share) for name in CORPORA}

    with ProcessPoolExecutor(arguments.jobs, multiprocessing.get_context("spawn"), torch.set_num_threads, (1,)) as pool:

        def run(trials: dict[tuple, list[Trial]]) -> dict[tuple, list[dict]]:
            futures = {key: [pool.submit(trial.result) for trial in some] for key, some in trials.items()}
            return {key: [future.result() for future in some] for key, some in futures.items()}

        found = dict(zip(corpora, pool.map(baselines.results, corpora.values()), strict=True))
        overall = {(corpus, name): [result] for corpus, each in found.items() for name, result in each.items()}
        search = run(plan.rate_search(corpora, scale))
        rates = plan.best_rates(search)
        overall |= run(plan.overall(corpora, scale, rates))
        curves = run(plan.curves(corpora, scale, rates))

    made = tables.overall(overall) | tables.rates(search) | tables.curves(curves) | tables.attention(overall)
    textbooks = corpora["textbooks"]
    made["synonyms"] = synonyms.table(textbooks.published_guide(textbooks.training).finder)
    publish(arguments.page, made)
    plots.curves(curves, arguments.page.parent / "images" / "gacen-curves.png")


if __name__ == "__main__":
    main()
