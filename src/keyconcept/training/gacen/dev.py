"""Score a detector on dev documents, as users will get its results, and choose its threshold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import mean

from keyconcept.evaluation.metrics import Counts, gold_stems, set_counts, span_counts
from keyconcept.models.gacen.detector import GacenDetector
from keyconcept.pipeline import Pipeline
from keyconcept.ranking.sureness import SurenessRanker
from keyconcept.readers.examples import Example
from keyconcept.training.gacen.marks import Marked
from keyconcept.training.labels import in_batches

_THRESHOLDS = (0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.7, 0.8, 0.9)
_FEWEST_UNSEEN = 20


@dataclass(frozen=True)
class Verdict:
    threshold: float
    f1: dict[str, float]

    @property
    def score(self) -> float:
        return mean(self.f1.values())

    def __str__(self) -> str:
        figures = ", ".join(f"{measure} {100 * f1:.1f}" for measure, f1 in self.f1.items())
        return f"F1 on dev at threshold {self.threshold}: {figures}"


class Judge:
    def __init__(self, examples: Sequence[Example], training: Sequence[Marked]) -> None:
        self.parts = list(in_batches(examples, training[0].batch.language))
        self._seen = {stem for marked in training for stem in gold_stems(marked.example)}
        # Results list every occurrence of a concept, so spans count only if the labels mark most of those.
        self._spans = sum(len(marked.repeats) - (marked.stop - marked.start).sum() for marked in training) < 0

    def counts(self, detector: GacenDetector) -> dict[str, Counts]:
        pipeline = Pipeline(detector, SurenessRanker(), detector.guide.language, top_n=None)
        pairs = [pair for batch, part in self.parts for pair in zip(pipeline.results(batch), part, strict=True)]
        return {
            "spans": sum((span_counts(*pair) for pair in pairs), Counts()),
            "set": sum((set_counts(*pair) for pair in pairs), Counts()),
            "unseen": sum((set_counts(*pair, self._seen) for pair in pairs), Counts()),
        }

    def verdict(self, detector: GacenDetector) -> Verdict:
        """Climbs from the detector's threshold to the one with the best mean F1."""
        verdicts: dict[int, Verdict] = {}

        def score_at(index: int) -> float:
            if index not in verdicts:
                counts = self.counts(replace(detector, threshold=_THRESHOLDS[index]))
                counted = {"spans": self._spans, "set": True, "unseen": counts["unseen"].gold >= _FEWEST_UNSEEN}
                verdicts[index] = Verdict(_THRESHOLDS[index], {m: counts[m].f1 for m in counts if counted[m]})
            return verdicts[index].score

        here, best = -1, _THRESHOLDS.index(detector.threshold)
        while best != here:
            here, near = best, (best, best - 1, best + 1, best - 2, best + 2, 0)
            best = max((index for index in near if 0 <= index < len(_THRESHOLDS)), key=score_at)
        self.forget(detector)
        return verdicts[best]

    def forget(self, detector: GacenDetector) -> None:
        """Drop the network's reading of the documents, which is stale once it has learned more."""
        for batch, _ in self.parts:
            batch.memo.pop(detector.network, None)
