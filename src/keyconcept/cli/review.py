"""`keyconcept review`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import keyconcept
from keyconcept.cli.answers import DbOption, Format, FormatOption, print_records, print_table
from keyconcept.cli.console import say
from keyconcept.corpus.corrections import Action

review = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Correct a collection's concepts.")
ConceptArgument = Annotated[str, typer.Argument(metavar="CONCEPT")]
DocumentOption = Annotated[str | None, typer.Option(metavar="ID", help="In this document, not in all of them.")]


@review.command()
def accept(concept: ConceptArgument, db: DbOption, document: DocumentOption = None) -> None:
    """Confirm a concept, which then ranks first."""
    _decide(db, "accept", concept, document=document)


@review.command()
def reject(concept: ConceptArgument, db: DbOption, document: DocumentOption = None) -> None:
    """Hide a concept."""
    _decide(db, "reject", concept, document=document)


@review.command()
def add(phrase: str, db: DbOption, document: DocumentOption = None) -> None:
    """Make a phrase a concept of every document that holds it, and accept it."""
    _decide(db, "add", phrase, document=document)


@review.command()
def rename(concept: ConceptArgument, label: str, db: DbOption) -> None:
    """Give a concept another label."""
    _decide(db, "rename", concept, target=label)


@review.command()
def merge(concept: ConceptArgument, into: str, db: DbOption) -> None:
    """Make a concept an alias of another."""
    _decide(db, "merge", concept, target=into)


@review.command()
def separate(name: str, db: DbOption) -> None:
    """Keep an acronym or a longer name apart from the concept that it was taken for."""
    _decide(db, "separate", name)


@review.command()
def nest(concept: ConceptArgument, parent: str, db: DbOption) -> None:
    """Put a concept under another."""
    _decide(db, "nest", concept, target=parent)


@review.command()
def define(concept: ConceptArgument, definition: str, db: DbOption) -> None:
    """Define a concept in your own words."""
    _decide(db, "define", concept, target=definition)


@review.command("list")
def list_decisions(db: DbOption, output_format: FormatOption = Format.table) -> None:
    """Show the decisions, oldest first."""
    decisions = keyconcept.Collection(db).decisions()
    if output_format is Format.jsonl:
        print_records(decisions)
    else:
        rows = [(str(d.id), d.action, d.concept, d.target or "", d.document or "", d.source or "") for d in decisions]
        print_table(("number", "action", "concept", "target", "document", "from"), rows, "><<<<<")


@review.command()
def undo(number: int, db: DbOption) -> None:
    """Take back a decision."""
    undone = keyconcept.Collection(db).undo(number)
    say(f"Undone: {undone.action} {undone.concept}")


@review.command()
def export(
    kind: Annotated[Literal["corrections", "training", "vocabulary", "rejected"], typer.Argument()],
    db: DbOption,
    output: Annotated[Path | None, typer.Option("-o", "--output", help="Write to this file.")] = None,
) -> None:
    """Write the decisions for --corrections, to train on, for --vocabulary, or for --exclude."""
    text = keyconcept.Collection(db).export(kind, output)
    print("" if output else text, end="")


def _decide(db: Path, action: Action, concept: str, **details: Any) -> None:
    made = keyconcept.Collection(db).decide(action, concept, **details)
    say(f"Decision {made.id}: {made.action} {made.concept}" + (f" → {made.target}" if made.target else ""))
