"""Many small sets of 64-bit hashes, which are searched all at once."""

from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from .arrays import Array, join, offsets_of, owners

# The sieve has two to the power of this many cells for each key, so few other hashes pass it.
_SPARE_BITS = 6
_LABEL_STEP = np.int64(0x2545F4914F6CDD1D)


class KeySets:
    """`keys` has the sets end to end, cut at `offsets`.

    A set is asked for by its label, which several may share, and which is its number by default.
    """

    def __init__(self, sets: Sequence[Collection[int]], labels: Array | None = None) -> None:
        self.sizes = np.fromiter(map(len, sets), np.int64)
        self.keys = np.fromiter(chain.from_iterable(sets), np.uint64)
        self.offsets = offsets_of(self.sizes)
        self._labels = labels

    def sums(self, values: Array) -> Array:
        """For each set, the sum of the values of its keys."""
        running = offsets_of(values)[self.offsets]
        return running[1:] - running[:-1]

    def holding(self, labels: Array, keys: Array) -> tuple[Array, Array]:
        """(rows, numbers of sets): each set with a row's label that has that row's key."""
        cells, numbers, sieve = self._table
        wanted = _cells(labels, keys)
        rows = sieve.take(wanted & len(sieve) - 1).nonzero()[0]
        if not len(rows):
            return rows, rows
        places, found = join(cells, wanted[rows])
        return rows[places], numbers[found]

    def have(self, labels: Array, keys: Array) -> Array:
        found = np.zeros(len(keys), bool)
        if len(self.keys):
            found[self.holding(labels, keys)[0]] = True
        return found

    @cached_property
    def _table(self) -> tuple[Array, Array, Array]:
        numbers = owners(self.sizes)
        labels = numbers if self._labels is None else self._labels[numbers]
        cells = _cells(labels, self.keys)
        sieve = np.zeros(1 << len(cells).bit_length() + _SPARE_BITS, bool)
        sieve[cells & len(sieve) - 1] = True
        order = cells.argsort()
        return cells[order], numbers[order], sieve


def _cells(labels: Array, keys: Array) -> Array:
    # Keys are hashes already, so adding keeps different labels' keys apart.
    return keys.view(np.int64) + labels * _LABEL_STEP
