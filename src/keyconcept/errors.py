"""The errors that bad input raises. Each message names the value, the cause and, where there is one, the remedy."""

import importlib
from types import ModuleType


class KeyconceptError(Exception):
    """Base of every error that keyconcept raises on purpose."""


class InputError(KeyconceptError):
    """A document, corpus or list cannot be read or used, or is past a limit."""


class ModelError(KeyconceptError):
    """A model is unknown, damaged or too new, or cannot be saved where asked."""


class CollectionError(KeyconceptError):
    """A collection's file is missing, damaged, too new or full."""


class NotFoundError(InputError):
    """A collection has no such document, concept or decision."""


class MissingExtraError(KeyconceptError, ImportError):
    """An optional dependency is not installed."""


def raise_error(error: KeyconceptError) -> None:
    """What `on_error` does by default."""
    raise error


def require(module: str, *, extra: str) -> ModuleType:
    """Import a module that comes with an extra, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(f"this needs {error.name}, which is not installed. {install_command(extra)}") from error


def install_command(extra: str) -> str:
    return f'In the keyconcept checkout, run: pip install ".[{extra}]"'
