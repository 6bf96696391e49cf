"""The results as the Markdown tables of the docs page, each by the name of its place there."""

from statistics import mean

from benchmarks.common import markdown_table
from benchmarks.gacen import plan, runs
from benchmarks.gacen.corpora import CORPORA
from keyconcept.evaluation.metrics import Counts

Results = dict[tuple, list[dict]]
AXES = {"data_share": "Share of the training documents", "clue_share": "Share of the clue words"}


def percents(seeds: list[dict], measure: str, figure: str = "f1") -> list[float]:
    return [100 * getattr(Counts(*seed["test"][measure]), figure) for seed in seeds]


def _f1(seeds: list[dict], measure: str) -> str:
    """The mean, and half the range over the seeds."""
    values = percents(seeds, measure)
    return f"{mean(values):.1f}" + (f" ± {(max(values) - min(values)) / 2:.1f}" if len(values) > 1 else "")


def overall(results: Results) -> dict[str, str]:
    def cells(seeds: list[dict], measure: str) -> list[str]:
        return [
            *(f"{mean(percents(seeds, measure, name)):.1f}" for name in ("precision", "recall")),
            _f1(seeds, measure),
        ]

    header = ["System", "Span P", "Span R", "Span F1", "Set P", "Set R", "Set F1", "Unseen F1"]
    return {
        name: markdown_table(
            header,
            (
                [system, *cells(seeds, "spans"), *cells(seeds, "set"), _f1(seeds, "unseen")]
                for (corpus, system), seeds in results.items()
                if corpus == name
            ),
        )
        for name in CORPORA
    }


def rates(search: Results) -> dict[str, str]:
    rows = (
        [corpus, system, *(f"{100 * search[corpus, system, rate][0]['dev']:.1f}" for rate in plan.RATES)]
        for corpus, system in dict.fromkeys(key[:2] for key in search)
    )
    return {"rates": markdown_table(["Corpus", "System", *map(str, plan.RATES)], rows, text_columns=2)}


def curves(results: Results) -> dict[str, str]:
    tables = {}
    for axis, label in AXES.items():
        systems = dict.fromkeys(system for kind, system, _ in results if kind == axis)
        shares = sorted({share for kind, _, share in results if kind == axis})
        rows = ([system, *(_f1(results[axis, system, share], "spans") for share in shares)] for system in systems)
        tables[axis] = markdown_table([label, *(f"{share:.0%}" for share in shares)], rows)
    return tables


def attention(results: Results) -> dict[str, str]:
    def row(corpus: str) -> list[str]:
        seeds = [seed["attention"] for seed in results[corpus, runs.GACEN]]
        weights = ([seed[kind] for seed in seeds] for kind in ("topic", "position"))
        kinds = [sum(seed["clues"].get(kind, 0) for seed in seeds) for kind in ("exact", "soft", "none")]
        spreads = (f"{mean(each):.1f} ({min(each):.1f}–{max(each):.1f})" for each in weights)
        return [corpus, *spreads, *(f"{count / max(sum(kinds), 1):.0%}" for count in kinds)]

    header = ["Corpus", "Topic attention", "Position attention", "Exact clue", "Soft clue", "No clue"]
    return {"attention": markdown_table(header, map(row, CORPORA))}
