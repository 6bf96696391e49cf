"""Figure 4."""

from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.gacen.intervals import percents
from benchmarks.gacen.tables import MEASURES, Results
from benchmarks.results import save_plot


def curves(by_label: dict[str, Results], path: Path) -> None:
    panels = [(label, each, name) for label, each in by_label.items() for name in dict.fromkeys(key[0] for key in each)]
    figure = Figure((11, 3.4), layout="constrained")
    for axes, (label, results, corpus) in zip(figure.subplots(1, len(panels)), panels, strict=True):
        for system in dict.fromkeys(system for _, system, _ in results):
            shares = [share for name, own, share in results if (name, own) == (corpus, system)]
            scores = [percents(results[corpus, system, share], MEASURES[corpus]) for share in shares]
            axes.plot(shares, [seeds.mean() for seeds in scores], "o-", label=system)
            axes.fill_between(shares, list(map(min, scores)), list(map(max, scores)), alpha=0.2)
        axes.set(title=corpus, xlabel=label, ylabel="F1", xticks=shares)
        axes.legend(frameon=False)
    save_plot(figure, path)
