"""A finding is a concept as one document has it. Findings and corrections are all that a corpus is made of."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from keyconcept.corpus.identity import concept_key, implied_names
from keyconcept.records import Concept, Document, Range, Result
from keyconcept.stages.define import PatternDefiner
from keyconcept.stages.detect import Detection
from keyconcept.stages.group import group
from keyconcept.stages.label import labelled_concepts
from keyconcept.stages.rank import ConfidenceRanker, checked_scores
from keyconcept.stages.select import Choice
from keyconcept.text.batch import TokenBatch, batches
from keyconcept.text.codes import base_language
from keyconcept.text.versions import default_language
from keyconcept.text.vocabulary import Term, TermIndex

_NOTHING_DETECTED = Detection(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0, np.float32))
# What only its words brought into a document scores at most this share of the model's weakest finding there.
_SHARE_OF_WEAKEST = 0.9


class Origin(StrEnum):
    MODEL = "model"
    ADDED = "added"  # a correction wants it in every document that holds its words
    KEPT = "kept"  # the model does not give it here, but a correction rests on it and its words are in the text


@dataclass(slots=True)
class Finding:
    document: str
    language: str
    key: str  # `concept_key` of the label
    label: str
    case_is_forced: bool = False  # every mention stands where any word has a capital
    aliases: tuple[str, ...] = ()
    implied_names: tuple[str, ...] = ()
    vocabulary_id: str | None = None
    origin: Origin = Origin.MODEL
    score: float = 0
    in_title: bool = False
    mentions: tuple[Range, ...] = ()
    definition: tuple[float, int, int] | None = None  # how clearly it defines, and its range
    listed_definition: str | None = None  # a vocabulary's


def findings_of(result: Result) -> list[Finding]:
    language = base_language(result.language)
    return [_finding(result.id, result.text, language, concept) for concept in result]


def find_by_words(
    documents: Iterable[tuple[Document, Sequence[Finding]]], terms: Sequence[str], language: str, origin: Origin
) -> Iterator[Finding]:
    """Find the terms that documents hold but do not have among their findings. This needs no model."""
    rules, known = default_language(language), list[Sequence[Finding]]()
    index = TermIndex([Term("", term) for term in terms], rules)

    def texts() -> Iterator[Document]:
        for document, findings in documents:
            known.append(findings)
            yield document

    for part in batches(texts()):
        for document, concepts in zip(part, _every_term(TokenBatch(part, rules), index), strict=True):
            findings = known.pop(0)
            keys = {concept_key(name, language) for each in findings for name in (each.label, *each.aliases)}
            weakest = min((each.score for each in findings if each.origin is Origin.MODEL), default=1)
            for concept in concepts:
                if (found := _finding(document.id, document.text, language, concept)).key not in keys:
                    yield replace(found, origin=origin, score=min(found.score, _SHARE_OF_WEAKEST * weakest))


def _every_term(batch: TokenBatch, index: TermIndex) -> Iterator[tuple[Concept, ...]]:
    """Terms that overlap are all given, so that none depends on what else was looked for."""
    found = group(batch, _NOTHING_DETECTED, index.find(batch))
    choices: list[list[Choice]] = [[] for _ in batch.documents]
    for number, score in enumerate(checked_scores(ConfidenceRanker(), found, _NOTHING_DETECTED).tolist()):
        choices[found.document[number]].append(Choice(number, score, found.occurrences(number)))
    return labelled_concepts(found, choices, PatternDefiner(), _NOTHING_DETECTED, index.terms)


def _finding(document: str, text: str, language: str, concept: Concept) -> Finding:
    mentions, definition = tuple([(each.start, each.end) for each in concept.mentions]), concept.definition
    is_quoted = definition and definition.end > definition.start
    return Finding(
        document,
        language,
        concept_key(concept.text, language),
        concept.text,
        concept.case_is_forced,
        concept.aliases,
        implied_names(concept.text, text, (end for _, end in mentions), language),
        concept.vocabulary_id,
        Origin.MODEL,
        concept.score,
        concept.in_title,
        mentions,
        (definition.score, definition.start, definition.end) if definition and is_quoted else None,
        definition.text if definition and not is_quoted else None,
    )
