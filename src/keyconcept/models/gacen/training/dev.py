"""Score a detector on dev documents, as users will get its results, and choose its threshold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import mean

from keyconcept.evaluation.metrics import Counts, gold_stems, set_counts, span_counts
from keyconcept.models.gacen.detector import GacenDetection, GacenDetector
from keyconcept.models.gacen.guide import Guide, Guided
from keyconcept.models.gacen.training.marks import MarkedDocument
from keyconcept.readers.examples import Example
from keyconcept.records import Definition, Result
from keyconcept.stages.detect import Detection
from keyconcept.stages.pipeline import Pipeline
from keyconcept.stages.rank import ConfidenceRanker
from keyconcept.stages.select import AllAccepted
from keyconcept.text.batch import Span, TokenBatch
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


class _NoDefiner:
    def define(
        self, batch: TokenBatch, concepts: Sequence[Sequence[Span]], detection: Detection
    ) -> list[Definition | None]:
        return [None] * len(concepts)


class DevSet:
    def __init__(self, examples: Sequence[Example], training: Sequence[MarkedDocument]) -> None:
        self.parts = list(in_batches(examples, training[0].batch.language))
        self._guide: Guide | None = None
        self._guided: list[list[Guided]] = []
        self._seen = {stem for marked in training for stem in gold_stems(marked.example)}
        # Results list every occurrence of a concept, so spans count only if the labels mark most of those.
        self._spans = sum(len(marked.repeats) - (marked.stop - marked.start).sum() for marked in training) < 0

    def prepare(self, guide: Guide) -> None:
        """The guide stays the same while the network learns, so its work is done once."""
        if self._guide is not guide:
            self._guide, self._guided = guide, [guide.prepare_each(batch) for batch, _ in self.parts]

    def detections(self, detector: GacenDetector) -> list[GacenDetection]:
        self.prepare(detector.guide)
        return [detector.detect(batch, guided) for (batch, _), guided in zip(self.parts, self._guided, strict=True)]

    def results(self, detector: GacenDetector, detections: list[GacenDetection] | None = None) -> list[Result]:
        pipeline = Pipeline(detector, ConfidenceRanker(), detector.guide.language, AllAccepted(), definer=_NoDefiner())
        pairs = zip(self.parts, detections or self.detections(detector), strict=True)
        return [result for (batch, _), detection in pairs for result in pipeline.results(batch, detection)]

    def counts(self, results: Sequence[Result]) -> dict[str, list[Counts]]:
        """For each measure and document."""
        pairs = list(zip(results, (example for _, examples in self.parts for example in examples), strict=True))
        return {
            "spans": [span_counts(*pair) for pair in pairs],
            "set": [set_counts(*pair) for pair in pairs],
            "unseen": [set_counts(*pair, self._seen) for pair in pairs],
        }

    def evaluate(self, detector: GacenDetector) -> DevScore:
        """Climbs from the detector's threshold to the one with the best mean F1."""
        dev_scores: dict[int, DevScore] = {}
        detections = self.detections(detector)

        def score_at(index: int) -> float:
            if index not in dev_scores:
                results = self.results(replace(detector, threshold=_THRESHOLDS[index]), detections)
                counts = {measure: sum(each, Counts()) for measure, each in self.counts(results).items()}
                counted = {"spans": self._spans, "set": True, "unseen": counts["unseen"].gold >= _FEWEST_UNSEEN}
                dev_scores[index] = DevScore(_THRESHOLDS[index], {m: counts[m].f1 for m in counts if counted[m]})
            return dev_scores[index].score

        here, best = -1, _THRESHOLDS.index(detector.threshold)
        while best != here:
            here, near = best, (best, best - 1, best + 1, best - 2, best + 2, 0)
            best = max((index for index in near if 0 <= index < len(_THRESHOLDS)), key=score_at)
        return dev_scores[best]
