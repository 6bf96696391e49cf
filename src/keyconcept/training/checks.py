"""Match labels to their texts before any training, and say how many were found."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from keyconcept.arrays import Hashes, locate
from keyconcept.errors import InputError
from keyconcept.models.tags import LONGEST_LABEL
from keyconcept.readers.examples import Example
from keyconcept.records import Document
from keyconcept.text.codes import base_language
from keyconcept.text.identify import language_of
from keyconcept.text.language import Language
from keyconcept.training.labels import in_batches, phrase_spans


@dataclass(frozen=True)
class Checked:
    examples: list[Example]
    findings: list[str]


def main_language(documents: Iterable[Document]) -> str:
    """That of most of the first documents."""
    languages = Counter(base_language(language_of(document)) for document in islice(documents, 50))
    return languages.most_common(1)[0][0] if languages else "en"


def check_labels(examples: Sequence[Example], terms: Sequence[str] | None, language: Language) -> Checked:
    """The examples to learn from. Listed terms become phrases of each document that holds them."""
    if not examples:
        raise InputError("the corpus holds no documents")
    if terms is not None:
        if not terms:
            raise InputError("the term list is empty")
        return _with_terms(examples, terms, language)
    if any(example.spans for example in examples):
        # Among marked documents, one without marks or tags says that it holds no concept.
        return _with_spans([e if e.spans or e.phrases else replace(e, spans=()) for e in examples], language)
    if not any(example.phrases for example in examples):
        raise InputError('no document has labels. Give each "spans" or "tags", or give a term list with --terms')
    return _with_tags(examples, language)


def _with_spans(examples: list[Example], language: Language) -> Checked:
    total, exact, first_miss = 0, 0, ""
    for batch, part in in_batches(examples, language):
        for index, example in enumerate(part):
            spans = np.array(example.spans or (), np.int64).reshape(-1, 2)
            fits = batch.align(index, spans)[2]
            total, exact = total + len(spans), exact + int(fits.sum())
            if not first_miss and not fits.all():
                start, end = spans[~fits][0].tolist()
                first_miss = (
                    f"{example.place_of((start, end))}: [{start}, {end}] is {example.document.text[start:end]!r}"
                )
    found = f"{exact:,} of {total:,} spans start and end at word boundaries"
    if exact < total / 2:
        raise InputError(f"only {found} ({first_miss}). Offsets count characters of the text from 0, the end excluded")
    widened = [f"The others cut through a word. The first: {first_miss}"] if first_miss else []
    return Checked(examples, [f"{found}, in {len(examples):,} documents.", *widened])


def _with_tags(examples: Sequence[Example], language: Language) -> Checked:
    tagged = [example for example in examples if example.phrases is not None]
    missing: list[str] = []
    for batch, part in in_batches(tagged, language):
        start, stop = phrase_spans(batch, part)
        hashes, document = batch.span_hashes(start, stop), batch.document[start]
        for index, example in enumerate(part):
            missing += _absent(example.gold_phrases, np.unique(hashes[document == index]), language)
    findings = _findings(sum(len(example.gold_phrases) for example in tagged), missing)
    if len(tagged) < len(examples):
        findings.append(f"{len(examples) - len(tagged):,} documents have no tags and are left out.")
    return Checked(tagged, findings)


def _with_terms(examples: Sequence[Example], terms: Sequence[str], language: Language) -> Checked:
    wanted = language.term_hashes(terms)
    labelled, present = [], []
    for batch, part in in_batches(examples, language):
        start, stop = batch.find(wanted, LONGEST_LABEL, local=False)
        present.append(np.unique(batch.span_hashes(start, stop)))
        phrases = [dict.fromkeys(example.gold_phrases) for example in part]
        for first, last in zip(start.tolist(), stop.tolist(), strict=True):
            phrases[batch.document[first]][batch.written(first, last)] = None
        labelled += [replace(e, phrases=tuple(found), spans=None) for e, found in zip(part, phrases, strict=True)]
    return Checked(labelled, _findings(len(terms), _absent(terms, np.unique(np.concatenate(present)), language)))


def _absent(phrases: Sequence[str], present: Hashes, language: Language) -> list[str]:
    return [phrase for phrase in phrases if not locate(present, language.term_hashes([phrase]))[1].any()]


def _findings(total: int, missing: list[str]) -> list[str]:
    found = f"{total - len(missing):,} of {total:,} terms found in the text."
    some = f"Not found: {', '.join(map(repr, missing[:3]))}{', ...' if len(missing) > 3 else ''}"
    if len(missing) == total:
        raise InputError(f"{found} {some}. Check that the labels belong to these documents")
    return [found, some] if missing else [found]
