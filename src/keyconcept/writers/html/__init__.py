"""One self-contained page: the texts with their concepts highlighted, the ranked list, definitions and a map."""

import base64
import hashlib
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path
from typing import TextIO

from keyconcept.corpus.book import name_of
from keyconcept.corpus.gathering import Corpus, Headword, gather
from keyconcept.records import Result
from keyconcept.writers.course import citation
from keyconcept.writers.html.concept_map import concept_map
from keyconcept.writers.html.text import marked_text

_FOLDER = Path(__file__).parent


def write(results: Iterable[Result], stream: TextIO) -> None:
    results = list(results)
    corpus = gather(results)
    ranked = sorted(corpus.headwords, key=lambda headword: -headword.weight)
    ranks: list[dict[str, int]] = [{} for _ in results]
    for rank, headword in enumerate(ranked):
        for source in headword.sources:
            ranks[source.number][source.concept.key] = rank
    shared, own, script = ((_FOLDER / name).read_text("utf-8") for name in ("text.css", "report.css", "report.js"))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    title = escape(corpus.names[0] if len(results) == 1 else f"Concepts in {len(results)} documents")
    defined = sum(headword.defining is not None for headword in ranked)
    stream.write(f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="keyconcept">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'">
<title>{title}</title>
<style>{shared}{own}</style>
<header><h1>{title}</h1><p>{len(ranked):,} concepts, {defined:,} defined. Choose one to step through its mentions.</p>
</header>
<main>
""")
    for result, its_ranks in zip(results, ranks, strict=True):
        heading = f"<h2>{escape(name_of(result))}</h2>" * (len(results) > 1)
        stream.write(f'<section>{heading}<article dir="auto" lang="{escape(result.language)}">')
        stream.writelines(marked_text(result, its_ranks))
        stream.write("</article></section>\n")
    stream.write(f"</main>\n<aside>{concept_map(ranked)}\n")
    stream.write('<input type="search" placeholder="Filter concepts" aria-label="Filter concepts"><ol>\n')
    stream.writelines(_items(ranked, corpus))
    stream.write(f"</ol></aside>\n<script>{script}</script>\n</html>\n")


def _items(ranked: list[Headword], corpus: Corpus) -> Iterator[str]:
    for rank, headword in enumerate(ranked):
        mentions = headword.mention_count
        badge = "<em>proposal</em>" * headword.is_proposal
        yield f'<li data-concept="{rank}" style="--weight:{headword.weight / (ranked[0].weight or 1):.2f}">'
        yield f'<button>{escape(headword.heading)}</button>{badge}<small title="mentions">{mentions}</small>'
        if source := headword.defining:
            yield f'<p dir="auto">{escape(source.definition)} <cite>{escape(citation(corpus, source))}</cite></p>'
        yield "</li>\n"
