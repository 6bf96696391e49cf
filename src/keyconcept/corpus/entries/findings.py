"""From a document's table of mentions to its findings, by the rules that label its tags."""

from collections.abc import Mapping, Sequence
from itertools import compress, pairwise

import numpy as np

from keyconcept.arrays import Bools, Hashes
from keyconcept.corpus.entries.mentions import Mentions
from keyconcept.corpus.entries.names import Person
from keyconcept.corpus.findings import Finding
from keyconcept.corpus.identity import concept_key, implied_names
from keyconcept.records import Document
from keyconcept.stages.group import UNLISTED
from keyconcept.stages.label_choice import Labeller
from keyconcept.text.acronyms import acronyms
from keyconcept.text.batch import TokenBatch
from keyconcept.text.codes import base_language
from keyconcept.text.excerpts import plain
from keyconcept.text.vocabulary import Term


class Acronyms:
    """Those that a document introduces. They hold in all its sections, and not only in the one that has the words."""

    def __init__(self, batch: TokenBatch) -> None:
        position, start, stop = np.array(sorted(acronyms(batch), reverse=True), np.int64).reshape(-1, 3).T
        long = batch.span_hashes(start, stop).tolist()
        self._meanings = dict(zip(batch.span_hashes(position, position + 1).tolist(), long, strict=True))
        # By the long form's hash: that form and its acronym, as written.
        self.written = {
            its: (batch.written(first, last), batch.written(at, at + 1))
            for its, at, first, last in zip(long, position.tolist(), start.tolist(), stop.tolist(), strict=True)
        }

    def spelled_out(self, hashes: Hashes, is_short_form: Bools) -> Hashes:
        rows, hashes = np.flatnonzero(is_short_form), hashes.copy()
        hashes[rows] = np.array([self._meanings.get(short, short) for short in hashes[rows].tolist()], np.uint64)
        return hashes


def findings_of_mentions(
    batch: TokenBatch, mentions: Mentions, introduced: Acronyms, terms: Sequence[Term], people: Mapping[int, Person]
) -> dict[int, Finding]:
    """By the hash of their mentions. `batch` is the whole document, and `terms` are those that were looked for."""
    document, labeller = batch.documents[0], Labeller(batch)
    language, order = base_language(document.language or ""), np.argsort(mentions.hash, kind="stable")
    hashes, first = np.unique(mentions.hash[order], return_index=True)
    ends = mentions.end[order].tolist()
    written = [_written(document, begin, end) for begin, end in zip(mentions.begin[order].tolist(), ends, strict=True)]
    is_forced, is_short = mentions.case_is_forced[order].tolist(), mentions.is_short_form[order].tolist()
    is_listed = (mentions.listed[order] != UNLISTED).tolist()
    listed = np.maximum.reduceat(mentions.listed[order], first).tolist()
    findings = {}
    for its_hash, number, (start, stop) in zip(
        hashes.tolist(), listed, pairwise([*first.tolist(), len(order)]), strict=True
    ):
        variants, forced, short = written[start:stop], is_forced[start:stop], is_short[start:stop]
        if its_hash in introduced.written:
            variants, forced, short = (
                [*variants, *introduced.written[its_hash]],
                [*forced, True, False],
                [*short, False, True],
            )
        person = people.get(its_hash)
        if term := terms[number] if number != UNLISTED and terms[number].id else None:
            label, case_is_forced = term.label, False
        elif person:
            label, case_is_forced = person.name, False
        else:
            label, case_is_forced = labeller.label(0, variants, forced, [False] * len(short) if all(short) else short)
        # Any other difference between a term's mentions is one of number or of a formula, or a person's title.
        aliases = {*compress(variants, short), *compress(variants, is_listed[start:stop])}
        findings[its_hash] = Finding(
            document.id,
            language,
            concept_key(label, language),
            label,
            case_is_forced,
            tuple(sorted(aliases)),
            (person.surname,) if person else implied_names(label, document.text, ends[start:stop], language),
            term.id if term else None,
            listed_definition=term.definition if term else None,
        )
    return findings


def _written(document: Document, begin: int, end: int) -> str:
    text = document.text[begin:end]
    return " ".join(text.split()) if text.replace(" ", "").isalnum() else plain(document, begin, end) or text
