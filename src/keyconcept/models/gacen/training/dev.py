"""Score a detector on dev documents, as users will get its results, and choose its threshold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import mean

from keyconcept.evaluation.metrics import Counts, gold_stems, set_counts, span_counts
from keyconcept.models.gacen.detector import GacenDetection, GacenDetector
from keyconcept.models.gacen.guide import Guide, Guided
from keyconcept.models.gacen.training.marks import MarkedDocument
from keyconcept.readers.examples import Example
from keyconcept.stages.pipeline import Pipeline
from keyconcept.stages.rank import ConfidenceRanker
from keyconcept.stages.select import AllAccepted
from keyconcept.training.labels import in_batches

_THRESHOLDS = (0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.7, 0.8, 0.9)
_FEWEST_UNSEEN = 20


@dataclass(frozen=True)
class DevScore:
    threshold: float
    f1: dict[str, float]

    @property
    def score(self) -> float:
        return mean(self.f1.values())

    def __str__(self) -> str:
        figures = ", ".join(f"{measure} {100 * f1:.1f}" for measure, f1 in self.f1.items())
        return f"F1 on dev at threshold {self.threshold}: {figures}"


class DevSet:
    def __init__(self, examples: Sequence[Example], training: Sequence[MarkedDocument]) -> None:
        self.parts = list(in_batches(examples, training[0].batch.language))
        self._guide: Guide | None = None
        self._guided: list[list[Guided]] = []
        self._seen = {stem for marked in training for stem in gold_stems(marked.example)}
        # Results list every occurrence of a concept, so spans count only if the labels mark most of those.
        self._spans = sum(len(marked.repeats) - (marked.stop - marked.start).sum() for marked in training) < 0

    def detections(self, detector: GacenDetector) -> list[GacenDetection]:
        """The guide stays the same while the network learns, so its work is done once."""
        if self._guide is not detector.guide:
            self._guide, self._guided = detector.guide, [detector.guided(batch) for batch, _ in self.parts]
        return [detector.detect(batch, guided) for (batch, _), guided in zip(self.parts, self._guided, strict=True)]

    def counts(self, detector: GacenDetector, detections: list[GacenDetection] | None = None) -> dict[str, Counts]:
        pipeline = Pipeline(detector, ConfidenceRanker(), detector.guide.language, AllAccepted())
        pairs = [
            pair
            for (batch, examples), detection in zip(self.parts, detections or self.detections(detector), strict=True)
            for pair in zip(pipeline.results(batch, detection), examples, strict=True)
        ]
        return {
            "spans": sum((span_counts(*pair) for pair in pairs), Counts()),
            "set": sum((set_counts(*pair) for pair in pairs), Counts()),
            "unseen": sum((set_counts(*pair, self._seen) for pair in pairs), Counts()),
        }

    def evaluate(self, detector: GacenDetector) -> DevScore:
        """Climbs from the detector's threshold to the one with the best mean F1."""
        dev_scores: dict[int, DevScore] = {}
        detections = self.detections(detector)

        def score_at(index: int) -> float:
            if index not in dev_scores:
                counts = self.counts(replace(detector, threshold=_THRESHOLDS[index]), detections)
                counted = {"spans": self._spans, "set": True, "unseen": counts["unseen"].gold >= _FEWEST_UNSEEN}
                dev_scores[index] = DevScore(_THRESHOLDS[index], {m: counts[m].f1 for m in counts if counted[m]})
            return dev_scores[index].score

        here, best = -1, _THRESHOLDS.index(detector.threshold)
        while best != here:
            here, near = best, (best, best - 1, best + 1, best - 2, best + 2, 0)
            best = max((index for index in near if 0 <= index < len(_THRESHOLDS)), key=score_at)
        return dev_scores[best]
