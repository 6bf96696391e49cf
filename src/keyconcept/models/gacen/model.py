"""A `gacen` model, to and from its folder."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import torch

from keyconcept.arrays import Arrays
from keyconcept.errors import ModelError
from keyconcept.models import embedding
from keyconcept.models.fast import model as fast
from keyconcept.models.folder import Contents, ModelFolder
from keyconcept.models.gacen.architecture import Architecture
from keyconcept.models.gacen.clue_finder import ClueFinder
from keyconcept.models.gacen.detector import GacenDetector
from keyconcept.models.gacen.guide import Guide
from keyconcept.models.gacen.hints import HINTS, LABEL_HINTS
from keyconcept.models.gacen.matcher import SoftMatcher
from keyconcept.models.gacen.network import GacenNetwork
from keyconcept.models.gacen.pretrained import PretrainedWords
from keyconcept.models.gacen.topics import Topics
from keyconcept.models.gacen.word_inputs import StaticWords
from keyconcept.models.model import Model
from keyconcept.stages.rank import ConfidenceRanker
from keyconcept.text.phrase_tables import PhraseCounts


@dataclass(frozen=True)
class GacenModel(Model):
    detector: GacenDetector

    can_explain = True

    @classmethod
    def of(cls, detector: GacenDetector) -> "GacenModel":
        return cls(detector, ConfidenceRanker(), detector.guide.language)

    @property
    def topics(self) -> Topics | None:
        return self.detector.guide.topics

    def contents(self) -> Contents:
        network, (config, files) = self.detector.network, guide_contents(self.detector.guide)
        config |= {"architecture": asdict(network.architecture), "threshold": self.detector.threshold}
        files["network"] = _arrays(network)
        if isinstance(network.words, PretrainedWords):
            config["encoder"] = network.words.settings
            files["reader"] = {"tokenizer": _bytes(network.words.tokenizer_json)}
        else:
            files["reader"] = {"tuned": _bytes("\n".join(network.words.tuned))}
        return Contents(config, files)


def guide_contents(guide: Guide) -> Contents:
    finder = guide.finder
    config: dict[str, Any] = {"kind": "gacen", "hints": guide.hints, "clues": list(finder.clues)}
    config |= {"match_threshold": finder.threshold, "topic_weight": guide.topic_weight}
    # The bundled table goes by the name that `fast` gives it, so that one copy serves both.
    files = {"words" if isinstance(finder.embedding, embedding.PieceEmbedding) else "vectors": finder.embedding.arrays}
    files |= {name: asdict(part) for name, part in (("topics", guide.topics), ("memory", guide.memory)) if part}
    if finder.matcher:
        config["window"], files["matcher"] = finder.matcher.window, _arrays(finder.matcher)
        config["anchors"] = [" ".join(group) for group in finder.matcher.anchors]
    if guide.fast_model:
        config["fast"], fast_files = guide.fast_model.contents()
        files |= fast_files
    return Contents(config, files)


def load_guide(folder: ModelFolder) -> Guide:
    present, language = folder.setting("sha256", dict), folder.language()
    vectors = embedding.from_arrays(folder.arrays("vectors" if "vectors" in present else "words"))
    matcher = fast_model = None
    if "matcher" in present:
        anchors = [group.split() for group in folder.setting("anchors", list, default=[])]
        matcher = SoftMatcher(vectors.embed(["a"]).shape[1], folder.setting("window", int), anchors)
        _fill(matcher, folder.arrays("matcher"))
    if "fast" in folder.config:
        fast_model = fast.load(ModelFolder(folder.path, folder.config | folder.setting("fast", dict)))
    # A version 1 folder names no hints, and has all those that its files allow.
    implied = (list(LABEL_HINTS) if "memory" in present else []) + (["fast"] if fast_model else [])
    hints = folder.setting("hints", list, default=implied)
    folder.check_known("hints", hints, HINTS)
    clues, threshold = folder.setting("clues", list), folder.setting("match_threshold", (float, int))
    return Guide(
        language,
        ClueFinder(clues, language, vectors, matcher, threshold),
        Topics(**folder.arrays("topics")) if "topics" in present else None,
        tuple(hints),
        PhraseCounts(**folder.arrays("memory")) if "memory" in present else None,
        fast_model,
        folder.setting("topic_weight", (float, int), default=1),
    )


def load(folder: ModelFolder) -> GacenModel:
    try:
        # Making a network draws its first weights, which must not move the caller's random state.
        with torch.random.fork_rng(devices=[]):
            guide, reader = load_guide(folder), folder.arrays("reader")
            words: StaticWords | PretrainedWords
            if "tokenizer" in reader:
                words = PretrainedWords.blank(folder.setting("encoder", dict), _text(reader["tokenizer"]))
            else:
                words = StaticWords(guide.finder.embedding, _text(reader["tuned"]).split())
            architecture = Architecture(**folder.setting("architecture", dict))
            network = GacenNetwork(architecture, words, guide.topic_count + guide.hint_width)
        _fill(network, folder.arrays("network"))
    except (TypeError, ValueError, LookupError, AttributeError, RuntimeError) as error:
        raise ModelError(f"{folder.path}: its settings do not fit its weights. Copy or train it again") from error
    return GacenModel.of(GacenDetector(guide, network, folder.setting("threshold", (float, int))))


def _arrays(module: torch.nn.Module) -> Arrays:
    return {name: tensor.cpu().numpy() for name, tensor in module.state_dict().items()}


def _fill(module: torch.nn.Module, arrays: Arrays) -> None:
    module.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
    module.eval()


def _bytes(text: str) -> np.ndarray:
    return np.frombuffer(text.encode(errors="surrogatepass"), np.uint8)


def _text(array: np.ndarray) -> str:
    return array.tobytes().decode(errors="surrogatepass")
