"""The way from one word to another in a dependency tree, in which a list counts as one word."""

from typing import NamedTuple

import numpy as np

from ..lang.normalize import hashes
from ..util.arrays import Array

MAX_STEPS = 8
# The labels that tie an item to the one before, in English, German and Universal Dependencies.
_COORDINATION = hashes(["conj", "cj", "cd"])
# Each round doubles the length of the lists that are followed to their start.
_DOUBLINGS = 6


class Paths(NamedTuple):
    """Each: (pairs,). Two words that do not meet within `MAX_STEPS` have that many.

    `top` is the place where they meet, and `x_branch` and `y_branch` are the last ones below it.
    """

    x_steps: Array
    y_steps: Array
    top: Array
    x_branch: Array
    y_branch: Array


class Tree:
    """parents, labels, first_item: (places,). A root is its own parent."""

    def __init__(self, parents: Array, labels: Array) -> None:
        self.parents, self.labels = parents, labels
        first_item = np.where(np.isin(labels, _COORDINATION), parents, np.arange(len(parents)))
        for _ in range(_DOUBLINGS):
            first_item = first_item[first_item]
        self.first_item = first_item
        chain = [self.first_item]
        for _ in range(MAX_STEPS - 1):
            chain.append(self.first_item[self.parents[chain[-1]]])
        self._ancestors = np.stack(chain, axis=1)

    def paths(self, x: Array, y: Array) -> Paths:
        ancestors = self._ancestors
        above_x, above_y = ancestors[x], ancestors[y]
        is_shared = (above_x[:, :, None] == above_y[:, None, :]).reshape(len(x), MAX_STEPS**2)
        x_steps, y_steps = np.divmod(is_shared.argmax(axis=1), MAX_STEPS)
        meet = is_shared.any(axis=1)
        return Paths(
            np.where(meet, x_steps, MAX_STEPS),
            np.where(meet, y_steps, MAX_STEPS),
            ancestors[x, x_steps],
            ancestors[x, np.maximum(x_steps - 1, 0)],
            ancestors[y, np.maximum(y_steps - 1, 0)],
        )
