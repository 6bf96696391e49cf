"""Load a model by name or from a folder. Each kind is a package whose `model.load` reads its folder."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from keyconcept.errors import ModelError, require
from keyconcept.models.books.judge import Judge
from keyconcept.models.definers import load_definer
from keyconcept.models.folder import BUNDLED, ModelFolder
from keyconcept.models.model import Model

KINDS = ("fast", "accurate", "cnn", "gacen")
MULTILINGUAL = "multilingual"
# The modules that a kind cannot run without. The extra of its name brings them.
_REQUIREMENTS = {"accurate": ("tokenizers", "huggingface_hub"), "gacen": ("torch",)}


def load(model: str | os.PathLike[str]) -> Model:
    """A bare name means the bundled model, even beside a folder of that name: write `./fast` for the folder."""
    if model in KINDS:
        return _bundled(model)
    if not Path(model).is_dir():
        raise ModelError(f"{os.fspath(model)}: neither a model folder nor a bundled model ({', '.join(KINDS)})")
    folder = ModelFolder.open(Path(model))
    if (kind := folder.setting("kind", str)) not in KINDS:
        raise ModelError(
            f"{folder.path}: a {kind!r} model, but this release runs {', '.join(KINDS)}. Upgrade keyconcept"
        )
    return _from_folder(kind, folder)


def default_for(code: str) -> Model:
    """The bundled `fast` model that reads a language."""
    return _bundled("fast" if code == "en" else MULTILINGUAL)


def bundled_judge() -> Judge:
    judge = _bundled(MULTILINGUAL).definer
    assert isinstance(judge, Judge)
    return judge


def default_source(code: str) -> Mapping[str, Any]:
    """The settings of that model, without the cost of loading it."""
    return ModelFolder.open(BUNDLED / ("fast" if code == "en" else MULTILINGUAL)).config


@cache
def _bundled(name: str) -> Model:
    folder = ModelFolder.open(BUNDLED / name)
    kind = "fast" if name == MULTILINGUAL else name
    if kind == "accurate":  # its folder holds only what it adds to `fast`
        shared = ModelFolder.open(BUNDLED / "fast").config
        own = {name: value for name, value in folder.config.items() if name not in shared}
        checksums = shared["sha256"] | folder.config["sha256"]
        folder = replace(folder, config=shared | own | {"kind": kind, "sha256": checksums})
    return _from_folder(kind, folder)


def _from_folder(kind: str, folder: ModelFolder) -> Model:
    for module in _REQUIREMENTS.get(kind, ()):
        require(module, extra=kind)
    model: Model = import_module(f"{__package__}.{kind}.model").load(folder)
    return replace(model, definer=load_definer(folder, model.detector), source=folder.config)
