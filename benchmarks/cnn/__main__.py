"""Reproduce Waldis et al., and write the tables and plots into the model's docs page."""

from functools import partial

from benchmarks import common
from benchmarks.cnn import classification, filters, memory, plots, prepare, tables
from benchmarks.cnn.study import PAPER, SMALL, Study
from benchmarks.results import DOCS, publish


def main() -> None:
    page, scale_help = DOCS / "cnn-results.md", "all samples, 100 epochs a fold, 400 in the end"
    arguments = common.study_arguments(__doc__, "cnn", page, "paper-scale", scale_help)
    scale = PAPER if arguments.large else SMALL
    study = Study(arguments.data, arguments.work, scale, arguments.spacy_model, arguments.vectors)

    prepared = study.remember("prepared", partial(prepare.prepare, study))
    networks = classification.run(study, arguments.jobs)
    english = study.remember(
        "english", partial(filters.english, study, networks["final"][classification.PAPER_NETWORK]["trial"])
    )
    others = {
        name: study.remember(code, partial(filters.other_language, study, code))
        for name, code in (("Italian", "it"), ("Chinese", "zh"))
    }

    megabytes = study.remember("memory", partial(memory.measure, study))

    made = tables.classification(networks, prepared["forms"]) | tables.english(english) | tables.languages(others)
    made["memory"] = common.markdown_table(
        ["Samples", "Titles", "Peak memory"], [["2M", "6.2M", f"{megabytes:,.0f} MB"]]
    )
    publish(arguments.page, made)
    images = arguments.page.parent / "images"
    plots.folds(networks, images / "cnn-folds.png")
    plots.curves(networks, images / "cnn-curves.png")
    plots.filters(english, images / "cnn-filters.png")
    print(
        "Samples: {:,} training, {:,} test.".format(*networks["sizes"]),
        f"Word2Vec-plus added {prepared['added']} words.",
    )


if __name__ == "__main__":
    main()
