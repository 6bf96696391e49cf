"""Figure 4."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks.gacen.tables import AXES, Results, percents
from benchmarks.results import save_plot


def curves(results: Results, path: Path) -> None:
    figure = Figure((10, 3.6), layout="constrained")
    for axes, (axis, label) in zip(figure.subplots(1, 2, sharey=True), AXES.items(), strict=True):
        for system in dict.fromkeys(system for kind, system, _ in results if kind == axis):
            shares = sorted(share for kind, name, share in results if (kind, name) == (axis, system))
            scores = np.array([percents(results[axis, system, share], "spans") for share in shares])
            axes.plot(shares, scores.mean(axis=1), "o-", label=system)
            axes.fill_between(shares, scores.min(axis=1), scores.max(axis=1), alpha=0.2)
        axes.set(xlabel=label, ylabel="Span F1", xticks=shares)
        axes.legend(frameon=False)
    save_plot(figure, path)
