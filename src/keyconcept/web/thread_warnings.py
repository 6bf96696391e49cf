"""Collect the warnings of one thread, so that each client is told its own. `catch_warnings` would mix all threads'."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

_collecting: ContextVar[list[str] | None] = ContextVar("collecting", default=None)


@dataclass(frozen=True)
class _Diverter:
    """Stands in for `warnings.showwarning`."""

    show: Callable[..., None]

    def __call__(self, message: Warning | str, category: type[Warning], *where: Any, **more: Any) -> None:
        if category is UserWarning and (messages := _collecting.get()) is not None:
            messages.append(str(message))
        else:
            self.show(message, category, *where, **more)


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    if not isinstance(warnings.showwarning, _Diverter):
        # By default a warning is given once, and the next client would not hear of it.
        warnings.filterwarnings("always", category=UserWarning, module="keyconcept")
        warnings.showwarning = _Diverter(warnings.showwarning)
    messages: list[str] = []
    token = _collecting.set(messages)
    try:
        yield messages
    finally:
        _collecting.reset(token)
