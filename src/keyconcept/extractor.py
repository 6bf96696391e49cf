"""The public way in: load a model, check the options and the input, and run the pipeline."""

import operator
import os
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

from keyconcept import catalog
from keyconcept.catalog import rankers
from keyconcept.errors import InputError, ModelError
from keyconcept.frequencies import count_frequencies, load_frequencies
from keyconcept.limits import MAX_CHARS, check_chars
from keyconcept.models.detector import Explainer
from keyconcept.output import replaced_file
from keyconcept.pipeline import Pipeline
from keyconcept.records import Document, Result
from keyconcept.text.keys import hashes_of
from keyconcept.text.tokens import base_language


class Extractor:
    """Finds concepts with one model. Picklable, and safe to share between threads.

    `model` is a bundled model's name or a model folder. `top_n=None` gives every concept that the model accepts,
    with mentions that do not overlap. The phrases in `exclude` are never given, in any case or number.
    `ranker` replaces the model's own, and `frequencies` is a file from `save_frequencies` for TF-IDF to use.
    `explain` gives each mention an `Explanation`, and needs a `gacen` model.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = "fast",
        *,
        top_n: int | None = 10,
        exclude: Iterable[str] = (),
        ranker: str | None = None,
        frequencies: str | os.PathLike[str] | None = None,
        explain: bool = False,
        max_chars: int = MAX_CHARS,
    ) -> None:
        if top_n is not None and operator.index(top_n) < 1:
            raise ValueError(f"top_n is {top_n}, but must be at least 1, or None for all concepts")
        if isinstance(exclude, str):
            raise TypeError(f"exclude takes a list of phrases: write [{exclude!r}]")
        exclude = list(exclude)
        if not all(isinstance(phrase, str) for phrase in exclude):
            raise TypeError("exclude takes a list of strings")
        loaded = catalog.load(model)
        excluded = hashes_of(exclude, loaded.language)
        counted = None if frequencies is None else load_frequencies(frequencies, loaded.language)
        explainer = loaded.detector if explain and isinstance(loaded.detector, Explainer) else None
        if explain and not explainer:
            raise ModelError(f"{os.fspath(model)}: cannot explain its mentions. Only a gacen model can")
        chosen = rankers.choose(loaded, ranker, counted)
        self._pipeline = Pipeline(loaded.detector, chosen, loaded.language, top_n, excluded, explainer)
        self._max_chars = max_chars

    def extract(self, document: Document | str) -> Result:
        return next(self.extract_many([document]))

    def extract_many(self, documents: Iterable[Document | str]) -> Iterator[Result]:
        """Lazily and in order. Faster than a loop over `extract`, with the same results."""
        if isinstance(documents, str):
            raise TypeError("extract_many takes many documents: use extract for one text")
        return self._pipeline.run(map(self._checked, documents))

    def score_phrases(self, phrases: Iterable[str]) -> list[float]:
        """How likely each bare phrase is to name a concept. An empty one, or one over seven words, scores 0."""
        if isinstance(phrases, str):
            raise TypeError(f"score_phrases takes a list of phrases: write [{phrases!r}]")
        return list(self._pipeline.score_whole(map(self._checked, phrases)))

    def save_frequencies(self, documents: Iterable[Document | str], path: str | os.PathLike[str]) -> None:
        """Count how many of the documents hold each phrase that the model accepts."""
        with replaced_file(Path(path)) as stream:
            tally = count_frequencies(map(self._checked, documents), self._pipeline.detector, self._pipeline.language)
            if not tally.documents:
                raise InputError(f"there are no documents to count, so {path} was not written")
            tally.write(stream)

    def _checked(self, document: Document | str) -> Document:
        if isinstance(document, str):
            document = Document(document)
        elif not isinstance(document, Document):
            raise TypeError(f"expected a str or a Document, not {type(document).__name__}. For files, use read()")
        if not isinstance(document.text, str) or not isinstance(document.title, str):
            raise TypeError("a document's text and title must be strings. For a file, use read()")
        check_chars(document, self._max_chars, document.id or "the document")
        ours = self._pipeline.language
        if document.language and base_language(document.language) != ours:
            warnings.warn(f"the model reads {ours!r}: expect poor concepts in {document.language!r} text", stacklevel=2)
        return document


def extract(text: str, *, title: str = "", top_n: int | None = 10) -> Result:
    """The concepts of one plain text, best first, by the default model."""
    return Extractor(top_n=top_n).extract(Document(text, title=title))
