"""The front door: check the options and the input, and send each document down the pipeline for its language.

The functions below `extract` are for the package's own commands, collections and integrations, and are not public.
"""

import hashlib
import operator
import os
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from copy import copy
from dataclasses import replace
from functools import partial
from itertools import chain, repeat
from pathlib import Path
from typing import Any, Literal

import numpy as np

from keyconcept.corpus.corrections import Correction, warn_of_unapplied
from keyconcept.corpus.corrections.applying import Corrector
from keyconcept.corpus.corrections.reading import Corrections, read_corrections
from keyconcept.errors import InputError, ModelError
from keyconcept.frequencies import DocumentCounts, read_counts
from keyconcept.limits import MAX_CHARS, check_chars
from keyconcept.models import catalog
from keyconcept.models.model import Model
from keyconcept.output import replaced_file
from keyconcept.parallel import in_order
from keyconcept.pipelines import BatchWork, Options, Pipelines, Product
from keyconcept.readers.strings import read_string
from keyconcept.readers.vocabulary import read_vocabulary
from keyconcept.records import Document, Result
from keyconcept.stages.pipeline import Pipeline
from keyconcept.stages.select import AllAccepted, Selector, TagsAndDefinedTerms, TopTags
from keyconcept.text.batch import LONGEST_PHRASE, TokenBatch, batches
from keyconcept.text.codes import UNDETERMINED, checked_language
from keyconcept.text.identify import language_of
from keyconcept.text.vocabulary import Term

TopN = int | Literal["auto"] | None


