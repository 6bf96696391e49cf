"""A SKOS concept scheme in Turtle, which `--vocabulary` reads back."""

import json
from collections.abc import Sequence
from typing import TextIO
from urllib.parse import quote

import regex

from keyconcept.corpus.book import Book
from keyconcept.corpus.relations.graph import ConceptGraph, graph_of
from keyconcept.lazy_regex import lazy_regex
from keyconcept.records import Entry
from keyconcept.text.keys.version_1 import permanent_key
from keyconcept.writers.course import title_of
from keyconcept.writers.quoting import printable

BASE_URI = "urn:keyconcept:"
IRI = lazy_regex(r"[A-Za-z][A-Za-z\d+.-]*:(?:[^\x00-\x20<>\"{}|^`\\%]|%[\dA-Fa-f]{2})*")


def write(book: Book, stream: TextIO, *, base_uri: str = BASE_URI) -> None:
    write_graph(graph_of(book), stream, title=title_of(book, "Concepts"), base_uri=base_uri)


def write_graph(graph: ConceptGraph, stream: TextIO, *, title: str, base_uri: str = BASE_URI) -> None:
    uris = _uris(graph.entries, base_uri)
    related: list[list[int]] = [[] for _ in uris]
    for one, other in graph.related:
        related[one].append(other)
        related[other].append(one)
    scheme = f"<{base_uri}scheme>"
    stream.write("@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n@prefix dct: <http://purl.org/dc/terms/> .\n")
    stream.write(f"\n{scheme} a skos:ConceptScheme ;\n    dct:title {_literal(title)} .\n")
    for number, (entry, uri, others) in enumerate(zip(graph.entries, uris, related, strict=True)):
        tag = f"@{entry.language}" if regex.fullmatch("[a-z]{2,8}", entry.language) else ""
        facts = [f"skos:inScheme {scheme}", f"skos:prefLabel {_literal(entry.name)}{tag}"]
        facts += [f"skos:altLabel {_literal(name)}{tag}" for name in entry.aliases]
        if definition := graph.definitions[number]:
            facts.append(f"skos:definition {_literal(definition)}{tag}")
        if entry.vocabulary_id not in (None, entry.name, uri):
            facts.append(f"skos:notation {_literal(entry.vocabulary_id or '')}")
        facts += ['skos:editorialNote "proposal"'] * entry.is_proposal
        if number in graph.broader:
            facts.append(f"skos:broader <{uris[graph.broader[number]]}>")
        facts += [f"skos:related <{uris[other]}>" for other in sorted(others)]
        stream.write(f"\n<{uri}> a skos:Concept ;\n    " + " ;\n    ".join(facts) + " .\n")


def _uris(entries: Sequence[Entry], base_uri: str) -> list[str]:
    """Where labels that were once one concept share a URI, the plainest keeps it, and the others add their label."""
    uris = [_uri(entry, base_uri) for entry in entries]
    taken = set()
    for place in sorted(range(len(uris)), key=lambda place: (len(entries[place].name.encode(errors="replace")), place)):
        if uris[place] in taken and uris[place] != entries[place].vocabulary_id:
            uris[place] += f"/{quote(printable(entries[place].name), safe='')}"
        taken.add(uris[place])
    return uris


def _uri(entry: Entry, base_uri: str) -> str:
    """People store these, so they rest on the label's key under the first version of the normaliser, for good."""
    if entry.vocabulary_id and IRI.fullmatch(entry.vocabulary_id):
        return entry.vocabulary_id
    key = permanent_key(entry.name, entry.language)
    name = quote(printable(key), safe=" ").replace("-", "%2D").replace(" ", "-")
    return f"{base_uri}{quote(printable(entry.language))}/{name}"


def _literal(text: str) -> str:
    """Turtle has JSON's escapes."""
    return json.dumps(printable(text), ensure_ascii=False)
