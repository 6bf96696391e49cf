"""`keyconcept search`, `concepts` and `similar`: the questions that a collection answers."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

import keyconcept
from keyconcept.cli.answers import DbOption, Format, FormatOption, LimitOption, print_records, print_table
from keyconcept.cli.console import say
from keyconcept.writers.quoting import place_of, printable

if TYPE_CHECKING:
    from keyconcept.collection.concepts import ConceptDetails, Defined
    from keyconcept.collection.search import Hit


class ConceptsFormat(StrEnum):
    table = "table"
    jsonl = "jsonl"
    skos = "skos"
    graphml = "graphml"


def search(
    query: Annotated[list[str], typer.Argument(metavar="QUERY", help="A concept, some words, or a question.")],
    db: DbOption,
    folder: Annotated[str | None, typer.Option(help="Only in this folder, below the indexed one.")] = None,
    tag: Annotated[str | None, typer.Option(help="Only documents with this tag.")] = None,
    limit: LimitOption = 10,
    output_format: FormatOption = Format.table,
) -> None:
    """Find documents, each with a passage and its place."""
    hits = keyconcept.Collection(db).search(" ".join(query), folder=folder, tag=tag, limit=limit)
    if hits.corrected:
        say(f"Searched for: {hits.corrected}")
    if output_format is Format.jsonl:
        print_records(hits)
    else:
        print("\n".join(f"{hit.score:.2f}  {_quoted(hit, ' (by meaning)' * hit.by_meaning)}" for hit in hits), end="")
    if not hits:
        say("Nothing found.")
    elif hits.total > len(hits) and output_format is Format.table:
        say(f"The best {len(hits):,} of {hits.total:,}. For more, raise --limit.")


def concepts(
    db: DbOption,
    name: Annotated[str | None, typer.Argument(metavar="[CONCEPT]")] = None,
    limit: LimitOption = 30,
    output_format: Annotated[ConceptsFormat, typer.Option("--format", case_sensitive=False)] = ConceptsFormat.table,
) -> None:
    """List a collection's concepts or export their graph, or show one with its definition, neighbours and documents."""
    collection = keyconcept.Collection(db)
    if output_format in (ConceptsFormat.skos, ConceptsFormat.graphml):
        if name is not None:
            raise typer.BadParameter(f"--format {output_format} gives all the concepts", param_hint="CONCEPT")
        print(collection.graph(output_format.value), end="")
        return
    listed = list(collection.concepts(limit=limit)) if name is None else []
    details = None if name is None else collection.concept(name, limit=limit)
    if output_format is ConceptsFormat.jsonl:
        print_records([details] if details else listed)
    elif details:
        _print_details(details)
    else:
        print_table(("documents", "concept", ""), [(str(c.documents), c.text, c.verdict or "") for c in listed], "><<")


def similar(
    document: Annotated[str, typer.Argument(metavar="ID", help="A document's path below the indexed folder.")],
    db: DbOption,
    limit: LimitOption = 10,
    output_format: FormatOption = Format.table,
) -> None:
    """Find the documents that are most like one."""
    found = keyconcept.Collection(db).similar(document, limit=limit)
    if output_format is Format.jsonl:
        print_records(found)
    else:
        print_table(("score", "id", "tags"), [(f"{d.score:.2f}", d.id, ", ".join(d.tags)) for d in found], "><<")


def _quoted(found: "Hit | Defined", remark: str = "") -> str:
    source = ", ".join(dict.fromkeys(filter(None, [found.id, found.title, place_of(found.passage)])))
    return f"{printable(source)}{remark}\n      {printable(found.passage.excerpt)}\n"


def _print_details(details: "ConceptDetails") -> None:
    print(printable(", ".join([details.text, *details.aliases]) + (f" ({details.verdict})" if details.verdict else "")))
    if details.definition:
        passage = details.definition.passage
        print(
            f"\nDefined in {_quoted(details.definition)}"
            if passage.end > passage.start
            else f"\n{printable(passage.text)}\n",
            end="",
        )
    for heading, labels in (("Under", [details.parent] if details.parent else []), ("Over", details.children)):
        if labels:
            print(f"\n{heading}: {printable(', '.join(labels))}")
    if details.related:
        print(f"\nRelated: {printable(', '.join(neighbour.text for neighbour in details.related))}")
    passing = details.mentioned_in - details.documents
    print(f"\nDocuments: {details.documents:,}" + f", and {passing:,} more that mention it in passing" * bool(passing))
    print("".join(f"{hit.score:.2f}  {_quoted(hit)}" for hit in details.mentions), end="")
    if details.mentioned_in > len(details.mentions):
        say(f"The first {len(details.mentions):,} of {details.mentioned_in:,}. For more, raise --limit.")
