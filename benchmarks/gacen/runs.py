"""Train one system on one corpus, and score it."""

from collections import Counter
from dataclasses import astuple, dataclass, replace
from statistics import mean

import torch

from benchmarks.gacen.corpora import Corpus, Prepared
from benchmarks.gacen.joint_layer import JointLayerRnn
from benchmarks.gacen.scale import Scale
from benchmarks.results import remember
from keyconcept.models.gacen.architecture import Architecture
from keyconcept.models.gacen.detector import GacenDetector
from keyconcept.models.gacen.training import fit
from keyconcept.models.gacen.training.settings import Settings
from keyconcept.stages.pipeline import Pipeline
from keyconcept.stages.rank import ConfidenceRanker
from keyconcept.stages.select import AllAccepted

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_SHARE_OF_AN_EPOCH = 0.37  # of the training sentences of maths, at the small scale
_UNGUIDED = Architecture(topic_attention=False, position_attention=False)
JOINT, PLAIN, GACEN, EXACT = "Joint-layer RNN", "BiLSTM-CRF", "GACEN", "GACEN, exact matching"
NO_TOPIC, NO_POSITION, MINED = "GACEN, no topic attention", "GACEN, no position attention", "GACEN, mined clues"
BERT, HINTS, BEST = "BERT-CRF (MiniLM)", "GACEN with hints", "GACEN with hints and MiniLM"
# Each system's guidance, and its network.
SYSTEMS = {
    JOINT: ("none", _UNGUIDED),
    PLAIN: ("none", _UNGUIDED),
    BERT: ("none", replace(_UNGUIDED, recurrent=False)),
    NO_TOPIC: ("soft", Architecture(topic_attention=False)),
    NO_POSITION: ("soft", Architecture(position_attention=False)),
    EXACT: ("exact", Architecture()),
    GACEN: ("soft", Architecture()),
    MINED: ("mined", Architecture()),
    HINTS: ("hints", Architecture()),
    BEST: ("hints", Architecture()),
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
    def of(cls, corpus: Corpus, system: str, scale: Scale, rate: float, seed: int = 0, **more: float) -> "Trial":
        sized = {BERT: scale.plain_encoder, BEST: scale.encoder, HINTS: scale.hints}.get(system, scale.lstm)[
            corpus.name
        ]
        encoder = ENCODER if system in (BERT, BEST) else None
        settings = replace(sized, architecture=SYSTEMS[system][1], encoder=encoder, rate=rate, seed=seed)
        # A small share of the data is gone over more often, so that it gets about as many steps.
        repeats = max(1, round(_SHARE_OF_AN_EPOCH / more.get("data_share", 1)))
        return cls(corpus, system, replace(settings, epochs=settings.epochs * repeats), **more)

    @property
    def name(self) -> str:
        settings = self.settings
        sizes = settings.rate, settings.epochs, settings.epoch_sentences, settings.seed
        return "-".join(
            map(str, [self.corpus.name, self.system, *sizes, self.data_share, self.clue_share, self.tested])
        )

    def result(self) -> dict:
        return remember(self.corpus.work / f"{self.name}.json", self._run)

    def _run(self) -> dict:
        data, settings = self.corpus.prepared(SYSTEMS[self.system][0], self.data_share, self.clue_share), self.settings
        if self.system == JOINT:
            torch.manual_seed(settings.seed)
            network = JointLayerRnn(fit.static_words(settings, data.guide, data.training_set), settings.dropout)
        else:
            network = fit.new_network(settings, data.guide, data.training_set)
        detector, dev_score = fit.fit(network, data.guide, data.training_set, settings, data.dev)
        result = {"dev": dev_score.score, "threshold": dev_score.threshold}
        if self.tested:
            result["test"] = {measure: astuple(counts) for measure, counts in data.test.counts(detector).items()}
            if self.system == GACEN and self.data_share == self.clue_share == 1:
                result["attention"] = _attention(detector, data)
        return result


def _attention(detector: GacenDetector, data: Prepared) -> dict:
    """Over the mentions found: their words' attention as a multiple of an even share, and the kinds of their clues."""
    pipeline = Pipeline(detector, ConfidenceRanker(), detector.guide.language, AllAccepted(), explain=True)
    topic, position, kinds = [], [], Counter()
    for result in pipeline.results(data.test.parts[0][0]):
        for mention in (mention for concept in result for mention in concept.mentions):
            why = mention.explanation
            if why.probability >= detector.threshold:
                even = sum(mention.start <= word.start < mention.end for word in why.sentence) / len(why.sentence)
                topic.append(why.topic_attention / even)
                position.append(why.position_attention / even)
                kinds["none" if not why.clue else "exact" if why.clue.similarity == 1 else "soft"] += 1
    return {"topic": mean(topic or [0]), "position": mean(position or [0]), "clues": kinds}
