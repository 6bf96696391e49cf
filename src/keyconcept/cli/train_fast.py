"""`keyconcept train fast` and `keyconcept train accurate`."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from keyconcept.cli.console import ModelOutputOption, SeedOption, say, say_saved
from keyconcept.errors import InputError, ModelError, require
from keyconcept.evaluation.report import evaluate
from keyconcept.models import catalog
from keyconcept.models.folder import check_writable
from keyconcept.readers.examples import Example, read_examples
from keyconcept.readers.terms import read_terms
from keyconcept.text.versions import default_language


def _examples(corpus: Path) -> list[Example]:
    from keyconcept.collection import export, store

    if not store.is_collection(corpus):
        return list(read_examples(corpus))
    with store.opened(corpus) as collection:
        if not (reviewed := list(export.examples(collection))):
            raise InputError(f"{corpus}: nothing in it has been reviewed, so there is nothing to learn")
    return reviewed


CorporaArgument = Annotated[
    list[Path],
    typer.Argument(metavar="CORPUS...", help="Documents, with spans or tags or neither, or a reviewed collection."),
]
TermsOption = Annotated[Path | None, typer.Option(help="A list of your field's terms, one a line.")]
DevOption = Annotated[Path | None, typer.Option(help="Other labelled documents, to tune the threshold on.")]


def fast(
    corpora: CorporaArgument,
    output: ModelOutputOption,
    terms: TermsOption = None,
    dev: DevOption = None,
    base: Annotated[str, typer.Option(metavar="NAME|DIR", help="The fast model to start from.")] = "fast",
    epochs: Annotated[int | None, typer.Option(min=1, help="By default 6, or more for a small corpus.")] = None,
    seed: SeedOption = 0,
) -> None:
    """Adapt the fast model to spans, to each document's tags, or to a term list."""
    _adapt("fast", corpora, output, terms, dev, base, epochs, seed)


def accurate(
    corpora: CorporaArgument,
    output: ModelOutputOption,
    terms: TermsOption = None,
    dev: DevOption = None,
    base: Annotated[str, typer.Option(metavar="NAME|DIR", help="The accurate model to start from.")] = "accurate",
    epochs: Annotated[int | None, typer.Option(min=1, help="By default 3 for the transformer.")] = None,
    seed: SeedOption = 0,
) -> None:
    """Adapt the accurate model to the same kinds of labels as the fast one."""
    _adapt("accurate", corpora, output, terms, dev, base, epochs, seed)


def _adapt(
    kind: str,
    corpora: list[Path],
    output: Path,
    terms: Path | None,
    dev: Path | None,
    base: str,
    epochs: int | None,
    seed: int,
) -> None:
    from keyconcept.training.card import card, literal
    from keyconcept.training.checks import check_labels, main_language

    check_writable(output)
    start, article = catalog.load(base), "an" if kind == "accurate" else "a"
    if start.source["kind"] != kind:
        raise ModelError(f"{base}: not {article} {kind} model, so it cannot be the base of one")
    term_list, examples = read_terms(terms) if terms else None, [each for it in corpora for each in _examples(it)]
    if base == "fast" and (code := main_language(each.document for each in examples)) != "en":
        start, base = replace(catalog.default_for(code), language=default_language(code)), catalog.MULTILINGUAL
    checked = check_labels(examples, term_list, start.language)
    held_out = check_labels(list(read_examples(dev)), term_list, start.language).examples if dev else []
    for finding in checked.findings:
        say(finding)

    require("torch", extra="train")
    from keyconcept.models.fast.training.adapt import Settings

    adapt = import_module(f"keyconcept.models.{kind}.training.adapt").adapt
    model = adapt(start, checked.examples, held_out, Settings(epochs, seed, labels_are_partial=bool(terms)))
    figures = []
    if held_out:
        before, after = (evaluate(each, held_out) for each in (start, model))
        figures = [
            f"{name} F1 on dev: {100 * before[name].f1:.1f} before, {100 * after[name].f1:.1f} after" for name in after
        ]
    data = [*(literal(path.name) for path in [*corpora, *filter(None, [terms])]), checked.findings[0]]
    notice = "The base model's card and notice apply too, and so do the terms of your data."
    summary = f"Adapted from {literal(Path(base).name)}, with seed {seed}."
    model.save(output, card(f"{article.title()} {kind} model", summary, data=data, terms=[notice], figures=figures))
    for line in figures:
        say(line)
    say_saved(output)
