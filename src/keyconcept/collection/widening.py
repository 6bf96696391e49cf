"""Mend decisions whose term the first tokenizer cut out of a word: "coli genome", which is "E. coli genome" now."""

from collections.abc import Iterator

import numpy as np
import regex

from keyconcept.collection import contents
from keyconcept.collection.database import Store
from keyconcept.records import Document
from keyconcept.text.batch import TokenBatch
from keyconcept.text.versions import default_language

_CONTEXT_CHARS = 40
_MOST_TEXTS = 20


def widen_cut_terms(store: Store) -> None:
    """A term that is nowhere whole any more is replaced by the phrase that it has become, in findings too."""
    named = (
        "SELECT concept, language FROM decisions UNION SELECT target, language FROM decisions WHERE action = 'merge'"
    )
    for term, language in store.execute(named).fetchall():
        readings = list(_readings(store, term, language))
        if not readings or term in readings:
            continue
        longer, *others = sorted(set(readings), key=lambda phrase: (-readings.count(phrase), phrase))
        asked = {"term": term, "language": language}
        for other in others:
            store.execute(
                """INSERT INTO decisions (action, concept, language, document, file, digest)
                SELECT action, :other, language, document, file, digest FROM decisions
                WHERE concept = :term AND language = :language AND action = 'reject' ORDER BY id""",
                asked | {"other": other},
            )
        for update in (
            "UPDATE decisions SET concept = :longer WHERE concept = :term AND language = :language",
            "UPDATE decisions SET target = :longer WHERE target = :term AND language = :language AND action = 'merge'",
            "UPDATE findings SET label = :longer WHERE concept IN (SELECT concept FROM findings WHERE label = :term)",
        ):
            store.execute(update, asked | {"longer": longer})


def _readings(store: Store, term: str, language: str) -> Iterator[str]:
    """The whole tokens around each occurrence of the term. It ends with the first that is just the term."""
    query = "SELECT number FROM contents JOIN texts ON content = number WHERE language = ? AND instr(text, ?) LIMIT ?"
    pattern = regex.compile(rf"(?<![\w-]){regex.escape(term)}(?![\w-])")
    for (content,) in store.execute(query, (language, term, _MOST_TEXTS)):
        text = contents.load(store, content).text
        for found in pattern.finditer(text):
            begin = max(found.start() - _CONTEXT_CHARS, 0)
            batch = TokenBatch([Document(text[begin : found.end() + _CONTEXT_CHARS])], default_language(language))
            start, stop, is_whole = batch.align(0, np.array([found.span()]) - begin)
            if is_whole[0]:
                yield term
                return
            if stop[0] > start[0] and term in (phrase := batch.written(int(start[0]), int(stop[0]))):
                yield phrase
