"""How much each run learns from."""

from dataclasses import dataclass, replace

from keyconcept.models.gacen.training.settings import Settings

_ALL = 10**9


@dataclass(frozen=True)
class Scale:
    acm_share: float
    lstm: dict[str, Settings]
    hints: dict[str, Settings]
    encoder: dict[str, Settings]
    plain_encoder: dict[str, Settings]
    curve_seeds: int


def _sized(epochs: int, sentences: int, *, tune_vectors: bool = False) -> Settings:
    return Settings(epochs=epochs, epoch_sentences=sentences, tune_vectors=tune_vectors)


# Tuning the vectors pays where the labels are a projected list, which a network has to learn by heart.
_LSTM = {
    "ecoen": _sized(1, 7000, tune_vectors=True),
    "acm": _sized(1, 5000, tune_vectors=True),
    "maths": _sized(1, 10_000, tune_vectors=True),
    "textbooks": _sized(1, _ALL),
    "scienceie": _sized(2, _ALL),
}
_ENCODER = dict.fromkeys(_LSTM, _sized(1, 2500))
_ENCODER |= {"maths": _sized(1, 5000), "textbooks": _sized(1, _ALL), "scienceie": _sized(2, _ALL)}
SMALL = Scale(
    acm_share=0.05,
    lstm=_LSTM,
    hints={name: replace(sized, tune_vectors=False) for name, sized in _LSTM.items()} | {"maths": _sized(3, 5000)},
    encoder=_ENCODER,
    plain_encoder={name: sized for name, sized in _ENCODER.items() if name != "textbooks"},
    curve_seeds=1,
)
FULL = Scale(
    acm_share=1.0,
    lstm={name: _sized(30, _ALL, tune_vectors=sized.tune_vectors) for name, sized in _LSTM.items()},
    hints=dict.fromkeys(_LSTM, _sized(30, 20_000)),
    encoder=dict.fromkeys(_LSTM, _sized(6, _ALL)),
    plain_encoder=dict.fromkeys(_LSTM, _sized(6, _ALL)),
    curve_seeds=3,
)
