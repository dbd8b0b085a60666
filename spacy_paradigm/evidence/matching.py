"""Grow matches of a pattern outwards, a part at a time, for many places at once.

An edge lies between two tokens, and is named by the position of the one on its right.
"""

from collections.abc import Iterable

import numpy as np

from ..corpus.index.segment import Segment
from ..util.arrays import Array
from .query import Word

LEFT, RIGHT = -1, 1


def sentence_limits(segment: Segment, sentences: Array, direction: int) -> Array:
    return segment.sentences[sentences + (direction == RIGHT)]


def next_types(
    segment: Segment, edges: Array, limits: Array, direction: int
) -> tuple[Array, Array]:
    """The rows of the edges that are not at their limit, and the type of the token beyond each."""
    inside = np.flatnonzero(edges != limits)
    return inside, segment.tokens[edges[inside] - (direction == LEFT)] >> 1


def follow(
    segment: Segment, words: Iterable[Word], edges: Array, limits: Array, direction: int
) -> tuple[Array, Array]:
    """Each way in which the words lead on from an edge: (row of that edge, edge reached)."""
    rows = np.arange(len(edges))
    for word in words:
        reached = [] if word.least else [(rows, edges)]
        for _ in range(word.most):
            inside, types = next_types(segment, edges, limits[rows], direction)
            fitting = inside[word.accepts(segment.types, types)]
            rows, edges = rows[fitting], edges[fitting] + direction
            reached.append((rows, edges))
        if len(reached) > 1:
            # Several optional words reach one edge in many ways, which would multiply.
            rows, edges = map(np.concatenate, zip(*reached, strict=True))
            kept = np.unique(rows << 32 | edges, return_index=True)[1]
            rows, edges = rows[kept], edges[kept]
    return rows, edges
