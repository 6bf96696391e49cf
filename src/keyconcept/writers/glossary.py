"""A glossary in Markdown: each defined term with its sentence and its place."""

import warnings
from typing import TextIO

from keyconcept.corpus.book import Book
from keyconcept.writers.course import cited, title_of, with_acronyms
from keyconcept.writers.quoting import inert_markdown


def write(book: Book, stream: TextIO) -> None:
    stream.write(f"# {inert_markdown(title_of(book, 'Glossary'))}\n")
    for entry in book.entries:
        if entry.definition:
            notes = "; ".join(filter(None, [cited(book, entry.definition), "proposal" * entry.is_proposal]))
            line = f"**{inert_markdown(with_acronyms(entry.name, entry))}**: {inert_markdown(book.wording(entry))}"
            stream.write(f"\n{line} *({inert_markdown(notes)})*\n" if notes else f"\n{line}\n")
    if book.documents and not book.glossary:
        warnings.warn("no sentence defines a term, so the glossary is empty. Try --format index", stacklevel=1)
