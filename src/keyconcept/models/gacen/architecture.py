"""The shape of the network. The sizes are those of section 5.3."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Architecture:
    hidden: int = 200  # both directions together
    topic_attention: bool = True
    position_attention: bool = True
    mix: float = 0.5  # λ of equation 11
    # False only where a pretrained encoder takes the BiLSTM's place.
    recurrent: bool = True
