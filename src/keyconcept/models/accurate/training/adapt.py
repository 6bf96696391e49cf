"""Adapt an `accurate` model to a field: first the `fast` model inside it, and then its network."""

from collections.abc import Sequence
from dataclasses import replace

from keyconcept.models.accurate.model import AccurateModel
from keyconcept.models.accurate.training.fit import fit, shuffled_passes, training_examples
from keyconcept.models.accurate.training.network import TrainableNetwork
from keyconcept.models.fast.training import adapt as fast_training
from keyconcept.readers.examples import Example
from keyconcept.training.grades import Graded

_USUAL_EPOCHS = 3
_TRAINING_WINDOWS = 4
_RATE = 7e-4


def adapt(
    base: AccurateModel, examples: Sequence[Example], dev: Sequence[Example], settings: fast_training.Settings
) -> AccurateModel:
    fast = fast_training.adapt(base.fast, examples, dev, settings)
    network = TrainableNetwork.of(base.ranker.network)
    training_set = training_examples(list(map(Graded.of, examples)), fast, network, _TRAINING_WINDOWS)
    passes = shuffled_passes([(training_set, settings.epochs or _USUAL_EPOCHS)], settings.seed)
    fit(network, passes, rate=_RATE, seed=settings.seed)
    # The user's labels say nothing of what is merely acceptable, so that logit's weight goes to the other.
    blend = base.ranker.blend
    blend = replace(blend, key=blend.key + blend.accepted, accepted=0.0, bias=0.0)
    return AccurateModel.over(fast, network.as_saved(), blend, base.ranker.most_windows)
