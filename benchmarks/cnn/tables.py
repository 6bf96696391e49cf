"""The results as the Markdown tables of the docs page, each by the name of its place there."""

from statistics import mean

from benchmarks.cnn.classification import PAPER_NETWORK
from benchmarks.common import markdown_table

_LENGTHS = [str(n) for n in range(1, 8)]
_MEASURES = ("precision", "recall", "f1")


def _spread(scores: list[float]) -> str:
    return f"{mean(scores):.3f} ({min(scores):.3f}–{max(scores):.3f})"


def _shares(values: list[float], digits: int = 3) -> list[str]:
    return [f"{value:.{digits}f}" for value in values]


def classification(results: dict, forms: list[str]) -> dict[str, str]:
    final, folds = results["final"] | {"Length alone": results["length alone"]}, results["folds"]
    examples = results["final"][PAPER_NETWORK]["examples"]
    return {
        "rates": markdown_table(
            ["Learning rate", *results["rates"]], [["Validation F1", *map(_spread, results["rates"].values())]]
        ),
        "folds": markdown_table(
            ["Network", *folds], ([name, *(_spread(each[name]) for each in folds.values())] for name in folds["wide"])
        ),
        "test": markdown_table(
            ["Network", "Precision", "Recall", "F1"],
            ([name, *_shares([row[measure][0] for measure in _MEASURES])] for name, row in final.items()),
        ),
        "lengths": markdown_table(
            ["Precision / recall / F1, in %", *(f"n = {n}" for n in _LENGTHS)],
            (
                [name, *("/".join(f"{100 * row[measure][n]:.0f}" for measure in _MEASURES) for n in range(1, 8))]
                for name, row in final.items()
            ),
        ),
        "examples": markdown_table(
            ["Outcome", "Test n-grams"],
            (
                [kind, "; ".join(" ".join(forms[word] for word in words if word) for words in ngrams)]
                for kind, ngrams in examples.items()
            ),
            text_columns=2,
        ),
    }


def english(results: dict) -> dict[str, str]:
    def new(row: dict) -> str:
        return f"{row['new precision']:.3f} ({row['new']:.0%} of tags)" if "new" in row else ""

    return {
        "top-5": markdown_table(
            ["Filter", "Title precision", "Longer than one word", "Precision of those", "Precision if not trained on"],
            (
                [name, *_shares([row["precision"], row["longer"], row["longer precision"]]), new(row)]
                for name, row in results.items()
            ),
        ),
        "recall": markdown_table(
            ["Recall (precision)", *(f"n = {n}" for n in _LENGTHS), "4 to 7"],
            (
                [name, *map("{:.2f} ({:.2f})".format, row["filter"]["recall"], row["filter"]["precision"])]
                for name, row in results.items()
            ),
        ),
        "index": markdown_table(
            ["Distinct n-grams kept", *(f"n ≤ {n}" for n in _LENGTHS)],
            ([name, *(f"{sum(sizes[:n]):,}" for n in range(1, 8))] for name, sizes in index_sizes(results).items()),
        ),
    }


def index_sizes(results: dict) -> dict[str, list[int]]:
    kept = {name: row["filter"]["kept"][:7] for name, row in results.items()}
    return {"Every n-gram": results["No filter"]["filter"]["ngrams"][:7]} | kept


def languages(results: dict) -> dict[str, str]:
    def row(name: str, result: dict) -> list[str]:
        tags, sizes = result["tags"], result["filter"]
        figures = [result["f1"], *(row["precision"] for row in tags.values()), tags["CNN"]["longer"]]
        return [name, str(result["articles"]), *_shares([*figures, sum(sizes["kept"][:7]) / sum(sizes["ngrams"][:7])])]

    header = [
        "Language",
        "Test articles",
        "Sample F1",
        "Top 5, no filter",
        "Network alone",
        "Whole model",
        "Longer tags",
        "Index kept",
    ]
    return {"languages": markdown_table(header, (row(name, result) for name, result in results.items()))}
