"""What the experiments share: the data, the scale, and results kept on disk so that a stopped run goes on."""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from keyconcept import Document
from keyconcept.training.workspace import replacing
from recipes import wikipedia


@dataclass(frozen=True)
class Scale:
    fold_shards: int | None  # of 50,000 training samples each; None for all
    fold_epochs: int
    fold_repeats: int
    final_epochs: int


SMALL = Scale(fold_shards=2, fold_epochs=2, fold_repeats=1, final_epochs=3)
PAPER = Scale(fold_shards=None, fold_epochs=100, fold_repeats=2, final_epochs=400)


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

    def remember(self, name: str, compute: Callable[[], Any]) -> Any:
        file = self.work / f"{name}.json"
        if not file.exists():
            print(name, file=sys.stderr)
            result = json.dumps(compute())
            with replacing(file) as scratch:
                scratch.write_text(result)
        return json.loads(file.read_text())
