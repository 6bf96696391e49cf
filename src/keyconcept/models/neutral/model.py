"""The language-neutral model, to and from its folder."""

from dataclasses import dataclass

from keyconcept.models.folder import Contents, ModelFolder
from keyconcept.models.model import Model
from keyconcept.models.neutral.detector import NeutralDetector
from keyconcept.models.neutral.ranker import NeutralRanker
from keyconcept.models.neutral.usage import WordCounts
from keyconcept.models.perceptron import Perceptron
from keyconcept.text.codes import UNDETERMINED
from keyconcept.text.phrase_tables import PhraseCounts

_TABLES = ("words", "endings")


@dataclass(frozen=True)
class NeutralModel(Model):
    detector: NeutralDetector
    ranker: NeutralRanker

    def contents(self) -> Contents:
        known = self.detector.known
        counts = {
            f"{language}_{table}_{part}": getattr(getattr(known[language], table), part)
            for language in known
            for table in _TABLES
            for part in ("keys", "counts")
        }
        config = {"kind": "neutral", "languages": sorted(known), "threshold": self.detector.threshold}
        files = {"usage": counts, "detector": self.detector.network.arrays, "ranker": self.ranker.network.arrays}
        return Contents(config, files)


def load(folder: ModelFolder) -> NeutralModel:
    usage = folder.arrays("usage")

    def table(name: str) -> PhraseCounts:
        return PhraseCounts(usage[f"{name}_keys"], usage[f"{name}_counts"])

    languages = folder.setting("languages", list)
    known = {language: WordCounts(*(table(f"{language}_{name}") for name in _TABLES)) for language in languages}
    detector = NeutralDetector(known, Perceptron(folder.arrays("detector")), folder.setting("threshold", float))
    return NeutralModel(detector, NeutralRanker(Perceptron(folder.arrays("ranker"))), folder.language(UNDETERMINED))
