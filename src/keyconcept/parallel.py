"""Spread work over processes, and give its results back in order."""

import os
import pickle
import signal
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import chain
from typing import Any, TypeVar

from keyconcept.errors import KeyconceptError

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


def _in_processes(work: Callable[[Item], Product], first: Item, items: Iterator[Item], jobs: int) -> Iterator[Product]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(jobs, get_context("spawn"), _begin, (pickle.dumps(work),))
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
    except BrokenProcessPool as error:
        raise KeyconceptError(
            "a worker process died. Perhaps memory ran out, or a script lacks `if __name__ == '__main__':`"
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _finished(future: Future[tuple[Product, list[str]]]) -> Product:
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
