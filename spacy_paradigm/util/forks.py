"""Worker processes that end with their parent."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import chain
from typing import TypeVar

from threadpoolctl import threadpool_limits

T = TypeVar("T")
R = TypeVar("R")
BLOCK_ITEMS = 2000
# Fewer blocks than this are done sooner than workers are worth starting.
MIN_BLOCKS = 3

_do_block: Callable[[int], list]


def start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    # A forked worker that outlived a killed build would hold the index's lock for ever.
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def map_forked(work: Callable[[Sequence[T]], list[R]], items: Sequence[T], workers: int) -> list[R]:
    """`work(items)`, a block at a time. Only on Linux is it safe to fork."""
    starts = range(0, len(items), BLOCK_ITEMS)
    if workers == 1 or len(starts) < MIN_BLOCKS or sys.platform != "linux":
        return work(items)

    def do_block(start: int) -> list[R]:
        return work(items[start : start + BLOCK_ITEMS])

    # The first block loads what the workers would each load for themselves.
    first, context = do_block(0), multiprocessing.get_context("fork")
    with ProcessPoolExecutor(workers, context, _inherit, (do_block,)) as pool:
        return [*first, *chain.from_iterable(pool.map(_run, starts[1:]))]


def _inherit(do_block: Callable[[int], list]) -> None:
    global _do_block
    _do_block = do_block
    start_worker()
    threadpool_limits(1)
    # A collection would touch, and so copy, all of the parent's objects.
    gc.freeze()


def _run(start: int) -> list:
    return _do_block(start)
