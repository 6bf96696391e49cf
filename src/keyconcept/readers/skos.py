"""SKOS thesauri, in Turtle, N-Triples, RDF/XML or JSON-LD."""

from collections import defaultdict

from keyconcept.errors import InputError, require
from keyconcept.readers.files import StrPath, format_suffix
from keyconcept.readers.plain import read_text
from keyconcept.text.codes import base_language
from keyconcept.text.vocabulary import Term

SUFFIXES = {".ttl": "TURTLE", ".n3": "TURTLE", ".skos": "TURTLE", ".nt": "N_TRIPLES", ".jsonld": "JSON_LD"}
SUFFIXES |= dict.fromkeys((".rdf", ".xml", ".owl"), "RDF_XML")
_SKOS = "http://www.w3.org/2004/02/skos/core#"
_PREFERRED, _OTHERS = f"{_SKOS}prefLabel", (f"{_SKOS}altLabel", f"{_SKOS}hiddenLabel")
_TYPE, _DEPRECATED = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type", "http://www.w3.org/2002/07/owl#deprecated"
_NO_CONCEPTS = frozenset(_SKOS + kind for kind in ("ConceptScheme", "Collection", "OrderedCollection"))


def read_terms(path: StrPath) -> list[Term]:
    """A term for each concept and language. Deprecated concepts are left out."""
    rdf = require("pyoxigraph", extra="skos")
    labels: dict[tuple[str, str | None], str] = {}
    aliases: defaultdict[tuple[str, str | None], list[str]] = defaultdict(list)
    left_out, definitions = set(), dict[tuple[str, str | None], str]()
    text = read_text(path).lstrip()
    try:
        for statement in rdf.parse(text, getattr(rdf.RdfFormat, SUFFIXES[format_suffix(path)]), lenient=True):
            predicate, target = statement.predicate.value, statement.object
            if predicate == _PREFERRED or predicate in _OTHERS:
                if isinstance(target, rdf.Literal) and (name := " ".join(target.value.split())):
                    key = statement.subject.value, base_language(target.language or "") or None
                    if predicate != _PREFERRED or labels.setdefault(key, name) != name:
                        aliases[key].append(name)
            elif predicate == f"{_SKOS}definition" and isinstance(target, rdf.Literal):
                definitions[statement.subject.value, base_language(target.language or "") or None] = target.value
            elif (predicate == _TYPE and target.value in _NO_CONCEPTS) or (
                predicate == _DEPRECATED and target.value == "true"
            ):
                left_out.add(statement.subject.value)
    except (SyntaxError, ValueError, AttributeError) as error:
        raise InputError(f"{path}: not valid RDF ({error})") from error
    names: defaultdict[str, list[tuple[str | None, list[str]]]] = defaultdict(list)
    for (concept, language), others in aliases.items():
        names[concept].append((language, others))
    return [
        Term(concept, label, _aliases(names.get(concept, []), language), language, definitions.get((concept, language)))
        for (concept, language), label in labels.items()
        if concept not in left_out
    ]


def _aliases(names: list[tuple[str | None, list[str]]], language: str | None) -> tuple[str, ...]:
    return tuple(name for its, others in names if its == language or None in (its, language) for name in others)
