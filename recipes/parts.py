"""The fitted parts that ship, what each is fitted on, and the recipe that makes it.

A part is named by its bundled folder and file. `fitted_on.json` holds, for each, the checksums that its inputs had when
it was fitted. It is stale once one of them has changed.
"""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from keyconcept.models.folder import BUNDLED

RECORDS = Path(__file__).with_name("fitted_on.json")
_TAGGER = ("fast/words", "fast/tagger")
_FAST = (*_TAGGER, "fast/lexicon", "fast/ranker")


@dataclass(frozen=True)
class Recipe:
    # Of `python -m recipes.NAME DATA`.
    options: tuple[str | Path, ...]
    # The parts that it makes, in order, each with the parts that it is fitted on.
    parts: dict[str, tuple[str, ...]]


# In the order in which they run. `accurate` learns from a first stage of `fast`, which does not ship, and then teaches
# the second stage. So one recipe makes both.
RECIPES = {
    "fast": Recipe(
        ("-o", BUNDLED / "fast", "--accurate", BUNDLED / "accurate"),
        {
            "fast/lexicon": (),
            "fast/words": ("fast/lexicon",),
            "accurate/network": ("fast/lexicon", "fast/words"),
            "fast/tagger": ("fast/lexicon", "fast/words", "accurate/network"),
            "fast/ranker": ("fast/lexicon", *_TAGGER, "accurate/network"),
        },
    ),
    "multilingual": Recipe(
        ("-o", BUNDLED / "multilingual"),
        {
            "multilingual/words": (),
            "multilingual/lexicon": (),
            "multilingual/tagger": (*_TAGGER, "multilingual/words"),
            "multilingual/ranker": ("multilingual/words", "multilingual/tagger"),
        },
    ),
    "judge": Recipe(("-o", BUNDLED / "judge"), {"judge/judge": ("multilingual/words",)}),
    "books": Recipe(
        ("-o", BUNDLED / "books"),
        {"books/definer": _TAGGER, "books/entries": (*_FAST, "books/definer", "judge/judge")},
    ),
    "cnn": Recipe(
        ("-o", BUNDLED / "cnn"),
        {
            "cnn/titles": (),
            "cnn/spellings": (),
            "cnn/network": ("fast/words",),
            "cnn/frequencies": ("fast/words", "cnn/titles", "cnn/network"),
        },
    ),
    "gacen": Recipe(
        ("-o", BUNDLED / "gacen"),
        {
            "gacen/topics": (),
            "gacen/memory": (),
            "gacen/reader": (),
            "gacen/matcher": ("fast/words",),
            "gacen/network": (*_FAST, "gacen/topics", "gacen/memory", "gacen/matcher"),
        },
    ),
    # These write small JSON files beside the code that reads them.
    "tags": Recipe((), {"tags/weights": _FAST}),
    "search": Recipe((), {"search/weights": ("fast/words", "multilingual/words")}),
    "links": Recipe((), {"links/weights": ("fast/words",)}),
}
INPUTS = {part: inputs for recipe in RECIPES.values() for part, inputs in recipe.parts.items()}


def is_bundled(output: Path) -> bool:
    """A bundled model shares files with the others, where any other folder stands alone."""
    return output.resolve().parent == BUNDLED.resolve()


def checksum(part: str) -> str:
    return hashlib.sha256((BUNDLED / f"{part}.safetensors").read_bytes()).hexdigest()


def read_records() -> dict[str, dict[str, str]]:
    return json.loads(RECORDS.read_text("utf-8"))


def record(recipe: Recipe) -> None:
    """Note that the recipe's parts have just been fitted on the parts that ship now."""
    fitted = {part: {name: checksum(name) for name in inputs} for part, inputs in recipe.parts.items()}
    RECORDS.write_text(json.dumps(read_records() | fitted, indent=2) + "\n", "utf-8")


def stale_parts() -> dict[str, list[str]]:
    """Each with the inputs that have changed since it was fitted."""
    records = read_records()
    changed = {
        part: [name for name in inputs if records.get(part, {}).get(name) != checksum(name)]
        for part, inputs in INPUTS.items()
    }
    return {part: inputs for part, inputs in changed.items() if inputs}
