"""Labels in degrees: a key phrase, one that is only acceptable, or a teacher's probability of each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from keyconcept.arrays import Floats, Hashes, Ints, locate
from keyconcept.readers.examples import Example
from keyconcept.records import Document
from keyconcept.stages.group import Candidates
from keyconcept.text.batch import TokenBatch, batches
from keyconcept.text.language import Language

# What an acceptable phrase counts for in a ranking, beside a key phrase.
ACCEPTABLE_WEIGHT = 0.2


class Grade(NamedTuple):
    key: float  # the probability that it is a key phrase
    accepted: float  # that it is key or acceptable
    weight: float  # how much a ranking gains by putting it first


KEY, ACCEPTED, WEIGHT = range(len(Grade._fields))


@dataclass(frozen=True)
class Graded:
    """A document with a grade for each phrase that has one above zero."""

    document: Document
    grades: Mapping[str, Grade]
    # If not, a phrase without a grade is no key phrase, but may be acceptable.
    lists_acceptable: bool = False

    @classmethod
    def of(cls, example: Example) -> "Graded":
        return cls(example.document, dict.fromkeys(example.gold_phrases, Grade(1, 1, 1)))


def graded_batches(documents: Sequence[Graded], language: Language) -> Iterator[tuple[TokenBatch, Sequence[Graded]]]:
    done = 0
    for part in batches(graded.document for graded in documents):
        yield TokenBatch(part, language), documents[done : done + len(part)]
        done += len(part)


def span_grades(batch: TokenBatch, documents: Sequence[Graded], start: Ints, hashes: Hashes) -> Floats:
    """A row of `Grade` for each span, given by its start and its hash."""
    table: dict[int, Grade] = {}
    for number, graded in enumerate(documents):
        for phrase, grade in graded.grades.items():
            spellings = batch.language.term_hashes([phrase])
            for local in batch.localize(spellings, np.full(len(spellings), number)).tolist():
                table[local] = max(grade, table.get(local, grade))
    known = sorted(table)
    rows, has_grade = locate(np.array(known, np.uint64), batch.localize(hashes, batch.document[start]))
    grades = np.zeros((len(start), len(Grade._fields)), np.float32)
    grades[has_grade] = np.array([table[local] for local in known]).reshape(-1, grades.shape[1])[rows[has_grade]]
    return grades


def candidate_grades(candidates: Candidates, documents: Sequence[Graded]) -> Floats:
    """A row of `Grade` for each candidate: the best of its forms', since a label may name it by its acronym."""
    batch, start, stop = candidates.batch, candidates.mentions.start, candidates.mentions.stop
    return candidates.reduce(np.maximum, span_grades(batch, documents, start, batch.span_hashes(start, stop)))
