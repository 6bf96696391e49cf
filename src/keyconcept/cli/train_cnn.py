"""`keyconcept train cnn`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

import typer

from keyconcept.cli.console import (
    LanguageOption,
    ModelOutputOption,
    SeedOption,
    VectorsOption,
    language_code,
    say,
    say_saved,
)
from keyconcept.errors import require
from keyconcept.models.cnn.architecture import FILTER_SIZES, IMPROVED, Architecture
from keyconcept.models.cnn.training.settings import Settings
from keyconcept.training.card import card, literal

Name = StrEnum("Name", {name: name for name in FILTER_SIZES})  # type: ignore[misc]
Sampling = Literal["matched", "balanced", "running"]


def cnn(
    corpora: Annotated[list[Path], typer.Argument(metavar="CORPUS...", help="MediaWiki dumps, or any documents.")],
    titles: Annotated[Path, typer.Option(help="A Wikimedia title list, a dump, or one term a line.")],
    output: ModelOutputOption,
    language: LanguageOption = None,
    vectors: VectorsOption = None,
    vector_width: Annotated[int | None, typer.Option(min=1, help="To train (300), or that a file must have.")] = None,
    plus: Annotated[bool, typer.Option("--plus", help="Give frequent unknown words vectors: Word2Vec-plus.")] = False,
    sampling: Annotated[Sampling, typer.Option(help="How n-grams are drawn.")] = "matched",
    samples: Annotated[int, typer.Option(min=10, help="The most n-grams to draw.")] = 2_000_000,
    architecture: Annotated[Name, typer.Option(case_sensitive=False, help="The filter sizes.")] = Name[IMPROVED.name],
    filters: Annotated[int, typer.Option(min=1, help="Vertical filters of each size.")] = IMPROVED.vertical_filters,
    horizontal_filters: Annotated[int, typer.Option(min=1, help="Horizontal filters of each size.")] = 1,
    reduction: Annotated[
        int, typer.Option(min=2, help="Units of each reduction. The paper has 2.")
    ] = IMPROVED.reduction,
    spelling: Annotated[bool, typer.Option(help="Add case and spelling flags to the vectors.")] = IMPROVED.spelling,
    dropout: Annotated[float, typer.Option(min=0, max=0.9)] = Settings.dropout,
    learning_rate: Annotated[float, typer.Option(min=1e-6, max=0.1)] = Settings.rate,
    batch_size: Annotated[int, typer.Option(min=1)] = Settings.batch_size,
    epochs: Annotated[int | None, typer.Option(min=1, help="By default 4, or more for few samples.")] = None,
    l1: Annotated[float, typer.Option(min=0, help="Penalty on the weights' sizes.")] = 0.0,
    l2: Annotated[float, typer.Option(min=0, help="Penalty on the weights' squares.")] = 0.0,
    folds: Annotated[int | None, typer.Option(min=2, help="Validate on this many folds first.")] = None,
    search: Annotated[int, typer.Option(min=0, help="Try this many other settings, and keep the best.")] = 0,
    threshold: Annotated[float, typer.Option(min=0, max=1, help="The probability that accepts an n-gram.")] = 0.5,
    seed: SeedOption = 0,
) -> None:
    """Learn what a concept looks like from texts and a list of titles or terms, in any language."""
    require("torch", extra="train")
    from keyconcept.models.cnn.training.run import Job, Run

    shape = Architecture(architecture.value, filters, horizontal_filters, reduction, spelling)
    if (horizontal_filters != 1 and "h" not in shape.paths) or (
        filters != IMPROVED.vertical_filters and "v" not in shape.paths
    ):
        raise typer.BadParameter(f"{shape.name} has no filters of that direction. Choose another --architecture")
    job = Job(
        tuple(corpora),
        titles,
        Settings(shape, dropout, learning_rate, batch_size=batch_size, l1=l1, l2=l2, seed=seed),
        language=language_code(language),
        vectors=vectors,
        epochs=epochs,
        vector_width=vector_width,
        plus=plus,
        sampling=sampling,
        samples=samples,
        folds=folds or 0,
        search=search,
        threshold=threshold,
    )
    run = Run(job, output, say)
    model = run.train()
    data = [literal(Path(source).name) for source in (*corpora, titles)] + [
        f"Word vectors: {literal(Path(run.source).name)}"
    ]
    notice = "Those of your data and vectors apply. The bundled vectors come with keyconcept's notice."
    summary = f"An n-gram classifier ranked by TF-IDF, trained with seed {seed}."
    model.save(output, card("A cnn model", summary, data=data, terms=[notice], figures=run.findings))
    run.workspace.remove()
    say_saved(output)
