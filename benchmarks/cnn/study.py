"""What the experiments share: the data, the scale, and the folder of results."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from benchmarks.results import remember
from keyconcept import Document, read
from keyconcept.text.versions import language_for
from recipes import wikipedia

# A released tokenizer never changes, so neither do the samples.
LANGUAGE = language_for("en", 1)


@dataclass(frozen=True)
class Scale:
    """Sizes count shards of 50,000 training samples; None is all of them."""

    fold_shards: int | None
    fold_epochs: int
    fold_repeats: int
    grid_shards: int | None  # for the test figures of every architecture
    grid_epochs: int
    final_epochs: int  # for the few networks that are trained on all samples


SMALL = Scale(fold_shards=1, fold_epochs=2, fold_repeats=1, grid_shards=4, grid_epochs=2, final_epochs=3)
PAPER = Scale(fold_shards=None, fold_epochs=100, fold_repeats=2, grid_shards=None, grid_epochs=400, final_epochs=400)


@dataclass(frozen=True)
class Study:
    data: Path
    work: Path
    scale: Scale
    spacy_model: str
    vectors: str

    @cached_property
    def articles(self) -> tuple[list[Document], list[Document], list[Document]]:
        """Training, dev and test: the split that the bundled model was trained with."""
        return wikipedia.split(self.data, "en")

    @cached_property
    def ordinary_articles(self) -> list[Document]:
        """The test articles that are neither featured nor on a core topic. Few of their names were met in training."""
        ordinary = {(each.title, each.text) for each in read(self.data / "wikipedia" / "articles.en.02.jsonl.gz")}
        return [article for article in self.articles[2] if (article.title, article.text) in ordinary]

    def remember(self, name: str, compute: Callable[[], Any]) -> Any:
        return remember(self.work / f"{name}.json", compute)
