"""One pipeline for each language, assembled from a model and an extractor's options."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import filterfalse
from typing import Any, TypeVar

import numpy as np

from keyconcept.batch_mode import batch_mode
from keyconcept.corpus.corrections import Correction, names_document
from keyconcept.corpus.corrections.applying import Corrector
from keyconcept.frequencies import DocumentCounts
from keyconcept.models import catalog, rankers
from keyconcept.models.model import Model
from keyconcept.records import Document
from keyconcept.stages.pipeline import Pipeline
from keyconcept.stages.select import Selector
from keyconcept.text.batch import TokenBatch
from keyconcept.text.codes import base_language
from keyconcept.text.identify import language_of
from keyconcept.text.language import Language
from keyconcept.text.versions import default_language
from keyconcept.text.vocabulary import Term, TermIndex, terms_in_language

Product = TypeVar("Product")
# Gives one product for each document of a batch. `Pipeline.results` is the usual one.
BatchWork = Callable[[Pipeline, TokenBatch], Iterable[Product]]
_ENGLISH_RANKERS = ("tfidf", "topicalrank")
_MOST_CACHED_PIPELINES = 100


@dataclass(frozen=True, kw_only=True)
class Options:
    """An extractor's arguments, checked, and with their files read."""

    selector: Selector
    exclude: Sequence[str]
    vocabulary: Sequence[Term] | None
    vocabulary_only: bool
    corrections: Sequence[Correction]
    language: str | None
    ranker: str | None
    frequencies: DocumentCounts | None
    explain: bool
    max_chars: int


@dataclass(frozen=True)
class Pipelines:
    model: Model
    options: Options
    _built: dict[tuple[Language, str, tuple[Correction, ...]], Pipeline] = field(default_factory=dict)

    def with_options(self, **changes: Any) -> "Pipelines":
        built = self._built if set(changes) == {"selector"} else {}
        return Pipelines(self.model, replace(self.options, **changes), built)

    def with_language(self, document: Document) -> Document:
        """The document, stating the language that it is read in."""
        language = self.options.language or language_of(document, self.model.language.code)
        return document if language == document.language else replace(document, language=language)

    def work_on(self, work: BatchWork[Product], documents: list[Document]) -> list[Product]:
        """Documents that share a pipeline make one batch, and the products come back in the documents' order."""
        documents = [self.with_language(document) for document in documents]
        scoped = [each for each in self.options.corrections if each.document]
        kinds = [
            (base_language(document.language or ""), *(each for each in scoped if _is_for(each, document)))
            for document in documents
        ]
        products = {}
        for kind in dict.fromkeys(kinds):
            pipeline = replace(self.for_language(*kind), selector=self.options.selector)  # type: ignore[arg-type]
            alike = [document for document, its_kind in zip(documents, kinds, strict=True) if its_kind == kind]
            with batch_mode():
                products[kind] = iter(list(work(pipeline, TokenBatch(alike, pipeline.language))))
        return [next(products[kind]) for kind in kinds]

    def for_language(self, code: str, *for_document: Correction) -> Pipeline:
        """Warns on every call, since a server shows each client its own warnings."""
        model, language, ranker = self.model, self.model.language, self.options.ranker
        if code != language.code and model.hands_on_other_languages:
            model = model if language.is_multilingual and code != "en" else catalog.default_for(code)
            language, ranker = default_language(code, model.language.version), self._ranker_for(code)
        elif code != language.code:
            _warn(f"the model reads {language.code!r}: expect poor concepts in {code!r} text")
        if not (pipeline := self._built.get((language, code, for_document))):
            corrections = [*(each for each in self.options.corrections if not each.document), *for_document]
            pipeline = self._assemble(model, language, ranker, Corrector(corrections, code) if corrections else None)
            if len(self._built) < _MOST_CACHED_PIPELINES:  # a server's clients may name any language
                self._built[language, code, for_document] = pipeline
        return pipeline

    def _ranker_for(self, code: str) -> str | None:
        """The chosen ranker if it suits the language, and otherwise None for the model's own."""
        ranker = self.options.ranker
        if ranker in _ENGLISH_RANKERS and code != "en" and not self.options.frequencies:
            _warn(f"the {ranker} ranker is for English, so {code!r} text gets the learned one")
            return None
        return ranker

    def _assemble(self, model: Model, language: Language, ranker: str | None, corrector: Corrector | None) -> Pipeline:
        options = self.options
        frequencies = options.frequencies.in_language(language).frequencies() if options.frequencies else None
        terms, excluded = terms_in_language(options.vocabulary or (), language.code), options.exclude
        if corrector:
            terms, excluded = (
                [*(each._replace(language=None) for each in terms), *corrector.wanted_terms(terms)],
                [*excluded, *corrector.rejected],
            )
        return Pipeline(
            model.detector,
            rankers.choose(model, ranker, frequencies),
            language,
            tag_order=model.tag_order,
            definer=model.definer,
            excluded=language.term_hashes(excluded),
            excluded_as_words=np.setdiff1d(
                language.term_hashes(filter(str.istitle, excluded)),
                language.term_hashes(filterfalse(str.istitle, excluded)),
                assume_unique=True,
            ),
            vocabulary=TermIndex(terms, language) if terms else None,
            vocabulary_only=options.vocabulary_only,
            explain=options.explain,
            correct=corrector,
        )


def _is_for(correction: Correction, document: Document) -> bool:
    return bool(document.id) and names_document(correction.document or "", document.id)


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=1)
