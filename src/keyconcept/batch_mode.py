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
_lock, _limit = threading.Lock(), ExitStack()
_users = 0
# glibc hands memory back to the system only beyond twice the largest block that it has freed. After this one, a batch
# reuses the pages of the one before. The block is never touched, so it costs nothing.
np.empty(30 * 2**20, np.uint8)


@contextmanager
def batch_mode() -> Iterator[None]:
    """The first thread in makes the settings, and the last one out restores them."""
    global _users
    with _lock:
        if not _users:
            _limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
            if gc.isenabled():
                gc.disable()
                _limit.callback(gc.enable)
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limit.close()
            still_waiting = bool(_users)
        if still_waiting:  # on a busy server, the last thread may never leave
            gc.collect(1)
