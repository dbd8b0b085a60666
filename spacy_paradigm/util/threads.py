"""Work that leaves Python for long stretches, on several cores."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from .cores import available_cores

T = TypeVar("T")
R = TypeVar("R")
MAX_THREADS = 4
_thread = threading.local()


def map_threaded(work: Callable[[T], R], items: Sequence[T], most: int = MAX_THREADS) -> list[R]:
    """No thread outlives the call, and work that is in one of them starts no more."""
    threads = min(available_cores(), MAX_THREADS, most, len(items))
    if threads < 2 or getattr(_thread, "is_worker", False):
        return list(map(work, items))
    with ThreadPoolExecutor(
        threads, initializer=setattr, initargs=(_thread, "is_worker", 1)
    ) as pool:
        return list(pool.map(work, items))
