from itertools import groupby

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spacy_paradigm.util.arrays import representatives, runs_of

# Those that differ only in their high bits compete for the same cell.
hashes = st.builds(lambda high, low: high << 60 | low, st.integers(0, 15), st.integers(0, 3))


@given(st.lists(hashes))
def test_equal_hashes_and_no_others_share_a_representative(listed):
    rows = representatives(np.array(listed, np.uint64)).tolist()
    assert [listed[row] for row in rows] == listed
    assert len(set(rows)) == len(set(listed))


@given(st.lists(st.integers(0, 2)))
def test_runs_are_those_of_groupby(values):
    found = [(value, values[rows]) for value, rows in runs_of(np.array(values, np.int64))]
    assert found == [(value, list(run)) for value, run in groupby(values)]
