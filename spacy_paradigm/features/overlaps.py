"""Where the sets of nodes around two words touch."""

from functools import cache
from itertools import product

import numpy as np

from ..lang.lexicon import Reach
from ..util.arrays import Array, join, owners
from .group import Columns, maxima

_NODE_BITS = 24
_NODE_MASK = (1 << _NODE_BITS) - 1


@cache
def path_name(of_x: str, of_y: str) -> str:
    """The two halves are sorted, so that a name's mirror image is a name too."""
    return " & ".join(sorted([f"{of_x} of X", f"{of_y} of Y"]))


def overlaps(sets: dict[str, Reach], sides: Array) -> Columns:
    """The strongest node that each set around x shares with each set around y.

    sides: (2 * pairs,), the starting word of each x and y in turn.
    """
    start, node, weight = map(np.concatenate, zip(*sets.values(), strict=True))
    kind = owners(np.array([len(reach.node) for reach in sets.values()]))
    keys = start << _NODE_BITS | node
    order = keys.argsort()
    keys, weight, kind = keys[order], weight[order], kind[order]
    x, y = sides[::2], sides[1::2]
    pairs, of_x = join(keys >> _NODE_BITS, x)
    matched, of_y = join(keys, y[pairs] << _NODE_BITS | keys[of_x] & _NODE_MASK)
    pairs, of_x = pairs[matched], of_x[matched]
    cells = (kind[of_x] * len(sets) + kind[of_y]) * len(x) + pairs
    table = maxima(cells, weight[of_x] * weight[of_y], len(sets) ** 2 * len(x)).reshape(-1, len(x))
    return dict(zip((path_name(*both) for both in product(sets, sets)), table, strict=True))
