"""Concepts and their relations as GraphML, for Gephi, Cytoscape and networkx."""

from typing import TextIO

from keyconcept.corpus.relations.graph import ConceptGraph
from keyconcept.lazy_regex import lazy_regex
from keyconcept.writers.quoting import printable

_NOT_IN_XML = lazy_regex("[\ufffe\uffff]")


def write_graph(graph: ConceptGraph, stream: TextIO) -> None:
    """An edge leads to the broader concept. Between related ones, its direction means nothing."""
    import networkx

    network = networkx.DiGraph()
    for number, (entry, definition) in enumerate(zip(graph.entries, graph.definitions, strict=True)):
        facts = {"label": entry.name, "language": entry.language, "aliases": "|".join(entry.aliases)}
        texts = {
            name: _NOT_IN_XML.sub("", printable(text)) for name, text in (facts | {"definition": definition}).items()
        }
        network.add_node(number, documents=graph.documents[number], **texts)
    network.add_edges_from(graph.broader.items(), relation="broader", weight=1.0)
    network.add_weighted_edges_from(((*pair, round(it, 4)) for pair, it in graph.related.items()), relation="related")
    stream.writelines(f"{line}\n" for line in networkx.generate_graphml(network, named_key_ids=True))
