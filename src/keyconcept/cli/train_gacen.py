"""`keyconcept train gacen`."""

from collections.abc import Iterable, Sequence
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
from keyconcept.models.gacen.architecture import Architecture
from keyconcept.models.gacen.training.settings import Guidance, Settings
from keyconcept.training.card import card, literal

_GUIDANCE = "clues matching match_threshold window topics mix focus hints topic_attention position_attention".split()


def gacen(
    context: typer.Context,
    corpora: Annotated[list[Path], typer.Argument(metavar="TRAIN...", help="JSON Lines, brat, CoNLL or texts.")],
    output: ModelOutputOption,
    dev: Annotated[Path | None, typer.Option(help="For early stopping. By default a tenth of TRAIN.")] = None,
    terms: Annotated[Path | None, typer.Option(help="A list of terms, to mark wherever they occur.")] = None,
    keep_longest: Annotated[bool, typer.Option("--keep-longest", help="Accept spans that overlap.")] = False,
    language: LanguageOption = None,
    encoder: Annotated[str | None, typer.Option(metavar="NAME|DIR", help="A Hugging Face encoder.")] = None,
    stack: Annotated[bool, typer.Option("--stack", help="Keep the BiLSTM, on top of the encoder.")] = False,
    vectors: VectorsOption = None,
    tune_vectors: Annotated[bool, typer.Option("--tune-vectors", help="Let training move the vectors.")] = False,
    plain: Annotated[bool, typer.Option("--plain", help="No guidance: BiLSTM-CRF, or BERT-CRF.")] = False,
    clues: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE|textbooks|lectures|papers|mined", help="Repeatable. By default mined and textbooks."
        ),
    ] = None,
    matching: Annotated[Literal["soft", "exact"], typer.Option(help="How clues are found.")] = "soft",
    match_threshold: Annotated[float, typer.Option(min=0, max=1)] = Guidance.match_threshold,
    window: Annotated[int, typer.Option(min=1, max=5, help="The soft matcher's widest window.")] = Guidance.window,
    topics: Annotated[int, typer.Option(min=0, max=1000, help="LDA topics.")] = Guidance.topics,
    topic_attention: bool = True,
    position_attention: bool = True,
    mix: Annotated[float, typer.Option(min=0, max=1, help="The topic attention's share.")] = Architecture.mix,
    focus: Annotated[float, typer.Option(min=0, max=10, help="Teach attention to find concepts.")] = Settings.focus,
    hints: Annotated[bool, typer.Option(help="Inputs that the paper lacks.")] = True,
    hidden: Annotated[int, typer.Option(min=2, max=4096, help="Both directions together.")] = Architecture.hidden,
    dropout: Annotated[float, typer.Option(min=0, max=0.9)] = Settings.dropout,
    batch_size: Annotated[int, typer.Option(min=1, help="Sentences.")] = Settings.batch_size,
    learning_rate: Annotated[float, typer.Option(min=1e-6, max=0.1)] = Settings.rate,
    encoder_learning_rate: Annotated[float, typer.Option(min=0, max=0.01)] = Settings.encoder_rate,
    epochs: Annotated[int | None, typer.Option(min=1, help="By default 10, or 4 with an encoder.")] = None,
    patience: Annotated[int, typer.Option(min=1, help="Stop after this many epochs without gain.")] = Settings.patience,
    epoch_sentences: Annotated[int, typer.Option(min=1, help="The most in an epoch.")] = Settings.epoch_sentences,
    negatives: Annotated[
        float, typer.Option(min=0, max=1e6, help="The most sentences without a concept for each with one.")
    ] = Settings.negatives,
    seed: SeedOption = 0,
) -> None:
    """Train the guided attention tagger on marked spans, on tags, or on a term list."""
    _refuse(context, plain, _GUIDANCE, "has no effect with --plain")
    _refuse(context, not encoder, ("stack", "encoder_learning_rate"), "needs --encoder")
    _refuse(context, bool(encoder), ("tune_vectors",), "has no effect with --encoder")
    _refuse(context, matching == "exact", ("match_threshold", "window"), "has no effect with --matching exact")
    _refuse(context, not (topic_attention and position_attention), ("mix",), "needs both attentions")
    _refuse(context, not (topic_attention or position_attention), ("focus",), "needs an attention")
    _refuse(context, not (position_attention or hints), ("clues",), "needs the position attention or hints")
    _refuse(context, bool(encoder) and plain and not stack, ("hidden",), "has no effect without a BiLSTM")
    _refuse(context, bool(encoder) and (plain or matching == "exact"), ("vectors",), "has no effect here")
    if hidden % 2:
        raise typer.BadParameter("--hidden is shared by two directions, so it must be even")
    require("torch", extra="train")
    from keyconcept.models.gacen.training.run import Job, Run

    attentions = topic_attention and not plain, position_attention and not plain
    settings = Settings(
        Architecture(hidden, *attentions, mix, recurrent=stack or not encoder),
        encoder=encoder,
        tune_vectors=tune_vectors,
        batch_size=batch_size,
        dropout=dropout,
        focus=focus,
        rate=learning_rate,
        encoder_rate=encoder_learning_rate,
        epochs=epochs,
        patience=patience,
        epoch_sentences=epoch_sentences,
        negatives=negatives,
        seed=seed,
    )
    guidance = Guidance(0 if plain else topics, matching == "soft", match_threshold, window, hints and not plain)
    chosen_clues = () if plain or not (position_attention or hints) else tuple(clues) if clues else None
    job = Job(
        tuple(corpora), dev, terms, keep_longest, language_code(language), vectors, chosen_clues, guidance, settings
    )
    run = Run(job, output, say)
    model = run.train()
    sources: dict[str, Sequence[object]] = {"Corpora": corpora, "Terms": [terms], "Clues": run.clue_sources}
    sources |= {"Word vectors": [run.vector_source], "Encoder": [encoder]}
    data = [_listed(part, names) for part, names in sources.items() if any(names)]
    notice = "Those of your data, vectors and encoder apply. Bundled vectors and hints come with keyconcept's notice."
    summary = f"A sequence tagger with a CRF, trained with seed {seed}."
    model.save(output, card("A gacen model", summary, data=data, terms=[notice], figures=run.findings))
    run.workspace.remove()
    say_saved(output)


def _listed(part: str, sources: Iterable[object]) -> str:
    return f"{part}: {', '.join(literal(Path(str(source)).resolve().name) for source in sources)}"


def _refuse(context: typer.Context, condition: bool, options: Sequence[str], reason: str) -> None:
    for option in context.command.params if condition else ():
        if option.name in options and context.params[option.name or ""] not in (option.default, ()):
            raise typer.BadParameter(f"{(option.secondary_opts or option.opts)[0]} {reason}")
