"""The model folder: `config.json`, safetensors files and a card. Nothing in it is code."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import safetensors.numpy

from keyconcept.arrays import Arrays
from keyconcept.errors import ModelError
from keyconcept.text.language import KEY_VERSIONS, Language
from keyconcept.text.versions import language_for

# From version 2, a folder names its features, heads, layer shapes and define stage. Version 1 had one of each.
FORMAT_VERSION = 2
BUNDLED = Path(__file__).parent / "bundled"
_CONFIG, _CARD, _SUFFIX = "config.json", "README.md", ".safetensors"


class Contents(NamedTuple):
    config: dict[str, Any]
    files: dict[str, Arrays]


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    config: dict[str, Any]

    @classmethod
    def open(cls, path: Path) -> "ModelFolder":
        file = path / _CONFIG
        try:
            config = json.loads(file.read_bytes())
        except OSError as error:
            raise ModelError(f"{file}: cannot be read ({error.strerror}), so {path} is no model folder") from error
        except ValueError as error:
            raise ModelError(f"{file}: damaged ({error}). Copy or train the model again") from error
        folder = cls(path, config if isinstance(config, dict) else {})
        if (version := folder.setting("format_version", int)) > FORMAT_VERSION:
            raise ModelError(
                f"{path}: its format_version is {version}, and this release reads {FORMAT_VERSION}. Upgrade keyconcept"
            )
        return folder

    def setting(self, name: str, kind: type | tuple[type, ...], *, default: Any = None) -> Any:
        """`default` is for a setting that older folders lack."""
        if not isinstance(value := self.config.get(name, default), kind):
            raise ModelError(f'{self.path / _CONFIG}: "{name}" is missing or damaged. Copy or train the model again')
        return value

    def language(self, *, is_multilingual: bool = False) -> Language:
        """With the keys that the model was trained on, whose version the folder calls `tokenizer_version`."""
        version = self.setting("tokenizer_version", int)
        self.check_known("tokenizer_version", [version], KEY_VERSIONS)
        return language_for(self.setting("language", str), version, is_multilingual=is_multilingual)

    def check_known(self, setting: str, values: Iterable[Any], known: Iterable[Any]) -> None:
        if unknown := [value for value in values if value not in list(known)]:
            raise ModelError(
                f'{self.path}: its "{setting}" names {unknown[0]!r}, which this release lacks. Upgrade keyconcept'
            )

    def arrays(self, name: str) -> Arrays:
        file = self.path / f"{name}{_SUFFIX}"
        if not file.exists() and self.path.parent == BUNDLED:  # the bundled models share files with `fast`
            file = BUNDLED / "fast" / file.name
        try:
            data = file.read_bytes()
        except OSError as error:
            raise ModelError(f"{file}: cannot be read ({error.strerror}). Copy or train the model again") from error
        if hashlib.sha256(data).hexdigest() != self.setting("sha256", dict).get(name):
            raise ModelError(f"{file}: damaged (its checksum is wrong). Copy or train the model again")
        return safetensors.numpy.load(data)


def check_writable(path: Path) -> None:
    """Refuse, before any training, a destination that cannot be written or that holds anything but a model."""
    if path.exists():
        if not path.is_dir():
            raise ModelError(f"{path}: is a file. A model is saved as a folder")
        names = sorted(file.name for file in path.iterdir())
        foreign = [name for name in names if name not in (_CONFIG, _CARD) and not name.endswith(_SUFFIX)]
        if foreign or (names and not _is_model(path)):
            raise ModelError(
                f"{path}: holds {(foreign or names)[0]}, which is not part of a model. Choose a new folder"
            )
    try:
        tempfile.TemporaryFile(dir=next(parent for parent in path.resolve().parents if parent.exists())).close()
    except OSError as error:
        raise ModelError(f"{path}: cannot be written ({error.strerror})") from error


def _is_model(path: Path) -> bool:
    return (path / _CONFIG).is_file() and b'"tokenizer_version"' in (path / _CONFIG).read_bytes()


def save(path: Path, language: Language, model: Contents, card: str) -> None:
    """Write beside `path` and rename, so that a model already there stays whole until the new one is."""
    check_writable(path)
    path = path.resolve()
    contents = {name: safetensors.numpy.save(_contiguous(arrays)) for name, arrays in model.files.items()}
    header = {"format_version": FORMAT_VERSION, "tokenizer_version": language.version, "language": language.code}
    checksums = {"sha256": {name: hashlib.sha256(data).hexdigest() for name, data in contents.items()}}
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(dir=path.parent, prefix=f".{path.name}."))
        new, old = scratch / "new", scratch / "old"
        try:
            new.mkdir()
            for name, data in contents.items():
                (new / f"{name}{_SUFFIX}").write_bytes(data)
            (new / _CONFIG).write_text(json.dumps(header | model.config | checksums, indent=2) + "\n", "utf-8")
            (new / _CARD).write_text(card, "utf-8")
            if path.exists():
                path.rename(old)
            new.rename(path)
        finally:
            if old.exists() and not path.exists():
                old.rename(path)
            shutil.rmtree(scratch)
    except OSError as error:
        raise ModelError(f"{path}: cannot be written ({error.strerror})") from error


def _contiguous(arrays: Arrays) -> Arrays:
    """safetensors writes an array's memory as it lies."""
    return {name: array.copy(order="C") for name, array in arrays.items()}
