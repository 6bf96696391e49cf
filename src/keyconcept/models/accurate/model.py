"""An `accurate` model, to and from its folder: that of a `fast` model, with one more file and a few more settings."""

from dataclasses import asdict, dataclass

from keyconcept.errors import ModelError
from keyconcept.models.accurate.encoder import load_encoder
from keyconcept.models.accurate.network import Network, NetworkShape
from keyconcept.models.accurate.ranker import AccurateRanker, Blend
from keyconcept.models.fast import model as fast_model
from keyconcept.models.fast.detector import FastDetector
from keyconcept.models.fast.model import FastModel
from keyconcept.models.folder import Contents, ModelFolder
from keyconcept.models.model import Model


@dataclass(frozen=True)
class AccurateModel(Model):
    detector: FastDetector
    ranker: AccurateRanker

    hands_on_other_languages = True

    @classmethod
    def over(cls, fast: FastModel, network: Network, blend: Blend, most_windows: int) -> "AccurateModel":
        ranker = AccurateRanker(fast.ranker, network, blend, most_windows)
        return cls(fast.detector, ranker, fast.language, definer=fast.definer, tag_order=fast.tag_order)

    @property
    def fast(self) -> FastModel:
        return FastModel(self.detector, self.ranker.fast, self.language, definer=self.definer, tag_order=self.tag_order)

    def contents(self) -> Contents:
        shared, own = self.fast.contents(), self.own_contents()
        return Contents(shared.config | own.config, shared.files | own.files)

    def own_contents(self) -> Contents:
        """What it adds to a `fast` model's folder."""
        ranker, network = self.ranker, self.ranker.network
        config = {
            "kind": "accurate",
            "encoder": network.encoder.settings,
            "network": asdict(network.shape),
            "blend": asdict(ranker.blend),
            "most_windows": ranker.most_windows,
        }
        return Contents(config, {"network": network.arrays})


def load(folder: ModelFolder) -> AccurateModel:
    fast, arrays = fast_model.load(folder), folder.arrays("network")
    try:
        shape = NetworkShape(**folder.setting("network", dict))
        blend = Blend(**{name: float(weight) for name, weight in folder.setting("blend", dict).items()})
        network = Network(load_encoder(**folder.setting("encoder", dict)), shape, arrays)
    except (TypeError, ValueError, LookupError) as error:
        raise ModelError(f"{folder.path}: its settings do not fit its weights. Copy or train it again") from error
    return AccurateModel.over(fast, network, blend, folder.setting("most_windows", int))
