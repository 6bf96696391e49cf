"""One self-contained page: the texts with their concepts highlighted, the ranked list, definitions and a map."""

import base64
import hashlib
import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from keyconcept.corpus.book import Book
from keyconcept.records import Entry
from keyconcept.writers import glossary
from keyconcept.writers.course import cited, with_acronyms
from keyconcept.writers.hidden import shown
from keyconcept.writers.html.concept_map import concept_map
from keyconcept.writers.html.text import escaped, marked_text, marks_by_document

_FOLDER = Path(__file__).parent


def write(book: Book, stream: TextIO, *, folder: Path = Path()) -> None:
    ranked = sorted(book.concepts, key=lambda entry: -entry.score)
    script = _joined("reading.js", "report.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    title = escaped(book.names[0] if len(book.names) == 1 else f"Concepts in {len(book.names):,} documents")
    stream.write(f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="keyconcept">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'">
<title>{title}</title>
<style>{_joined("text.css", "report.css")}</style>
<main class="split reading">
<section class="text" tabindex="0" aria-label="Text"><h1>{title}</h1>
<p class="soft">{len(ranked):,} concepts, {len(book.glossary):,} defined. Choose one to step through its mentions.</p>
""")
    for number, (document, marks) in enumerate(zip(book.documents, marks_by_document(book, ranked), strict=True)):
        name = escaped(book.names[number]) if len(book.names) > 1 else ""
        stream.write(f"<h2>{name}</h2>" if name else "")
        language = escaped(document.language or "")
        stream.write(f'<article dir="auto" lang="{language}" data-name="{name}">')
        stream.writelines(map(shown, marked_text(document, marks)))
        stream.write("</article>\n")
    stream.write('</section>\n<section class="side" aria-label="Concepts">\n')
    if drawing := concept_map(book, ranked):
        stream.write(f"<details open><summary>Map</summary>{drawing}</details>\n")
    stream.write('<p class="actions"><button id="copy">Copy the list</button><button id="list">concepts.txt</button>')
    stream.write(_glossary_button(book, folder) if book.glossary else "")
    stream.write('</p>\n<input type="search" placeholder="Filter concepts" aria-label="Filter concepts">\n')
    stream.write('<ol class="concepts">\n')
    stream.writelines(_items(book, ranked))
    stream.write(f'</ol></section></main>\n<script type="module">{script}</script>\n</html>\n')


def _joined(*names: str) -> str:
    return "".join((_FOLDER / name).read_text("utf-8") for name in names)


def _glossary_button(book: Book, folder: Path) -> str:
    """It holds the file as a JSON string, which keeps every character as the writer gave it."""
    file = io.StringIO()
    glossary.write(book, file, folder=folder)
    return f'<button id="glossary" data-content="{escaped(json.dumps(file.getvalue()))}">glossary.md</button>'


def _items(book: Book, ranked: list[Entry]) -> Iterator[str]:
    # After its title, the glossary has a paragraph for each entry. So the script can leave out those struck out.
    paragraphs = {(entry.language, entry.name): number for number, entry in enumerate(book.glossary, 1)}
    for rank, entry in enumerate(ranked):
        stretches = book.stretches_of(entry)
        written = (book.documents[number].text[start:end] for number, start, end in stretches)
        names = "|".join(sorted({name.lower() for name in (entry.name, *entry.aliases, *written)}))
        label = escaped(with_acronyms(entry.name, entry))
        badge = '<em class="soft">proposal</em>' * entry.is_proposal
        yield (
            f'<li data-concept="{rank}" data-names="{escaped(names)}"><div class="row">'
            f'<button class="name">{label}</button>{badge}'
            f'<small class="soft" title="Mentions">{len(stretches):,}</small>'
            f'<span class="score" style="--score:{entry.score:.2f}"></span>'
            f'<button class="strike" aria-pressed="false" aria-label="Strike out {label}">✕</button></div>'
        )
        if entry.definition:
            yield (
                f'<p dir="auto" data-paragraph="{paragraphs[entry.language, entry.name]}">'
                f"{escaped(book.wording(entry))} <cite>{escaped(cited(book, entry.definition))}</cite></p>"
            )
        yield "</li>\n"
