"""How a network is trained (section 4.3)."""

from dataclasses import dataclass, field, replace
from itertools import product
from random import Random

from keyconcept.models.cnn.architecture import Architecture

# Table 2, with the two learning rates that section 5.4 names as well.
_SEARCHED = {"dropout": (0.1, 0.2, 0.3, 0.4, 0.5), "rate": (1e-4, 5e-4, 1e-3, 5e-3), "batch_size": (32, 64, 128, 256)}


@dataclass(frozen=True)
class Settings:
    architecture: Architecture = field(default_factory=Architecture)
    dropout: float = 0.1
    rate: float = 2e-3
    epochs: int = 4
    batch_size: int = 256
    l1: float = 0.0
    l2: float = 0.0
    seed: int = 0

    def alternatives(self, count: int) -> list["Settings"]:
        """These settings, and `count` others drawn from the paper's ranges."""
        grid = [replace(self, **dict(zip(_SEARCHED, values, strict=True))) for values in product(*_SEARCHED.values())]  # type: ignore[arg-type]
        others = [settings for settings in grid if settings != self]
        return [self, *Random(self.seed).sample(others, min(count, len(others)))]

    def __str__(self) -> str:
        return f"dropout {self.dropout}, learning rate {self.rate}, batch size {self.batch_size}"
