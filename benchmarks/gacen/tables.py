"""The results as the Markdown tables of the docs page, each by the name of its place there."""

from statistics import mean

from benchmarks.common import markdown_table
from benchmarks.gacen import plan, runs
from benchmarks.gacen.corpora import CORPORA
from benchmarks.gacen.intervals import difference, percents

Results = dict[tuple, list[dict]]
# Where authors mark only the place that introduces a term, its other spans are no mistakes.
MEASURES = {name: "set" if name in ("textbooks", "books") else "spans" for name in CORPORA}
_DIFFERENCES = {
    "F1": (None, "f1"),
    "Precision": (None, "precision"),
    "Recall": (None, "recall"),
    "Unseen F1": ("unseen", "f1"),
}


def _f1(seeds: list[dict], measure: str) -> str:
    """The mean, and half the range over the seeds."""
    values = percents(seeds, measure)
    return f"{values.mean():.1f}" + (f" ± {(values.max() - values.min()) / 2:.1f}" if len(values) > 1 else "")


def _gain(first: list[dict], second: list[dict], measure: str, name: str = "f1") -> str:
    gain, low, high = difference(first, second, measure, name)
    return (f"**{gain:+.1f}**" if low * high > 0 else f"{gain:+.1f}") + f" ({low:+.1f}, {high:+.1f})"


def overall(results: Results) -> dict[str, str]:
    def table(corpora: dict[str, str]) -> str:
        systems = dict.fromkeys(system for name, system in results if name in corpora)

        def cell(name: str, system: str) -> str:
            return _f1(results[name, system], corpora[name]) if (name, system) in results else ""

        return markdown_table(
            ["System", *corpora], ([each, *(cell(name, each) for name in corpora)] for each in systems)
        )

    return {
        "spans": table({name: "spans" for name, measure in MEASURES.items() if measure == "spans"}),
        "set": table(dict.fromkeys(CORPORA, "set")),
        "unseen": table(dict.fromkeys(CORPORA, "unseen")),
    }


def differences(results: Results) -> dict[str, str]:
    gains = {"All guidance": runs.PLAIN}
    gains |= dict(zip(("Topic attention", "Position attention", "Soft matching"), plan.ABLATIONS, strict=True))

    def row(corpus: str, part: str) -> list[str]:
        pair = results[corpus, runs.GACEN], results[corpus, gains[part]]
        return [corpus, part, *(_gain(*pair, own or MEASURES[corpus], name) for own, name in _DIFFERENCES.values())]

    rows = (row(corpus, part) for corpus in plan.CONVERGED for part in gains if (corpus, gains[part]) in results)
    return {"differences": markdown_table(["Corpus", "Gain from", *_DIFFERENCES], rows, text_columns=2)}


def convergence(results: Results) -> dict[str, str]:
    tried = sorted({epochs for _, epochs in results})

    def cell(name: str, epochs: int) -> str:
        return f"{100 * results[name, epochs][0]['dev']:.1f}" if (name, epochs) in results else ""

    rows = ([name, *(cell(name, epochs) for epochs in tried)] for name in plan.CONVERGED)
    return {"convergence": markdown_table(["BiLSTM-CRF on dev", *(f"{epochs} epochs" for epochs in tried)], rows)}


def curves(name: str, label: str, results: Results) -> dict[str, str]:
    first, second = dict.fromkeys(system for _, system, _ in results)

    def row(corpus: str, share: float) -> list[str]:
        pair, measure = [results[corpus, system, share] for system in (first, second)], MEASURES[corpus]
        return [
            corpus,
            f"{share:.0%}",
            *(_f1(each, measure) for each in pair),
            _gain(*pair, measure),
            _gain(*pair, "unseen"),
        ]

    rows = (row(corpus, share) for corpus, system, share in results if system == first)
    return {name: markdown_table(["Corpus", label, first, second, "Gain", "Gain on unseen"], rows)}


def attention(results: Results) -> dict[str, str]:
    def row(corpus: str) -> list[str]:
        seeds = [seed["attention"] for seed in results[corpus, runs.GACEN]]
        weights = ([seed[kind] for seed in seeds] for kind in ("topic", "position"))
        kinds = [sum(seed["clues"].get(kind, 0) for seed in seeds) for kind in ("exact", "soft", "none")]
        spreads = (f"{mean(each):.1f} ({min(each):.1f}–{max(each):.1f})" for each in weights)
        return [corpus, *spreads, *(f"{count / max(sum(kinds), 1):.0%}" for count in kinds)]

    header = ["Corpus", "Topic attention", "Position attention", "Exact clue", "Soft clue", "No clue"]
    return {"attention": markdown_table(header, map(row, plan.CONVERGED))}
