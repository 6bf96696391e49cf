"""Reproduce Fang et al., and write the tables and plots into the model's docs page."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import torch

from benchmarks import common
from benchmarks.gacen import baselines, plan, plots, synonyms, synthetic, tables
from benchmarks.gacen.corpora import CORPORA, Corpus
from benchmarks.gacen.scale import FULL, SMALL
from benchmarks.results import DOCS, publish, remember

_DATA, _CLUES = "Share of the training documents", "Share of the clue words"


def main() -> None:
    page, scale_help = DOCS / "gacen-results.md", "all sentences, until early stopping"
    arguments = common.study_arguments(__doc__, "gacen", page, "full-scale", scale_help)
    scale, work = FULL if arguments.large else SMALL, arguments.work
    corpora = {name: Corpus(name, arguments.data, work, arguments.vectors, scale.acm_share) for name in CORPORA}

    with ProcessPoolExecutor(arguments.jobs, multiprocessing.get_context("spawn"), torch.set_num_threads, (1,)) as pool:

        def run(trials: plan.Trials) -> tables.Results:
            futures = {key: [pool.submit(trial.result) for trial in some] for key, some in trials.items()}
            return {key: [future.result() for future in some] for key, some in futures.items()}

        made_up = pool.submit(remember, work / "synthetic.json", synthetic.table)
        matched = pool.submit(remember, work / "synonyms.json", partial(synonyms.hits, arguments.data))
        others = {
            (name, system): pool.submit(baselines.result, corpora[name], system, scale)
            for system in baselines.SYSTEMS
            for name in corpora
        }
        overall = {key: [future.result()] for key, future in others.items()} | run(plan.overall(corpora, scale))
        made = tables.overall(overall) | tables.differences(overall) | tables.attention(overall)
        made |= tables.convergence(run(plan.convergence(corpora, scale)))
        by_data, by_clues = run(plan.data_curves(corpora, scale)), run(plan.clue_curves(corpora, scale))

    made |= tables.curves("data_share", _DATA, by_data) | tables.curves("clue_share", _CLUES, by_clues)
    publish(arguments.page, made | {"synthetic": made_up.result(), "synonyms": synonyms.table(matched.result())})
    plots.curves({_DATA: by_data, _CLUES: by_clues}, arguments.page.parent / "images" / "gacen-curves.png")


if __name__ == "__main__":
    main()
