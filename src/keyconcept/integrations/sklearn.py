"""A scikit-learn transformer whose features are concepts."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, Literal, Self

import numpy as np

from keyconcept.errors import require
from keyconcept.extractor import Extractor
from keyconcept.records import Concept, Document, Result
from keyconcept.text.versions import variant_key

require("sklearn", extra="sklearn")
from scipy.sparse import csr_matrix  # noqa: E402
from sklearn.base import BaseEstimator, TransformerMixin  # noqa: E402
from sklearn.utils.validation import check_is_fitted  # noqa: E402

__all__ = ["ConceptVectorizer"]


class ConceptVectorizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Texts to a sparse matrix with a column for each concept that `fit` met in at least `min_df` of them.

    As in `CountVectorizer`, a float `min_df` is a share.

    A cell is the number of mentions or, with `weighting="score"`, the concept's score. The other options are
    those of `Extractor`, and by default every accepted concept counts.
    """

    def __init__(
        self,
        *,
        model: str | os.PathLike[str] = "fast",
        top_n: int | Literal["auto"] | None = None,
        weighting: Literal["count", "score"] = "count",
        min_df: float = 1,
        exclude: Iterable[str] = (),
        vocabulary: str | os.PathLike[str] | Iterable[str] | None = None,
        vocabulary_only: bool = False,
        language: str | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.model = model
        self.top_n = top_n
        self.weighting = weighting
        self.min_df = min_df
        self.exclude = exclude
        self.vocabulary = vocabulary
        self.vocabulary_only = vocabulary_only
        self.language = language
        self.n_jobs = n_jobs

    def fit(self, X: Iterable[str | Document], y: Any = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Iterable[str | Document], y: Any = None) -> Any:
        if self.weighting not in ("count", "score"):
            raise ValueError(f'weighting is {self.weighting!r}, but must be "count" or "score"')
        options = ("top_n", "exclude", "vocabulary", "vocabulary_only", "language")
        self.extractor_ = Extractor(self.model, **{name: getattr(self, name) for name in options})
        rows, uses = [], Counter[tuple[str, str]]()
        aliases: dict[str, str] = {}
        for result in self._results(X):
            rows.append(self._row(result))
            aliases |= {variant_key(alias, result.language): c.key for c in result for alias in c.aliases}
            uses.update((concept.key, concept.text) for concept in result)
        document_frequency = Counter(key for row in rows for key in row)
        labels: dict[str, str] = {}
        for key, label in sorted(uses, key=lambda pair: (-uses[pair], len(pair[1]), pair[1].swapcase())):
            labels.setdefault(key, label)
        fewest = self.min_df * len(rows) if isinstance(self.min_df, float) else self.min_df
        kept = {key: label for key, label in labels.items() if document_frequency[key] >= fewest}
        if not kept:
            raise ValueError("empty vocabulary: no concept is in enough of the documents")
        self.vocabulary_ = {label: column for column, label in enumerate(sorted(set(kept.values())))}
        self.columns_ = {key: self.vocabulary_[label] for key, label in kept.items()}
        # A later text may use an acronym without spelling it out.
        self.columns_ = {alias: self.columns_[key] for alias, key in aliases.items() if key in kept} | self.columns_
        return self._matrix(rows)

    def transform(self, X: Iterable[str | Document]) -> Any:
        check_is_fitted(self, "columns_")
        return self._matrix(list(map(self._row, self._results(X))))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self, "columns_")
        return np.array(list(self.vocabulary_), object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _results(self, documents: Iterable[str | Document]) -> Iterator[Result]:
        if isinstance(documents, str) or getattr(documents, "ndim", 1) != 1:
            raise ValueError("expected a list or a single column of texts")
        jobs = self.n_jobs or 1
        return self.extractor_.extract_many(
            documents, jobs=jobs if jobs > 0 else max((os.cpu_count() or 1) + 1 + jobs, 1)
        )

    def _row(self, result: Result) -> dict[str, float]:
        return {concept.key: self._weight(concept) for concept in result}

    def _weight(self, concept: Concept) -> float:
        return concept.score if self.weighting == "score" else len(concept.mentions) + concept.in_title

    def _matrix(self, rows: list[dict[str, float]]) -> Any:
        cells = [
            (weight, number, self.columns_[key])
            for number, row in enumerate(rows)
            for key, weight in row.items()
            if key in self.columns_
        ]
        weights, numbers, columns = zip(*cells, strict=True) if cells else ((), (), ())
        kind = np.float64 if self.weighting == "score" else np.int64
        return csr_matrix((weights, (numbers, columns)), shape=(len(rows), len(self.vocabulary_)), dtype=kind)
