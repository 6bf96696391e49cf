"""`keyconcept search`, `concepts` and `similar`: the questions that a collection answers."""

from typing import TYPE_CHECKING, Annotated

import typer

from keyconcept.cli.answers import DbOption, Format, FormatOption, LimitOption, print_records, print_table
from keyconcept.cli.console import say
from keyconcept.writers.quoting import place_of, printable

if TYPE_CHECKING:
    from keyconcept.collection.concepts import Defined, Profile
    from keyconcept.collection.search import Hit


def search(
    query: Annotated[list[str], typer.Argument(metavar="QUERY", help="A concept, some words, or a question.")],
    db: DbOption,
    limit: LimitOption = 10,
    output_format: FormatOption = Format.table,
) -> None:
    """Find documents, each with a passage and its place."""
    from keyconcept.collection import search, store

    with store.reading(db) as collection:
        answer = search.find(collection, " ".join(query), limit)
    hits = answer.hits
    if answer.corrected:
        say(f"Searched for: {answer.corrected}")
    if output_format is Format.jsonl:
        print_records(hits)
    else:
        print("\n".join(f"{hit.score:.2f}  {_quoted(hit)}" for hit in hits), end="")
    if not hits:
        say("Nothing found.")
    elif answer.total > len(hits) and output_format is Format.table:
        say(f"The best {len(hits):,} of {answer.total:,}. For more, raise --limit.")


def concepts(
    db: DbOption,
    name: Annotated[str | None, typer.Argument(metavar="[CONCEPT]")] = None,
    limit: LimitOption = 30,
    output_format: FormatOption = Format.table,
) -> None:
    """List a collection's concepts, or show one with its definition, related concepts and documents."""
    from keyconcept.collection import concepts, names, store

    with store.reading(db) as collection:
        listed = concepts.listed(collection, limit) if name is None else []
        profile = None if name is None else concepts.profile(collection, names.concept_named(collection, name), limit)
    if output_format is Format.jsonl:
        print_records([profile] if profile else listed)
    elif profile:
        _print_profile(profile)
    else:
        print_table(("documents", "concept", ""), [(str(c.documents), c.text, c.verdict or "") for c in listed], "><<")


def similar(
    document: Annotated[str, typer.Argument(metavar="ID", help="A document's path below the indexed folder.")],
    db: DbOption,
    limit: LimitOption = 10,
    output_format: FormatOption = Format.table,
) -> None:
    """Find the documents that are most like one."""
    from keyconcept.collection import documents, names, store

    with store.reading(db) as collection:
        found = documents.similar(collection, names.content_named(collection, document), limit)
    if output_format is Format.jsonl:
        print_records(found)
    else:
        print_table(("score", "id", "tags"), [(f"{d.score:.2f}", d.id, ", ".join(d.tags)) for d in found], "><<")


def _quoted(found: "Hit | Defined") -> str:
    source = ", ".join(dict.fromkeys(filter(None, [found.id, found.title, place_of(found.passage)])))
    return f"{printable(source)}\n      {printable(found.passage.excerpt)}\n"


def _print_profile(profile: "Profile") -> None:
    print(printable(", ".join([profile.text, *profile.aliases]) + (f" ({profile.verdict})" if profile.verdict else "")))
    if profile.definition:
        print(f"\nDefined in {_quoted(profile.definition)}", end="")
    if profile.related:
        print(f"\nRelated: {printable(', '.join(neighbour.text for neighbour in profile.related))}")
    print(f"\nDocuments: {profile.documents:,}")
    print("".join(f"{hit.score:.2f}  {_quoted(hit)}" for hit in profile.mentions), end="")
