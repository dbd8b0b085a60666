import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spacy_paradigm.lang.normalize import hashes
from spacy_paradigm.pipeline.syntax import MAX_STEPS, Tree


@st.composite
def forests(draw):
    """Each word's parent, which is itself or an earlier one, and its label."""
    size = draw(st.integers(2, 14))
    parents = [draw(st.integers(max(0, place - 3), place)) for place in range(size)]
    return parents, [draw(st.sampled_from(["conj", "pobj"])) for _ in parents]


def way_up(place, parents, labels):
    """The words from one to its root, less all items of a list but the first."""
    if parents[place] == place:
        return [place]
    return [place] * (labels[place] != "conj") + way_up(parents[place], parents, labels)


@given(forests())
def test_paths_meet_where_a_plain_walk_does(forest):
    parents, labels = forest
    x, y = np.triu_indices(len(parents), 1)
    paths = Tree(np.array(parents), hashes(labels)).paths(x, y)
    for row, ends in enumerate(zip(x, y, strict=True)):
        above_x, above_y = (way_up(end, parents, labels)[:MAX_STEPS] for end in ends)
        steps = paths.x_steps[row], paths.y_steps[row]
        if shared := [place for place in above_x if place in above_y]:
            assert paths.top[row] == shared[0]
            assert steps == (above_x.index(shared[0]), above_y.index(shared[0]))
        else:
            assert steps == (MAX_STEPS, MAX_STEPS)
