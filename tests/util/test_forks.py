import os
import sys

import pytest

from spacy_paradigm.util.forks import BLOCK_ITEMS, MIN_BLOCKS, map_forked


@pytest.mark.parametrize("size", [0, 5, MIN_BLOCKS * BLOCK_ITEMS + 1])
def test_workers_give_what_one_process_does(size):
    assert map_forked(lambda block: [2 * n for n in block], range(size), 2) == list(
        range(0, 2 * size, 2)
    )


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_a_long_job_leaves_the_process():
    items = range(MIN_BLOCKS * BLOCK_ITEMS)
    assert set(map_forked(lambda block: [os.getpid()], items, 2)) > {os.getpid()}
