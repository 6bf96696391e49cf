"""Gather the findings of many documents, and the user's corrections, into one `Corpus`.

The result for a concept depends only on the findings and corrections that share a name with it. So a collection can
gather again just the part that a change touches.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from keyconcept.corpus import identity
from keyconcept.corpus.corrections import DEFINING_ACTIONS, VERDICTS, Correction, of_concepts
from keyconcept.corpus.findings import Finding, Origin, find_by_words
from keyconcept.corpus.identity import concept_key, typed_keys
from keyconcept.records import Document

Verdict = Literal["accepted", "rejected"]


@dataclass(eq=False, slots=True)
class CorpusConcept:
    """One concept across all documents. One that only corrections name has no findings."""

    language: str
    key: str
    written_label: str  # as the texts have it
    names: dict[str, str]  # a name for each of its keys
    findings: list[Finding]
    # What the user has said of it.
    corrections: list[Correction] = field(default_factory=list)
    given_label: str | None = None
    parent: str | None = None
    sort_as: str | None = None
    defined_by: Correction | None = None  # the last that writes, quotes or drops its definition
    verdict: Verdict | None = None
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # by document, in place of `verdict`

    @property
    def label(self) -> str:
        return self.given_label or self.written_label

    @property
    def definition(self) -> str | None:
        """The user's own words, or else a vocabulary's. Empty if it is to have none."""
        if self.defined_by:
            return self.defined_by.target or ""
        return min(filter(None, (each.listed_definition for each in self.findings)), default=None)

    @property
    def aliases(self) -> list[str]:
        """Its other names, without those that differ from one only in case, number or spaces."""
        names = [
            *self.names.values(),
            *sorted({alias for each in self.findings for alias in each.aliases}, key=_plainest),
        ]
        by_key = {concept_key(name, self.language): name for name in reversed(names)}
        by_key.pop(concept_key(self.label, self.language), None)
        return sorted(by_key.values())

    @property
    def vocabulary_id(self) -> str | None:
        listed = ((each.key != self.key, each.vocabulary_id) for each in self.findings if each.vocabulary_id)
        return min(listed, default=(False, None))[1]

    def verdict_in(self, document: str) -> Verdict | None:
        return self.verdicts.get(document, self.verdict)

    def is_wanted_in(self, document: str) -> bool:
        """A term that a correction names is wanted, unless it is rejected."""
        return self.verdict_in(document) != "rejected" and any(
            each.action not in ("reject", "separate") and each.document in (None, document) for each in self.corrections
        )


class Search(NamedTuple):
    """A term to find by its words: in one document, or in all of them."""

    language: str
    term: str
    document: str | None


class Corpus:
    """The concepts of some documents: which are one, what each is called, and what the user has said of it."""

    def __init__(self, languages: Mapping[str, "_Language"]) -> None:
        self._languages = languages
        self.concepts = [concept for language in languages.values() for concept in language.concepts()]

    def concept_of(self, finding: Finding) -> CorpusConcept:
        return self._languages[finding.language].by_key[finding.key]

    def named(self, name: str, language: str) -> CorpusConcept | None:
        """The concept that a user means by a name, in any form."""
        return self._languages[language].named(name) if language in self._languages else None

    def parent_of(self, concept: CorpusConcept) -> str | None:
        """The label of the concept that the user put it under."""
        parent = self.named(concept.parent, concept.language) if concept.parent else None
        return parent.label if parent and parent is not concept else None

    def findings_in(self, document: str) -> Sequence[Finding]:
        """Best first."""
        return self._by_document.get(document, ())

    @cached_property
    def corrected(self) -> list[CorpusConcept]:
        """The concepts that a correction names."""
        return [concept for concept in self.concepts if concept.corrections]

    def searches(self) -> set[Search]:
        """What must be found by its words for the corrections to hold."""
        return {search for concept in self.corrected for search in _searches(concept)}

    def applied(self) -> Iterator[Correction]:
        """The corrections whose term is in a document that they are for."""
        for concept in self.corrected:
            documents = {None, *(each.document for each in concept.findings)} if concept.findings else set()
            yield from (each for each in concept.corrections if each.document in documents)

    @cached_property
    def _by_document(self) -> dict[str, list[Finding]]:
        by_document = defaultdict(list)
        for finding in (finding for concept in self.concepts for finding in concept.findings):
            by_document[finding.document].append(finding)
        for findings in by_document.values():
            findings.sort(key=lambda each: (-each.score, each.key))
        return by_document


def gather(
    findings: Iterable[Finding],
    corrections: Iterable[Correction] = (),
    *,
    documents: int = 1,
    languages: Iterable[str] = (),
    keys: Mapping[str, str] | None = None,
) -> Corpus:
    """A later correction overrides an earlier one.

    `documents` is the size of the whole corpus, and `languages` are any that it has beside those of the findings.
    `keys` are of the findings that some of the corrections' names are known to mean.
    """
    by_language: defaultdict[str, defaultdict[str, list[Finding]]] = defaultdict(lambda: defaultdict(list))
    for finding in findings:
        by_language[finding.language][finding.key].append(finding)
    corrections, gathered = of_concepts(corrections), {}
    for code in sorted({*by_language, *languages, *(each.language for each in corrections if each.language)}):
        gathered[code] = language = _Language(code, by_language[code], keys or {})
        language.settle([each for each in corrections if each.language in (None, code)], documents)
    return Corpus(gathered)


def gather_with_wanted_terms(
    findings: Sequence[Finding], corrections: Sequence[Correction], documents: Sequence[Document]
) -> Corpus:
    """As `gather`, with the terms that the corrections want and no model found. Each document states its language."""
    languages = {document.language or "" for document in documents}
    corpus = gather(findings, corrections, documents=len(documents), languages=languages)
    if not (searches := corpus.searches()):
        return corpus
    by_id = {document.id: document for document in documents}

    def within(language: str, identifier: str | None) -> list[tuple[Document, Sequence[Finding]]]:
        chosen = [by_id[identifier]] if identifier in by_id else [] if identifier else documents
        return [(each, corpus.findings_in(each.id)) for each in chosen if each.language == language]

    found = {(each.document, each.key): each for each in carry_out(searches, within)}
    return gather([*findings, *found.values()], corrections, documents=len(documents), languages=languages)


def carry_out(
    searches: Iterable[Search], within: Callable[[str, str | None], Iterable[tuple[Document, Sequence[Finding]]]]
) -> Iterator[Finding]:
    """`within` gives one document or all those of a language, each with the findings that it has."""
    terms: defaultdict[tuple[str, str | None], list[str]] = defaultdict(list)
    for language, term, document in searches:
        terms[language, document].append(term)
    for (language, document), its_terms in terms.items():
        origin = Origin.KEPT if document else Origin.ADDED
        yield from find_by_words(within(language, document), sorted(its_terms), language, origin)


def _searches(concept: CorpusConcept) -> Iterator[Search]:
    by_model = [each for each in concept.findings if each.origin is not Origin.ADDED]
    keys, documents = {each.key for each in by_model}, {each.document for each in concept.findings}
    for correction in concept.corrections:
        action, term, document = correction.action, correction.concept, correction.document
        if action in ("reject", "separate") or concept.verdict_in(document or "") == "rejected":
            continue
        if action == "accept" and document:
            if document not in documents:
                yield Search(concept.language, term, document)
        elif action == "add" or (action == "merge" and keys.isdisjoint(typed_keys(term, concept.language))):
            yield Search(concept.language, term, None)
        if not keys and not document:
            yield Search(concept.language, concept.written_label, None)


def _plainest(name: str) -> tuple[int, int, str]:
    return len(name), sum(map(str.isupper, name)), name


class _Language:
    """The concepts of one language, while they are being joined and corrected."""

    def __init__(self, code: str, findings: Mapping[str, list[Finding]], keys: Mapping[str, str]) -> None:
        self._code, self._findings, self._keys = code, findings, keys
        self.by_key: dict[str, CorpusConcept] = {}
        for key, its in findings.items():
            label = identity.label_of([each for each in its if each.origin is Origin.MODEL] or its)
            self.by_key[key] = CorpusConcept(code, key, label, {key: label}, list(its))

    def concepts(self) -> Iterator[CorpusConcept]:
        return (concept for key, concept in self.by_key.items() if key == concept.key)

    def settle(self, corrections: Sequence[Correction], documents: int) -> None:
        kept_apart = {concept_key(each.concept, self._code) for each in corrections if each.action == "separate"}
        for other, key in sorted(identity.joins(self._findings, documents).items()):
            if other not in kept_apart:
                self._merge(self.by_key[other], self.by_key[key])
        for correction in corrections:
            self._apply(correction)

    def named(self, name: str, document: str | None = None) -> CorpusConcept | None:
        """By what the document calls so, by its own key, or by an alias that has one meaning."""
        keys = [self._keys[name]] if name in self._keys else typed_keys(name, self._code)
        aliased = [finding for key in keys for finding in self._by_alias.get(key, ())]
        if name.istitle():  # `Cdf` is not the acronym `CDF`
            aliased = [each for each in aliased if name.upper() not in each.aliases]
        in_document = [each.key for each in aliased if each.document == document]
        if key := next((key for key in (*in_document, *keys) if key in self.by_key), None):
            return self.by_key[key]
        meanings = {self.by_key[each.key] for each in aliased}
        return meanings.pop() if len(meanings) == 1 else None

    @cached_property
    def _by_alias(self) -> dict[str, list[Finding]]:
        by_alias = defaultdict(list)
        for finding in (finding for findings in self._findings.values() for finding in findings):
            for alias in finding.aliases:
                if (key := concept_key(alias, self._code)) != finding.key:
                    by_alias[key].append(finding)
        return by_alias

    def _apply(self, correction: Correction) -> None:
        action, target = correction.action, correction.target or ""
        if action == "separate":
            concept = self._own(correction.concept)
        else:
            concept = self.named(correction.concept, correction.document) or self._own(correction.concept)
        concept.corrections.append(correction)
        if concept.written_label.lower() == correction.concept.lower() and all(
            it.case_is_forced for it in concept.findings
        ):
            concept.written_label = correction.concept  # the texts do not show its case, and the user does
        if action == "merge":
            self._merge(concept, self.named(target) or self._own(target))
        elif action == "rename":  # two concepts under one label would be one to a reader
            self._merge(self._own(target), concept)
            concept.given_label = target
        elif action == "nest":
            concept.parent = target
            (self.named(target) or self._own(target)).corrections.append(correction)
        elif action == "sort":
            concept.sort_as = target
        elif action in DEFINING_ACTIONS:
            concept.defined_by = correction
        elif action in VERDICTS:
            verdict: Verdict = "rejected" if action == "reject" else "accepted"
            if correction.document:
                concept.verdicts[correction.document] = verdict
            else:
                concept.verdict, concept.verdicts = verdict, {}

    def _own(self, name: str) -> CorpusConcept:
        """The concept that has the name's key, which is made if there is none."""
        key = concept_key(name, self._code)
        return self.by_key.setdefault(key, CorpusConcept(self._code, key, name, {key: name}, []))

    def _merge(self, concept: CorpusConcept, into: CorpusConcept) -> None:
        """Acceptance passes to the other concept. A rejection holds only in documents that do not have the other."""
        if concept is into:
            return
        if concept.verdicts:
            has_other = {each.document for each in into.findings}
            passing = {name: it for name, it in concept.verdicts.items() if it == "accepted" or name not in has_other}
            into.verdicts = passing | into.verdicts
        if concept.verdict == "accepted":
            into.verdict = into.verdict or "accepted"
        into.parent, into.sort_as = into.parent or concept.parent, into.sort_as or concept.sort_as
        into.defined_by = into.defined_by or concept.defined_by
        into.names |= concept.names
        into.findings += concept.findings
        into.corrections += concept.corrections
        self.by_key |= dict.fromkeys(concept.names, into)
