import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spacy_paradigm.util.hashset import SPREAD, HashSet


@given(st.lists(st.integers(0, 2**64 - 1), max_size=200))
def test_every_member_is_found(members):
    hashes = np.array(members, np.uint64)
    assert HashSet(HashSet.of(hashes).gaps).contains(hashes).all()


def test_few_others_are():
    members, others = np.random.default_rng(0).integers(2**63, size=(2, 100_000), dtype=np.uint64)
    assert HashSet.of(members).contains(others).mean() < 1.5 / SPREAD
