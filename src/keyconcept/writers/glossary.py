"""A glossary in Markdown: each defined term with its sentence and its place."""

import warnings
from collections.abc import Iterable
from typing import TextIO

from keyconcept.corpus.gathering import gather
from keyconcept.records import Result
from keyconcept.writers.course import citation, title_of
from keyconcept.writers.quoting import inert_markdown


def write(results: Iterable[Result], stream: TextIO) -> None:
    corpus = gather(results)
    stream.write(f"# {inert_markdown(title_of(corpus, 'Glossary'))}\n")
    defined = [(headword, source) for headword in corpus.headwords if (source := headword.defining)]
    for headword, source in defined:
        notes = "; ".join(filter(None, [citation(corpus, source), "proposal" * headword.is_proposal]))
        line = f"**{inert_markdown(headword.heading)}**: {inert_markdown(source.definition)}"
        stream.write(f"\n{line} *({inert_markdown(notes)})*\n" if notes else f"\n{line}\n")
    if corpus.names and not defined:
        warnings.warn("no sentence defines a term, so the glossary is empty. Try --format index", stacklevel=1)
