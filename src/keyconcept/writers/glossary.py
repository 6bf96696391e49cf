"""A glossary in Markdown: each defined term with its sentence and its place."""

import warnings
from pathlib import Path
from typing import TextIO

from keyconcept.corpus.book import Book, heading_of
from keyconcept.writers.course import cited, markdown_link, markdown_name, markdown_of, title_of
from keyconcept.writers.quoting import inert_markdown


def write(book: Book, stream: TextIO, *, folder: Path = Path()) -> None:
    """Links lead from `folder`."""
    stream.write(f"# {inert_markdown(title_of(book, 'Glossary'))}\n")
    for entry in book.glossary:
        assert entry.definition
        place = cited(book, entry.definition)
        notes = [place and markdown_link(book, entry.definition, place, folder), "proposal" * entry.is_proposal]
        line = f"**{markdown_name(heading_of(entry), entry)}**: {markdown_of(book.pieces(entry.definition))}"
        stream.write(f"\n{line} *({'; '.join(filter(None, notes))})*\n" if any(notes) else f"\n{line}\n")
    if book.documents and not book.glossary:
        warnings.warn("no sentence defines a term, so the glossary is empty. Try --format corrections", stacklevel=1)
