"""How a `gacen` model is made. Where section 5.3 gives a value, that is the default."""

from dataclasses import dataclass, field

from keyconcept.models.gacen.architecture import Architecture


@dataclass(frozen=True)
class Guidance:
    topics: int = 50
    soft_matching: bool = True
    match_threshold: float = 0.75
    window: int = 3
    hints: bool = True


@dataclass(frozen=True)
class Settings:
    architecture: Architecture = field(default_factory=Architecture)
    encoder: str | None = None
    tune_vectors: bool = False
    batch_size: int = 10
    dropout: float = 0.1
    focus: float = 0.0
    rate: float = 2e-3
    encoder_rate: float = 1e-4
    epochs: int | None = None  # None suits them to the corpus
    patience: int = 5
    epoch_sentences: int = 20_000
    # The most sentences without a concept that an epoch takes for each sentence with one.
    negatives: float = 3.0
    seed: int = 0
