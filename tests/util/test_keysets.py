import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spacy_paradigm.lang.normalize import word_keys
from spacy_paradigm.util.keysets import KeySets

keys, labels = st.sampled_from(word_keys("abcde").tolist()), st.integers(0, 3)


@given(
    st.lists(st.tuples(labels, st.sets(keys)), min_size=1),
    st.lists(st.tuples(labels, keys), min_size=1, max_size=30),
)
def test_each_set_with_the_label_and_the_key_is_found(labelled, asked):
    own_labels, sets = zip(*labelled, strict=True)
    asked_labels, asked_keys = zip(*asked, strict=True)
    found = KeySets(sets, np.array(own_labels)).holding(
        np.array(asked_labels), np.array(asked_keys, np.uint64)
    )
    assert sorted(zip(*found, strict=True)) == [
        (row, number)
        for row, (label, key) in enumerate(asked)
        for number, (own_label, own_keys) in enumerate(labelled)
        if label == own_label and key in own_keys
    ]
