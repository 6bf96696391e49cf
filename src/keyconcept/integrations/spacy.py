"""The spaCy component `keyconcept`, which spaCy finds through an entry point."""

import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.util import minibatch

from keyconcept.extractor import Extractor
from keyconcept.models.catalog import KINDS
from keyconcept.records import Result
from keyconcept.writers.jsonl import as_record

__all__: list[str] = []
_ANY_LANGUAGE = "xx"


class ConceptComponent:
    """Puts each mention in `doc.spans[spans_key]`, labelled with its concept, best concept first.

    The group's `attrs` has the `scores` of its spans, and the `concepts` as in the JSON lines.
    """

    def __init__(self, spans_key: str, **options: Any) -> None:
        self._spans_key, self._options = spans_key, options
        self._extractor: Extractor | None = None

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        # Not before, since `from_disk` may bring the model.
        self._extractor = self._extractor or Extractor(**self._options)
        for docs in minibatch(stream, batch_size):
            yield from map(self._annotated, docs, self._extractor.extract_many(doc.text for doc in docs))

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """With a copy of the user's model and vocabulary, so that the saved pipeline stands alone."""
        Path(path).mkdir(parents=True, exist_ok=True)
        model, vocabulary, folder = self._options["model"], self._options["vocabulary"], Path(path).resolve()
        if model not in KINDS and Path(model).resolve() != folder / "model":
            shutil.copytree(model, folder / "model", dirs_exist_ok=True)
        if isinstance(vocabulary, str | Path) and Path(vocabulary).resolve().parent != folder / "vocabulary":
            shutil.rmtree(folder / "vocabulary", ignore_errors=True)
            (folder / "vocabulary").mkdir()
            shutil.copy(vocabulary, folder / "vocabulary")

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        if self._options["model"] not in KINDS:
            self._options["model"] = Path(path, "model").resolve()
        if isinstance(vocabulary := self._options["vocabulary"], str | Path):
            self._options["vocabulary"] = Path(path, "vocabulary", Path(vocabulary).name).resolve()
        self._extractor = None
        return self

    def _annotated(self, doc: Doc, result: Result) -> Doc:
        spans: list[Span] = []
        scores = []
        for concept in result:
            for mention in concept.mentions:
                label, identifier = concept.text, concept.vocabulary_id or ""
                if span := doc.char_span(mention.start, mention.end, label, identifier, alignment_mode="expand"):
                    spans.append(span)
                    scores.append(concept.score)
        attrs = {"scores": scores, "concepts": as_record(result)["concepts"]}
        doc.spans[self._spans_key] = SpanGroup(doc, name=self._spans_key, spans=spans, attrs=attrs)
        return doc


@Language.factory(
    "keyconcept",
    assigns=["doc.spans"],
    default_config={
        "spans_key": "keyconcept",
        "model": "fast",
        "top_n": 10,
        "exclude": [],
        "vocabulary": None,
        "vocabulary_only": False,
    },
)
def make_component(
    nlp: Language,
    name: str,
    spans_key: str,
    model: str,
    top_n: int | str | None,
    exclude: list[str],
    vocabulary: str | list[str] | None,
    vocabulary_only: bool,
) -> ConceptComponent:
    return ConceptComponent(
        spans_key,
        model=model,
        top_n=top_n,
        exclude=exclude,
        vocabulary=vocabulary,
        vocabulary_only=vocabulary_only,
        language=None if nlp.lang == _ANY_LANGUAGE else nlp.lang,
    )
