"""Spread work over processes, and give its results back in order."""

import os
import pickle
import signal
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from keyconcept.errors import KeyconceptError

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Item = TypeVar("Item")
Product = TypeVar("Product")
# Enough to keep every process busy, and few enough for memory to stay flat.
_AHEAD = 3
_work: Callable[[Any], Any]


def in_order(work: Callable[[Item], Product], items: Iterable[Item], jobs: int) -> Iterator[Product]:
    """`work` is sent once to each process. With one job, or only one item, no process is started."""
    remaining = iter(items)
    if jobs > 1:
        for first in remaining:
            yield from _in_processes(work, first, remaining, jobs)
    yield from map(work, remaining)


class Overflow(Generic[Item, Product]):
    """Does `work` for many threads, which side by side would only take the interpreter from each other.

    One at a time works in this process. While it does, the others' items go to `jobs - 1` more processes.
    """

    def __init__(self, work: Callable[[Item], Product], jobs: int) -> None:
        self._work, self._jobs, self._working_here = work, jobs, threading.Lock()
        self._pool = _pool(work, jobs - 1) if jobs > 1 else None

    def __call__(self, item: Item) -> Product:
        from concurrent.futures import BrokenExecutor

        if (pool := self._pool) and self._working_here.locked():
            try:
                return _finished(pool.submit(_run, item))
            except BrokenExecutor:
                if pool is self._pool:
                    self._pool = _pool(self._work, self._jobs - 1)
        with self._working_here:
            return self._work(item)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


def _in_processes(work: Callable[[Item], Product], first: Item, items: Iterator[Item], jobs: int) -> Iterator[Product]:
    from concurrent.futures import BrokenExecutor

    pool = _pool(work, jobs)
    running: deque[Future[tuple[Product, list[str]]]] = deque()
    held = [first]
    try:
        while True:
            try:
                item = next(items)
            except Exception as stop:  # what the source gave before it failed is still owed
                yield from chain(map(work, held), map(_finished, running))
                if isinstance(stop, StopIteration):
                    return
                raise
            running += [pool.submit(_run, each) for each in (*held, item)]
            held.clear()
            while len(running) > _AHEAD * jobs:
                yield _finished(running.popleft())
    except BrokenExecutor as error:
        raise KeyconceptError(
            "a worker process died. Perhaps memory ran out, or a script lacks `if __name__ == '__main__':`"
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _pool(work: Callable[[Item], Product], processes: int) -> "Executor":
    """A process starts only once there is work for it."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    return ProcessPoolExecutor(processes, get_context("spawn"), _begin, (pickle.dumps(work),))


def _finished(future: "Future[tuple[Product, list[str]]]") -> Product:
    product, cautions = future.result()
    for caution in cautions:
        warnings.warn(caution, stacklevel=1)
    return product


def _begin(work: bytes) -> None:
    from threadpoolctl import threadpool_limits

    global _work
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _work = pickle.loads(work)
    threadpool_limits(1)  # the processes already fill the cores; unlike batch_mode, this holds torch's OpenMP too


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run(item: Any) -> tuple[Any, list[str]]:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default")
        return _work(item), [str(warning.message) for warning in caught]
