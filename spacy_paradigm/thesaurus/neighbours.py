"""Terms that are near in meaning, since most synonyms never meet in a sentence."""

from collections.abc import Sequence

import numpy as np

from ..terms.term import Term
from ..util.arrays import Array

# A parent is sought among the commonest terms only.
MAX_PARENTS = 20_000
BLOCK_ROWS = 256
# Among more terms than this, each of so many groups puts up only its nearest.
GROUPS = 2048


def near_pairs(terms: Sequence[Term], vectors: Array, n: int) -> Array:
    """(pairs, 2): the row of each term, with those of the n nearest of its word class."""
    return _stacked([nearest(vectors, vectors, rows, rows, n) for rows in _by_class(terms)])


def parent_pairs(terms: Sequence[Term], parents: Array, vectors: Array, n: int) -> Array:
    """The same for the n terms whose vectors are nearest to each term's vector in `parents`."""
    counts, found = np.array([term.count for term in terms]), []
    for rows in _by_class(terms):
        commonest = rows[np.argsort(-counts[rows], kind="stable")[:MAX_PARENTS]]
        found.append(nearest(parents, vectors, rows, np.sort(commonest), n))
    return _stacked(found)


def nearest(queries: Array, vectors: Array, rows: Array, among: Array, n: int) -> Array:
    """(pairs, 2): each row with the rows of `among` whose vectors are nearest to its query.

    They are n + 1 less the row itself, which is mostly its own nearest.
    """
    depth = -(-len(among) // GROUPS)
    # (depth, groups). Repeated rows fill the table up.
    table = np.resize(among, (depth, min(GROUPS, len(among))))
    others, taken, found = vectors[table.ravel()].T, min(n + 1, table.shape[1]), []
    for block in np.array_split(rows, 1 + len(rows) // BLOCK_ROWS):
        cosines = (queries[block] @ others).reshape(len(block), *table.shape)
        groups = np.argpartition(-cosines.max(axis=1), taken - 1)[:, :taken]
        members = np.take_along_axis(cosines, groups[:, None], axis=2).argmax(axis=1)
        found.append(np.stack([block.repeat(taken), table[members, groups].ravel()], axis=1))
    pairs = _stacked(found)
    return pairs[pairs[:, 0] != pairs[:, 1]]


def _by_class(terms: Sequence[Term]) -> list[Array]:
    """Adverbs are left out, since their neighbours are mostly function words."""
    classes = np.array([term.pos for term in terms], str)
    return [np.flatnonzero(classes == name) for name in np.unique(classes) if name != "ADV"]


def _stacked(parts: Sequence[Array]) -> Array:
    return np.vstack([np.zeros((0, 2), np.int64), *parts])
