"""The results as pictures."""

from itertools import accumulate
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks.cnn.tables import index_sizes
from benchmarks.results import save_plot


def folds(results: dict, path: Path) -> None:
    figure = Figure((10, 3.4), layout="constrained")
    axes = figure.subplots()
    for shift, (label, scores) in enumerate(results["folds"].items(), -1):
        runs = np.array(list(scores.values()))
        axes.scatter(np.repeat(np.arange(len(runs)) + 0.2 * shift, runs.shape[1]), runs, s=16, label=label)
    axes.set_xticks(range(len(scores)), list(scores))
    axes.set_ylabel("Validation F1 of each fold")
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    save_plot(figure, path)


def curves(results: dict, path: Path) -> None:
    figure = Figure((10, 3.8), layout="constrained")
    left, right = figure.subplots(1, 2)
    for number, (name, result) in enumerate(results["final"].items()):
        loss, f1 = np.array(result["curve"]).T
        shards, style = np.arange(1, len(loss) + 1), "-" if number < 9 else "--"
        left.plot(shards, loss, style, label=name, linewidth=1)
        right.plot(shards, f1, style, linewidth=1)
    left.set(xlabel="Shards of 50,000 samples seen", xscale="log", ylabel="Test loss")
    right.set(xlabel="Shards of 50,000 samples seen", xscale="log", ylabel="Test F1")
    figure.legend(loc="outside right center", frameon=False)
    save_plot(figure, path)


def filters(results: dict, path: Path) -> None:
    figure = Figure((10, 3.6), layout="constrained")
    left, right = figure.subplots(1, 2)
    for name, sizes in index_sizes(results).items():
        (line,) = right.plot(range(1, 8), list(accumulate(sizes)), "o-", label=name, markersize=3)
        if name in results:
            left.plot(range(1, 8), results[name]["filter"]["recall"][:7], "o-", color=line.get_color(), markersize=3)
    left.set(xlabel="Words", ylabel="Recall of titles", ylim=(0, 1.02))
    right.set(xlabel="Longest n-gram", ylabel="Index size", yscale="log")
    figure.legend(loc="outside right center", frameon=False)
    save_plot(figure, path)
