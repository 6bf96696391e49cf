"""Rankers by name, for any model."""

from typing import Literal, get_args

from keyconcept import catalog
from keyconcept.errors import ModelError
from keyconcept.ranking.grouping import Ranker
from keyconcept.ranking.learned import LearnedRanker
from keyconcept.ranking.tfidf import Frequencies, TfidfRanker

RankerName = Literal["learned", "tfidf"]


def choose(model: catalog.Model, name: str | None, frequencies: Frequencies | None) -> Ranker:
    """A model that lacks the ranker asked for borrows it from the bundled model that has it."""
    if name not in (None, *get_args(RankerName)):
        raise ValueError(f"ranker is {name!r}, but must be one of {', '.join(get_args(RankerName))}")
    if frequencies:
        if name not in (None, "tfidf"):
            raise ValueError(f"frequencies go with the tfidf ranker, not with {name}")
        return TfidfRanker(frequencies, model.detector.threshold)
    if name is None or isinstance(model.ranker, LearnedRanker if name == "learned" else TfidfRanker):
        return model.ranker
    lender = catalog.load("fast" if name == "learned" else "cnn")
    if model.language != lender.language:
        raise ModelError(f"the {name} ranker is for {lender.language!r}, and this model reads {model.language!r}")
    ranker = lender.ranker
    return TfidfRanker(ranker.frequencies, model.detector.threshold) if isinstance(ranker, TfidfRanker) else ranker
