"""The public way in: load a model, check the options and the input, and run the pipeline."""

import os
import warnings
from collections.abc import Iterable, Iterator

from keyconcept import catalog
from keyconcept.limits import MAX_CHARS, check_chars
from keyconcept.pipeline import Pipeline
from keyconcept.records import Document, Result
from keyconcept.text.keys import hashes_of


class Extractor:
    """Finds concepts with one model. Picklable, and safe to share between threads.

    `model` is a bundled model's name or a model folder. `top_n=None` gives every concept that the model accepts,
    with mentions that do not overlap. The phrases in `exclude` are never given, in any case or number.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = "fast",
        *,
        top_n: int | None = 10,
        exclude: Iterable[str] = (),
        max_chars: int = MAX_CHARS,
    ) -> None:
        if top_n is not None and top_n < 1:
            raise ValueError(f"top_n is {top_n}, but must be at least 1, or None for all concepts")
        if isinstance(exclude, str):
            raise TypeError(f"exclude takes a list of phrases: write [{exclude!r}]")
        loaded = catalog.load(model)
        excluded = hashes_of(exclude, loaded.language)
        self._pipeline = Pipeline(loaded.detector, loaded.ranker, loaded.language, top_n, excluded)
        self._max_chars = max_chars

    def extract(self, document: Document | str) -> Result:
        return next(self.extract_many([document]))

    def extract_many(self, documents: Iterable[Document | str]) -> Iterator[Result]:
        """Lazily and in order. Faster than a loop over `extract`, with the same results."""
        if isinstance(documents, str):
            raise TypeError("extract_many takes many documents: use extract for one text")
        return self._pipeline.run(map(self._checked, documents))

    def _checked(self, document: Document | str) -> Document:
        if isinstance(document, str):
            document = Document(document)
        elif not isinstance(document, Document):
            raise TypeError(f"expected a str or a Document, not {type(document).__name__}. For files, use read()")
        check_chars(document, self._max_chars, document.id or "the document")
        ours = self._pipeline.language
        if document.language and not document.language.lower().startswith(ours):
            warnings.warn(f"the model reads {ours!r}: expect poor concepts in {document.language!r} text", stacklevel=2)
        return document


def extract(text: str, *, title: str = "", top_n: int | None = 10) -> Result:
    """The concepts of one plain text, best first, by the default model."""
    return Extractor(top_n=top_n).extract(Document(text, title=title) if isinstance(text, str) else text)
