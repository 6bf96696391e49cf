"""Apply corrections to documents that come one at a time, by gathering each on its own."""

from collections.abc import Sequence
from dataclasses import replace

from keyconcept.corpus.concepts import CorpusConcept, gather
from keyconcept.corpus.corrections import Correction
from keyconcept.corpus.findings import findings_of
from keyconcept.corpus.identity import concept_key, typed_keys
from keyconcept.records import Concept, Definition, Result
from keyconcept.text.batch import TokenBatch
from keyconcept.text.finding_words import WordFinder
from keyconcept.text.versions import variant_key
from keyconcept.text.vocabulary import Term, TermIndex

_THE_DOCUMENT = "this"


class Corrector:
    """The corrections that hold in a document of one language. Those for one document are taken to be for this one."""

    def __init__(self, corrections: Sequence[Correction], language: str) -> None:
        self._language = language
        here = [replace(each, document=each.document and _THE_DOCUMENT) for each in corrections]
        self._named = [each for each in gather((), here, languages=[language]).corrected if each.language == language]
        self._order = {correction: number for number, correction in enumerate(here)}
        self._as_given = dict(zip(here, corrections, strict=True))
        self._names: TermIndex | None = None
        self._by_key = {
            key: concept
            for concept in self._named
            for name in concept.names.values()
            for key in typed_keys(name, language)
        }

    @property
    def rejected(self) -> list[str]:
        """The pipeline leaves these out, so that other concepts take their places."""
        rejected = (concept for concept in self._named if concept.verdict_in(_THE_DOCUMENT) == "rejected")
        return [name for concept in rejected for name in concept.names.values()]

    def wanted_terms(self, vocabulary: Sequence[Term]) -> list[Term]:
        """The pipeline finds these as it finds a vocabulary's terms. Without an id, they take the text's own label."""
        listed = {concept_key(name, self._language) for term in vocabulary for name in (term.label, *term.aliases)}
        wanted = (concept for concept in self._named if concept.is_wanted_in(_THE_DOCUMENT))
        names = ([name for key, name in concept.names.items() if key not in listed] for concept in wanted)
        return [Term("", its[0], tuple(its[1:])) for its in names if its]

    def applicable(self, batch: TokenBatch) -> set[Correction]:
        """The corrections whose term some document of the batch holds."""
        if not self._named:
            return set()
        names = ((*concept.names.values(),) for concept in self._named)
        self._names = self._names or TermIndex([Term("", its[0], its[1:]) for its in names], batch.language)
        found = set(self._names.find(batch).term.tolist())
        return {self._as_given[each] for number in found for each in self._named[number].corrections}

    def __call__(self, result: Result) -> Result:
        findings = findings_of(replace(result, id=_THE_DOCUMENT))
        keys = {concept_key(name, self._language) for each in findings for name in (each.label, *each.aliases)}
        if not (named := {self._by_key[key] for key in keys if key in self._by_key}):
            return result
        corpus = gather(
            findings, sorted((each for it in named for each in it.corrections), key=self._order.__getitem__)
        )
        merged: dict[object, list[Concept]] = {}
        for found, finding in zip(result, findings, strict=True):
            if (concept := corpus.concept_of(finding)).verdict_in(_THE_DOCUMENT) != "rejected":
                merged.setdefault(concept if concept.corrections else id(found), []).append(found)
        concepts = (
            _corrected(it, found, result) if isinstance(it, CorpusConcept) else found[0] for it, found in merged.items()
        )
        return replace(result, concepts=tuple(concepts))


def _corrected(concept: CorpusConcept, found: list[Concept], result: Result) -> Concept:
    """One record for all that the corrections make one concept, in the place of the best."""
    best, label = found[0], concept.label
    mentions = tuple(sorted({each for it in found for each in it.mentions}, key=lambda each: (each.start, each.end)))
    names = {name.lower(): name for it in reversed(found) for name in reversed((it.text, *it.aliases))}
    definition = max(filter(None, (it.definition for it in found)), key=lambda each: each.score, default=None)
    if concept.defined_by and concept.defined_by.action == "quote":
        if quoted := WordFinder(result).sentences(concept.definition or ""):
            definition = Definition.quoted(result, (quoted.start, quoted.end), quoted.start)
    elif concept.definition is not None:
        definition = Definition.written(concept.definition, next(iter(mentions), None)) if concept.definition else None
    return replace(
        best,
        text=label,
        key=next((it.key for it in found if it.text == label), None) or variant_key(label, concept.language),
        in_title=any(it.in_title for it in found),
        aliases=tuple(name for lower, name in reversed(names.items()) if lower != label.lower()),
        mentions=mentions,
        definition=definition,
        vocabulary_id=concept.vocabulary_id,
    )
