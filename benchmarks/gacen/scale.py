"""How much each run learns from."""

from dataclasses import dataclass, replace

from keyconcept.models.gacen.training.settings import Settings

_ALL = 10**9
_ROBERTA = "FacebookAI/roberta-base"


@dataclass(frozen=True)
class Scale:
    acm_share: float
    # By corpus. Every system takes the same sentences, in the same order.
    settings: dict[str, Settings]
    # Where a pretrained encoder goes over them fewer times.
    encoder_epochs: dict[str, int]
    large_encoder: dict[str, str]


def _sized(epochs: int, sentences: int = _ALL, *, tune_vectors: bool = False) -> Settings:
    return Settings(epochs=epochs, epoch_sentences=sentences, tune_vectors=tune_vectors)


# Tuning the vectors pays where the labels are a projected list, which a network has to learn by heart.
SMALL = Scale(
    acm_share=0.05,
    settings={
        "ecoen": _sized(1, 7000, tune_vectors=True),
        "acm": _sized(1, 5000, tune_vectors=True),
        "maths": _sized(3, tune_vectors=True),
        "textbooks": _sized(2),
        "books": _sized(2),
        "scienceie": _sized(3),
    },
    encoder_epochs={"maths": 1, "textbooks": 1, "books": 1},
    large_encoder={"scienceie": _ROBERTA, "textbooks": "distilbert/distilroberta-base"},
)
FULL = Scale(
    1.0,
    {name: replace(each, epochs=30, epoch_sentences=_ALL) for name, each in SMALL.settings.items()},
    encoder_epochs=dict.fromkeys(SMALL.settings, 6),
    large_encoder=dict.fromkeys(SMALL.large_encoder, _ROBERTA),
)
