"""English clues that do the same work, such as `is called` and `is termed`, read from `paraphrases.txt`."""

import re
from dataclasses import dataclass
from itertools import product
from pathlib import Path

_FILE = Path(__file__).with_suffix(".txt")
_NO_CLUE = "[no clue]"


@dataclass(frozen=True)
class Paraphrases:
    groups: list[list[str]]
    # Phrases of the same shapes that announce nothing, such as `is painted`.
    decoys: list[str]


def english_paraphrases() -> Paraphrases:
    sections: dict[str, list[str]] = {}
    phrases: list[str] = []
    for line in _FILE.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            phrases = sections[line] = []
        elif line and not line.startswith("#"):
            phrases += map("".join, product(*(part.split("|") for part in re.split("[{}]", line))))
    decoys = sections.pop(_NO_CLUE)
    return Paraphrases(list(sections.values()), decoys)
