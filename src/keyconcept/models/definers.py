"""The define stage that a model folder names. One that names none finds definitions by patterns."""

from typing import Protocol, runtime_checkable

from keyconcept.models.books.definer import LearnedDefiner
from keyconcept.models.books.judge import Judge
from keyconcept.models.fast.detector import FastDetector
from keyconcept.models.folder import Contents, ModelFolder
from keyconcept.models.unigram_table import bundled_table
from keyconcept.stages.define import Definer, PatternDefiner
from keyconcept.stages.detect import Detector

DEFINERS = ("patterns", "learned", "judge")


@runtime_checkable
class StoredDefiner(Protocol):
    def contents(self) -> Contents:
        """Its weights, and settings that give its name in `DEFINERS` as "definer"."""


def load_definer(folder: ModelFolder, detector: Detector) -> Definer:
    """The judge shares the word vectors of a multilingual detector. It also stands in for patterns outside English."""
    name = folder.setting("definer", str, default="patterns")
    folder.check_known("definer", [name], DEFINERS)
    if name == "judge" and isinstance(detector, FastDetector):
        return Judge.load(folder, detector.tagger.table)
    if folder.setting("language", str) != "en":
        return Judge.load(folder, bundled_table())
    return LearnedDefiner.load(folder) if name == "learned" else PatternDefiner()


def definer_contents(definer: Definer) -> Contents:
    return definer.contents() if isinstance(definer, StoredDefiner) else Contents({"definer": "patterns"}, {})
