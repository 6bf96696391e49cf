"""A `cnn` model, to and from its folder."""

from dataclasses import asdict, dataclass

import numpy as np

from keyconcept.errors import ModelError
from keyconcept.models import embedding
from keyconcept.models.cnn.architecture import NGRAM_WORDS, Architecture
from keyconcept.models.cnn.classifier import NgramClassifier
from keyconcept.models.cnn.detector import CnnDetector
from keyconcept.models.folder import Contents, ModelFolder
from keyconcept.models.model import Model
from keyconcept.stages.tfidf import Frequencies, TfidfRanker
from keyconcept.text.phrase_tables import PhraseCounts, PhraseSet


@dataclass(frozen=True)
class CnnModel(Model):
    detector: CnnDetector
    ranker: TfidfRanker

    def contents(self) -> Contents:
        classifier, frequencies = self.detector.classifier, self.ranker.frequencies
        config = {
            "kind": "cnn",
            "architecture": asdict(classifier.architecture),
            "threshold": self.detector.threshold,
            "documents": frequencies.documents,
        }
        files = {
            "words": classifier.embedding.arrays,
            "network": classifier.arrays,
            "titles": asdict(self.detector.titles),
            "frequencies": asdict(frequencies.counts),
        }
        if self.ranker.spellings:
            files["spellings"] = asdict(self.ranker.spellings)
        return Contents(config, files)


def load(folder: ModelFolder) -> CnnModel:
    words, threshold = embedding.from_arrays(folder.arrays("words")), folder.setting("threshold", (float, int))
    try:
        architecture = Architecture(**folder.setting("architecture", dict))
        classifier = NgramClassifier(architecture, words, folder.arrays("network"))
        classifier.score_ngrams(["", "a"], np.eye(1, NGRAM_WORDS, dtype=np.int64))
    except (TypeError, KeyError, ValueError) as error:
        raise ModelError(f'{folder.path}: "architecture" does not fit the weights. Copy or train it again') from error
    frequencies = Frequencies(folder.setting("documents", int), PhraseCounts(**folder.arrays("frequencies")))
    detector = CnnDetector(classifier, threshold, PhraseCounts(**folder.arrays("titles")))
    spellings = PhraseSet(**folder.arrays("spellings")) if "spellings" in folder.setting("sha256", dict) else None
    return CnnModel(detector, TfidfRanker(frequencies, threshold, spellings=spellings), folder.language())
