"""Train one system on one corpus, and score it."""

from collections import Counter
from dataclasses import dataclass, replace
from statistics import mean

import torch

from benchmarks.gacen import baselines
from benchmarks.gacen.corpora import Corpus, Prepared
from benchmarks.gacen.joint_layer import JointLayerRnn
from benchmarks.gacen.scale import Scale
from benchmarks.results import remember
from keyconcept.models.gacen.architecture import Architecture
from keyconcept.models.gacen.detector import GacenDetection, GacenDetector
from keyconcept.models.gacen.pretrained import PretrainedWords
from keyconcept.models.gacen.training import fit
from keyconcept.models.gacen.training.settings import Settings
from keyconcept.stages.pipeline import Pipeline
from keyconcept.stages.rank import ConfidenceRanker
from keyconcept.stages.select import AllAccepted
from keyconcept.training.loop import fast_matrix_products

_UNGUIDED = Architecture(topic_attention=False, position_attention=False)
JOINT, PLAIN, GACEN, EXACT = "Joint-layer RNN", "BiLSTM-CRF", "GACEN", "GACEN, exact matching"
NO_TOPIC, NO_POSITION = "GACEN, no topic attention", "GACEN, no position attention"
BERT, HINTS, BEST = "BERT-CRF (MiniLM)", "GACEN with hints", "GACEN with hints and RoBERTa"
# Each system's guidance, and where its settings differ from the corpus's.
SYSTEMS: dict[str, tuple[str, dict]] = {
    JOINT: ("none", {"architecture": _UNGUIDED}),
    PLAIN: ("none", {"architecture": _UNGUIDED}),
    BERT: (
        "none",
        {"architecture": replace(_UNGUIDED, recurrent=False), "encoder": "sentence-transformers/all-MiniLM-L6-v2"},
    ),
    NO_TOPIC: ("soft", {"architecture": Architecture(topic_attention=False)}),
    NO_POSITION: ("soft", {"architecture": Architecture(position_attention=False)}),
    EXACT: ("exact", {}),
    GACEN: ("soft", {}),
    HINTS: ("hints", {"tune_vectors": False}),
    BEST: ("hints", {"encoder_rate": 5e-5, "batch_size": 20, "negatives": 2}),
}


@dataclass(frozen=True)
class Trial:
    corpus: Corpus
    system: str
    settings: Settings
    data_share: float = 1.0
    clue_share: float = 1.0
    tested: bool = True

    @classmethod
    def of(cls, corpus: Corpus, system: str, scale: Scale, seed: int = 0, epochs: int = 0, **more: float) -> "Trial":
        """Without `epochs`, the scale chooses them."""
        settings = replace(scale.settings[corpus.name], seed=seed, **SYSTEMS[system][1])
        if system == BEST:
            settings = replace(settings, encoder=scale.large_encoder[corpus.name])
        if settings.encoder:
            settings = replace(settings, epochs=scale.encoder_epochs.get(corpus.name, settings.epochs))
        return cls(corpus, system, replace(settings, epochs=epochs or settings.epochs), **more)

    @property
    def name(self) -> str:
        sizes = self.settings.epochs, self.settings.seed, self.data_share, self.clue_share
        return "-".join(map(str, [self.corpus.name, self.system, *sizes, self.tested]))

    def result(self) -> dict:
        return remember(self.corpus.work / f"{self.name}.json", self._run)

    def _run(self) -> dict:
        data, settings = self.corpus.prepared(SYSTEMS[self.system][0], self.data_share, self.clue_share), self.settings
        if self.system == JOINT:
            torch.manual_seed(settings.seed)
            network = JointLayerRnn(fit.static_words(settings, data.guide, data.training_set), settings.dropout)
        else:
            encoder = PretrainedWords.download(settings.encoder) if settings.encoder else None
            network = fit.new_network(settings, data.guide, data.training_set, encoder)
        detector, dev_score = fit.fit(network, data.guide, data.training_set, settings, data.dev, say=print)
        result = {"dev": dev_score.score, "threshold": dev_score.threshold}
        if self.tested:
            with fast_matrix_products(bool(settings.encoder)):
                detections = data.test.detections(detector)
            result["test"] = baselines.stored(data.test.counts(data.test.results(detector, detections)))
            if self.system == GACEN and self.data_share == self.clue_share == 1:
                result["attention"] = _attention(detector, data, detections[0])
        return result


def _attention(detector: GacenDetector, data: Prepared, detection: GacenDetection) -> dict:
    """Over the mentions found: their words' attention as a multiple of an even share, and the kinds of their clues."""
    pipeline = Pipeline(detector, ConfidenceRanker(), detector.guide.language, AllAccepted(), explain=True)
    topic, position, kinds = [], [], Counter()
    for result in pipeline.results(data.test.parts[0][0], detection):
        for mention in (mention for concept in result for mention in concept.mentions):
            why = mention.explanation
            if why.probability >= detector.threshold:
                even = sum(mention.start <= word.start < mention.end for word in why.sentence) / len(why.sentence)
                topic.append(why.topic_attention / even)
                position.append(why.position_attention / even)
                kinds["none" if not why.clue else "exact" if why.clue.similarity == 1 else "soft"] += 1
    return {"topic": mean(topic or [0]), "position": mean(position or [0]), "clues": kinds}
