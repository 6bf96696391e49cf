"""Where the public encoder's files are found, and how they are known to be the right ones."""

import hashlib
import os
import sys
from collections.abc import Mapping
from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache

from keyconcept.errors import ModelError

FOLDER_VARIABLE = "KEYCONCEPT_ENCODER"
CONFIG, TOKENIZER, WEIGHTS = FILES = ("config.json", "tokenizer.json", "model.safetensors")
# For each public encoder, a revision on the hub and the checksums of its files there.
PINNED = {
    "sentence-transformers/all-MiniLM-L6-v2": (
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        {
            CONFIG: "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
            TOKENIZER: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
            WEIGHTS: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        },
    )
}


def local_folder(name: str) -> str | None:
    """The one that the environment names, or else `name` if it is one."""
    return os.environ.get(FOLDER_VARIABLE) or (name if Path(name).is_absolute() else None)


def read_files(name: str, folder: str | None, expected: Mapping[str, str]) -> dict[str, bytes]:
    """From the folder or, without one, from the hub. Updates that were trained on one encoder are noise to another."""
    revision, pinned = PINNED.get(name, (None, {}))
    expected, found = {**pinned, **expected}, {}
    for file in FILES:
        data = _read(name, Path(folder).expanduser() / file) if folder else _cached(name, file, revision, expected)
        data = _fetched(name, file, revision) if data is None else data
        if not _is_right(data, expected.get(file)):
            place = Path(folder, file) if folder else f"{name}, {file}"
            raise ModelError(f"{place}: not the file that this model was trained on. {remedy(name)}")
        found[file] = data
    return found


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def remedy(name: str) -> str:
    revision = f" at revision {PINNED[name][0]}" if name in PINNED else ""
    return f"Copy {', '.join(FILES)} of {name}{revision} into a folder, and set {FOLDER_VARIABLE} to that folder"


def _is_right(data: bytes, expected: str | None) -> bool:
    return expected is None or checksum(data) == expected


def _read(name: str, path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise ModelError(f"{path.parent}: cannot be read as an encoder ({error}). {remedy(name)}") from error


def _cached(name: str, file: str, revision: str | None, expected: Mapping[str, str]) -> bytes | None:
    """Any copy will do that has the right bytes, also one that another program has fetched."""
    paths = (try_to_load_from_cache(name, file, revision=each) for each in dict.fromkeys([revision, None]))
    copies = (_read(name, Path(path)) for path in paths if isinstance(path, str))
    return next((data for data in copies if _is_right(data, expected.get(file))), None)


def _fetched(name: str, file: str, revision: str | None) -> bytes:
    """Past the cache, whose copy may be damaged. The hub's client shows a progress bar."""
    print(f"Fetching {file} of the encoder {name} from the Hugging Face hub. This is done once.", file=sys.stderr)
    try:
        return Path(hf_hub_download(name, file, revision=revision, force_download=True)).read_bytes()
    except Exception as error:  # the client lets the errors of its HTTP library through
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise ModelError(f"the encoder {name} could not be fetched ({cause}). {remedy(name)}") from error