class Extractor:
    """Finds concepts with one model. Picklable, and safe to share between threads.

    `model` is a bundled model's name or a model folder. `top_n=None` gives every concept that the model accepts,
    with mentions that do not overlap; `"auto"` gives more tags for a longer text, and every term that it defines.
    The phrases in `exclude` are never given, in any case or number. `vocabulary` is a file or a list of terms to
    prefer, or with `vocabulary_only` to keep to. `corrections` is a corrections file, or a list of its items.
    `language` overrides what each document says or seems to be in.
    `ranker` replaces the model's own, and `frequencies` is a file from `save_frequencies` for TF-IDF to use.
    `explain` gives each mention an `Explanation`, and needs a `gacen` model.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | Model = "fast",
        *,
        top_n: TopN = 10,
        exclude: Iterable[str] = (),
        vocabulary: str | os.PathLike[str] | Iterable[str] | None = None,
        vocabulary_only: bool = False,
        corrections: Corrections | None = None,
        language: str | None = None,
        ranker: str | None = None,
        frequencies: str | os.PathLike[str] | None = None,
        explain: bool = False,
        max_chars: int = MAX_CHARS,
    ) -> None:
        if isinstance(exclude, str):
            raise TypeError(f"exclude takes a list of phrases: write [{exclude!r}]")
        if vocabulary_only and vocabulary is None:
            raise ValueError("vocabulary_only needs a vocabulary")
        options = Options(
            selector=selector_for(top_n),
            exclude=_strings(exclude, "exclude"),
            vocabulary=None if vocabulary is None else _terms(vocabulary),
            vocabulary_only=vocabulary_only,
            corrections=read_corrections(corrections),
            language=None if language is None else checked_language(language),
            ranker=ranker,
            frequencies=None if frequencies is None else read_counts(frequencies),
            explain=explain,
            max_chars=max_chars,
        )
        model = model if isinstance(model, Model) else catalog.load(model)
        if explain and not model.can_explain:
            raise ModelError("this model cannot explain its mentions. Only a gacen model can")
        self._pipelines = Pipelines(model, options)
        self._pipelines.for_language(model.language.code)  # so that a ranker which does not suit is refused now

    def extract(self, document: Document | str) -> Result:
        return next(self.extract_many([document]))

    def extract_many(self, documents: Iterable[Document | str], *, jobs: int = 1) -> Iterator[Result]:
        """Lazily and in order, in `jobs` processes. Faster than a loop over `extract`, with the same results."""
        if operator.index(jobs) < 1:
            raise ValueError(f"jobs is {jobs}, but must be at least 1")
        if isinstance(documents, str):
            raise TypeError("extract_many takes many documents: use extract for one text")
        return map_batches(self, documents, Pipeline.results, jobs=jobs)

    def score_phrases(self, phrases: Iterable[str]) -> list[float]:
        """How likely each bare phrase is to name a concept. An empty one, or one over seven words, scores 0."""
        if isinstance(phrases, str):
            raise TypeError(f"score_phrases takes a list of phrases: write [{phrases!r}]")
        documents = list(map(self._checked, phrases))
        model, given = model_of(self), options_of(self).language
        own, scores = given or model.language.code, np.zeros(len(documents))
        is_open = not given and model.hands_on_other_languages
        languages = np.array([language_of(each, own) if is_open else own for each in documents])
        for code in set(languages.tolist()):
            rows, pipeline = np.flatnonzero(languages == code), self._pipelines.for_language(code)
            for part in batches(documents[row] for row in rows):
                batch, own_rows, rows = TokenBatch(part, pipeline.language), rows[: len(part)], rows[len(part) :]
                start, stop = batch.body_start, batch.body_stop
                fits = (start < stop) & (stop - start <= LONGEST_PHRASE)
                scores[own_rows[fits]] = pipeline.detector.score_spans(batch, start[fits], stop[fits])
        return list(scores.round(4).tolist())

    def save_frequencies(self, documents: Iterable[Document | str], path: str | os.PathLike[str]) -> None:
        """Count how many of the documents hold each phrase that the model accepts."""
        with replaced_file(Path(path)) as stream:
            counts = count_phrases(self, documents)
            if not counts.documents:
                raise InputError(f"there are no documents to count, so {path} was not written")
            counts.write(stream)

    def _checked(self, document: Document | str) -> Document:
        if isinstance(document, str):
            document = Document(document)
        elif not isinstance(document, Document):
            raise TypeError(f"expected a str or a Document, not {type(document).__name__}. For files, use read()")
        if not isinstance(document.text, str) or not isinstance(document.title, str):
            raise TypeError("a document's text and title must be strings. For a file, use read()")
        check_chars(len(document.title) + len(document.text), options_of(self).max_chars, document.id or "the document")
        return document


def extract(
    text: str,
    *,
    title: str = "",
    top_n: TopN = 10,
    language: str | None = None,
    format: str = "text",
    corrections: Corrections | None = None,
) -> Result:
    """The concepts of one text, best first, by the default model. `format` may be "markdown" or "html"."""
    document = Document(text) if format == "text" else read_string(text, format=format)
    extractor = Extractor(top_n=top_n, language=language, corrections=corrections)
    return extractor.extract(replace(document, title=title or document.title))


def selector_for(top_n: TopN) -> Selector:
    if top_n is None:
        return AllAccepted()
    if top_n == "auto":
        return TagsAndDefinedTerms()
    if operator.index(top_n) < 1:
        raise ValueError(f"top_n is {top_n}, but must be at least 1, or None for all concepts")
    return TopTags(operator.index(top_n))


def map_batches(
    extractor: Extractor, documents: Iterable[Document | str], work: BatchWork[Product], *, jobs: int = 1
) -> Iterator[Product]:
    """One product for each document, lazily and in order. With several `jobs`, `work` runs in other processes."""
    checked = batches(map(extractor._checked, documents))
    return chain.from_iterable(in_order(partial(extractor._pipelines.work_on, work), checked, jobs))


def map_all(
    extractor: Extractor, documents: Iterable[Document | str], work: BatchWork[Product], *, jobs: int = 1
) -> Iterator[Product]:
    """As `map_batches`, for documents that are all that the corrections are meant for. It names those that fit none."""
    applied: set[Correction] = set()
    for product, fitting in map_batches(extractor, documents, partial(_with_applied, work), jobs=jobs):
        applied.update(fitting)
        yield product
    warn_of_unapplied([each for each in options_of(extractor).corrections if each not in applied])


def _with_applied(
    work: BatchWork[Product], pipeline: Pipeline, batch: TokenBatch
) -> Iterator[tuple[Product, Collection[Correction]]]:
    applied = pipeline.correct.applicable(batch) if isinstance(pipeline.correct, Corrector) else ()
    return zip(work(pipeline, batch), chain([applied], repeat(())), strict=False)


def count_phrases(extractor: Extractor, documents: Iterable[Document | str]) -> DocumentCounts:
    counts = DocumentCounts()

    def add(pipeline: Pipeline, batch: TokenBatch) -> Iterable[Document]:
        counts.add(batch, pipeline.detector)
        return batch.documents

    deque(map_batches(extractor, documents, add), maxlen=0)
    return counts


def with_options(extractor: Extractor, **changes: Any) -> Extractor:
    """A copy with other `Options`. One that differs only in its selector costs next to nothing."""
    other = copy(extractor)
    other._pipelines = extractor._pipelines.with_options(**changes)
    return other


def options_of(extractor: Extractor) -> Options:
    return extractor._pipelines.options


def model_of(extractor: Extractor) -> Model:
    return extractor._pipelines.model


def with_language(extractor: Extractor, document: Document) -> Document:
    return extractor._pipelines.with_language(document)


def fingerprint(extractor: Extractor) -> str:
    """Changes with anything that could change a result: the release, the weights, the dictionaries or the options."""
    from importlib.metadata import version

    models = model_of(extractor).source, catalog.default_source("en"), catalog.default_source(UNDETERMINED)
    releases = [version(name) for name in ("keyconcept", "icu4py", "simplemma")]
    facts = releases, models, replace(options_of(extractor), max_chars=0)
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]


def _strings(values: Iterable[str], name: str) -> list[str]:
    listed = list(values)
    if not all(isinstance(value, str) for value in listed):
        raise TypeError(f"{name} takes a list of strings")
    return listed


def _terms(vocabulary: str | os.PathLike[str] | Iterable[str]) -> list[Term]:
    if isinstance(vocabulary, str | os.PathLike):
        return read_vocabulary(vocabulary)
    labels = filter(None, map(str.strip, _strings(vocabulary, "vocabulary")))
    if not (terms := [Term(label, label) for label in labels]):
        raise ValueError("the vocabulary is empty")
    return terms
