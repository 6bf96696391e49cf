"""Progress bars, on standard error and only on a terminal."""

import sys
from collections.abc import Iterable, Iterator
from time import monotonic
from typing import TypeVar

Item = TypeVar("Item")
_QUIET_SECONDS = 1.0


def track(items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
    """Yield the items. A bar appears once the work has proved to be long."""
    remaining = iter(items)
    began = monotonic()
    for done, item in enumerate(remaining, 1):
        yield item
        if sys.stderr.isatty() and monotonic() - began > _QUIET_SECONDS:
            yield from _with_bar(remaining, label, done, total)


def _with_bar(items: Iterator[Item], label: str, done: int, total: int | None) -> Iterator[Item]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

    columns = (label, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn() if total else TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=total, completed=done)
        for item in items:
            yield item
            bar.advance(task)
