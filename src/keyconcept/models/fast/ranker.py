"""The learned ranker: one hidden layer over the features."""

from keyconcept.arrays import Arrays, Floats
from keyconcept.models.fast.detector import FastDetection
from keyconcept.models.fast.features import VERSION_1_FEATURES, Evidence, feature_matrix
from keyconcept.models.fast.lexicon import Lexicon
from keyconcept.models.fast.tagger import Tagger
from keyconcept.models.perceptron import Perceptron
from keyconcept.stages.detect import Detection
from keyconcept.stages.group import Candidates


class LearnedRanker:
    def __init__(
        self, tagger: Tagger, lexicon: Lexicon, arrays: Arrays, features: tuple[str, ...] = VERSION_1_FEATURES
    ) -> None:
        self.tagger, self.lexicon, self.arrays, self.features = tagger, lexicon, arrays, features
        self._network = Perceptron(arrays)

    def score(self, candidates: Candidates, detection: Detection) -> Floats:
        return self._network(self.feature_rows(candidates, detection))

    def feature_rows(self, candidates: Candidates, detection: Detection) -> Floats:
        """If another model detected the candidates, this one's tagger reads the batch now."""
        if isinstance(detection, FastDetection) and detection.tagger is self.tagger:
            evidence = Evidence(candidates, detection.tagged, self.lexicon, detection.in_references)
        else:
            evidence = Evidence(candidates, self.tagger.read(candidates.batch), self.lexicon)
        return feature_matrix(evidence, self.features)
