"""A SKOS concept scheme in Turtle, which `--vocabulary` reads back."""

import json
from collections.abc import Iterable
from typing import TextIO
from urllib.parse import quote

import regex

from keyconcept.corpus.counts import shared_passages
from keyconcept.corpus.gathering import Headword, gather
from keyconcept.records import Result
from keyconcept.text.versions import default_language
from keyconcept.writers.course import title_of
from keyconcept.writers.quoting import printable

BASE_URI = "urn:keyconcept:"
IRI = regex.compile(r"[A-Za-z][A-Za-z\d+.-]*:(?:[^\x00-\x20<>\"{}|^`\\%]|%[\dA-Fa-f]{2})*")
_RELATED, _FEWEST_PASSAGES = 3, 2


def write(results: Iterable[Result], stream: TextIO, *, base_uri: str = BASE_URI) -> None:
    corpus = gather(results)
    uris = _uris(corpus.headwords, base_uri)
    related: list[list[int]] = [[] for _ in uris]
    for (one, other), passages in shared_passages(corpus.headwords).most_common():
        if passages >= _FEWEST_PASSAGES and max(len(related[one]), len(related[other])) < _RELATED:
            related[one].append(other)
            related[other].append(one)
    scheme = f"<{base_uri}scheme>"
    stream.write("@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n@prefix dct: <http://purl.org/dc/terms/> .\n")
    stream.write(f"\n{scheme} a skos:ConceptScheme ;\n    dct:title {_literal(title_of(corpus, 'Concepts'))} .\n")
    for headword, uri, others in zip(corpus.headwords, uris, related, strict=True):
        tag = f"@{headword.language}" if regex.fullmatch("[a-z]{2,8}", headword.language) else ""
        facts = [f"skos:inScheme {scheme}", f"skos:prefLabel {_literal(headword.label)}{tag}"]
        facts += [f"skos:altLabel {_literal(name)}{tag}" for name in (*headword.acronyms, *headword.synonyms)]
        if source := headword.defining:
            facts.append(f"skos:definition {_literal(source.definition)}{tag}")
        if headword.vocabulary_id not in (None, headword.label, uri):
            facts.append(f"skos:notation {_literal(headword.vocabulary_id or '')}")
        facts += ['skos:editorialNote "proposal"'] * headword.is_proposal
        facts += [f"skos:related <{uris[other]}>" for other in sorted(others)]
        stream.write(f"\n<{uri}> a skos:Concept ;\n    " + " ;\n    ".join(facts) + " .\n")


def _uris(headwords: list[Headword], base_uri: str) -> list[str]:
    """Where labels that were once one concept share a URI, the plainest keeps it, and the others add their label."""
    uris = [_uri(headword, base_uri) for headword in headwords]
    taken = set()
    for place in sorted(
        range(len(uris)), key=lambda place: (len(headwords[place].label.encode(errors="replace")), place)
    ):
        if uris[place] in taken and uris[place] != headwords[place].vocabulary_id:
            uris[place] += f"/{quote(printable(headwords[place].label), safe='')}"
        taken.add(uris[place])
    return uris


def _uri(headword: Headword, base_uri: str) -> str:
    """People store these, so they rest on the label's key under the first version of the normaliser, for good."""
    if headword.vocabulary_id and IRI.fullmatch(headword.vocabulary_id):
        return headword.vocabulary_id
    key = default_language(headword.language, version=1).phrase_key(headword.label)
    name = quote(printable(key), safe=" ").replace("-", "%2D").replace(" ", "-")
    return f"{base_uri}{quote(printable(headword.language))}/{name}"


def _literal(text: str) -> str:
    """Turtle has JSON's escapes."""
    return json.dumps(printable(text), ensure_ascii=False)
