"""Rankers by name, for any model."""

from typing import Literal, get_args

from keyconcept.errors import ModelError
from keyconcept.models import catalog
from keyconcept.models.fast.ranker import LearnedRanker
from keyconcept.models.folder import BUNDLED, ModelFolder
from keyconcept.models.gacen.topics import TopicPrior, Topics
from keyconcept.models.model import Model
from keyconcept.stages import graph
from keyconcept.stages.rank import Ranker
from keyconcept.stages.tfidf import Frequencies, TfidfRanker

RankerName = Literal["learned", "tfidf", "textrank", "topicalrank", "positionrank"]
_PRIORS: dict[str | None, graph.Prior] = {"textrank": graph.even_prior, "positionrank": graph.position_prior}


def choose(model: Model, name: str | None, frequencies: Frequencies | None) -> Ranker:
    """A model that lacks the ranker asked for borrows it from the bundled model that has it."""
    if name not in (None, *get_args(RankerName)):
        raise ValueError(f"ranker is {name!r}, but must be one of {', '.join(get_args(RankerName))}")
    if frequencies:
        if name not in (None, "tfidf"):
            raise ValueError(f"frequencies go with the tfidf ranker, not with {name}")
        spellings = model.ranker.spellings if isinstance(model.ranker, TfidfRanker) else None
        return TfidfRanker(frequencies, model.detector.threshold, spellings=spellings)
    if name in _PRIORS:
        return graph.GraphRanker(_PRIORS[name], model.detector.threshold)
    if name == "topicalrank":
        return graph.GraphRanker(TopicPrior(_topics(model)), model.detector.threshold)
    if name is None or isinstance(model.ranker, LearnedRanker if name == "learned" else TfidfRanker):
        return model.ranker
    if name == "learned" and isinstance(own := getattr(model.ranker, "fast", None), LearnedRanker):
        return own  # that of the `fast` model inside an `accurate` one
    _check_english(model, name)
    ranker = catalog.load("fast" if name == "learned" else "cnn").ranker
    return TfidfRanker(ranker.frequencies, model.detector.threshold) if isinstance(ranker, TfidfRanker) else ranker


def _topics(model: Model) -> Topics:
    if own := getattr(model, "topics", None):
        return own
    _check_english(model, "topicalrank")
    return Topics(**ModelFolder.open(BUNDLED / "gacen").arrays("topics"))  # without the model, which needs torch


def _check_english(model: Model, name: str) -> None:
    if model.language.code != "en":
        raise ModelError(f"the {name} ranker is for 'en', and this model reads {model.language.code!r}")
