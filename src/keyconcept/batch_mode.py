"""Settings of the whole process that hold only while a batch is worked on.

BLAS keeps to one thread: more gain nothing on our small products, and slow processes that run side by side. The cycle
collector waits: a batch makes many records and no cycles, and would set it off hundreds of times.
"""

import gc
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

_libraries = cache(ThreadpoolController)
_blas_lock, _users_lock = threading.Lock(), threading.Lock()
_users, _was_collecting = 0, False
# glibc hands memory back to the system only beyond twice the largest block that it has freed. After this one, a batch
# reuses the pages of the one before. The block is never touched, so it costs nothing.
np.empty(30 * 2**20, np.uint8)


@contextmanager
def batch_mode() -> Iterator[None]:
    with _one_blas_thread(), _no_cycle_collection():
        yield


@contextmanager
def _one_blas_thread() -> Iterator[None]:
    """threadpoolctl lets only the thread that set a limit lift it, so threads that come in meanwhile leave it alone."""
    with ExitStack() as held:
        if _blas_lock.acquire(blocking=False):
            held.callback(_blas_lock.release)
            held.enter_context(_libraries().limit(limits=1, user_api="blas"))
        yield


@contextmanager
def _no_cycle_collection() -> Iterator[None]:
    """The first thread in stops the collector, and the last one out lets it go on."""
    global _users, _was_collecting
    with _users_lock:
        if not _users:
            _was_collecting = gc.isenabled()
            gc.disable()
        _users += 1
    try:
        yield
    finally:
        with _users_lock:
            _users -= 1
            still_waiting = bool(_users)
            if _was_collecting and not still_waiting:
                gc.enable()
        if still_waiting:  # on a busy server, the last thread may never leave
            gc.collect(1)
