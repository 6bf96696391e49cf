"""The define stage that a model folder names. One that names none finds definitions by patterns."""

from collections.abc import Callable
from typing import Protocol, runtime_checkable

from keyconcept.models.books.definer import LearnedDefiner
from keyconcept.models.folder import Contents, ModelFolder
from keyconcept.stages.define import Definer, PatternDefiner

DEFINERS: dict[str, Callable[[ModelFolder], Definer]] = {
    "patterns": lambda folder: PatternDefiner(),
    "learned": LearnedDefiner.load,
}


@runtime_checkable
class StoredDefiner(Protocol):
    def contents(self) -> Contents:
        """Its weights, and settings that give its name in `DEFINERS` as "definer"."""


def load_definer(folder: ModelFolder) -> Definer:
    name = folder.setting("definer", str, default="patterns")
    folder.check_known("definer", [name], DEFINERS)
    return DEFINERS[name](folder)


def definer_contents(definer: Definer) -> Contents:
    return definer.contents() if isinstance(definer, StoredDefiner) else Contents({"definer": "patterns"}, {})
