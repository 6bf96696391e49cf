"""How the writers of a whole book or course name it, and cite its places."""

from keyconcept.corpus.gathering import Corpus, Source
from keyconcept.writers.quoting import place_of


def title_of(corpus: Corpus, kind: str) -> str:
    """`kind` is what is being written, such as "Index"."""
    return f"{kind}: {corpus.names[0]}" if len(corpus.names) == 1 else kind


def citation(corpus: Corpus, source: Source) -> str:
    """Where a definition stands: its document, if there are several, and its place there."""
    place = place_of(source.concept.definition) if source.concept.definition else ""
    parts = [source.name if len(corpus.names) > 1 else "", place if place != source.name else ""]
    return ", ".join(filter(None, parts))
