"""A large set of hashes in about 12 bits each, once compressed."""

import numpy as np

from .arrays import Array, find, mix

# One hash in this many is found although it is not in the set.
SPREAD = 1024


class HashSet:
    """`gaps` lie between the sorted hashes, which are taken modulo SPREAD times their number."""

    def __init__(self, gaps: Array) -> None:
        self.gaps = gaps
        self._values = gaps.cumsum(dtype=np.uint64)

    @classmethod
    def of(cls, hashes: Array) -> "HashSet":
        values = np.sort(_reduced(np.unique(hashes), len(np.unique(hashes))))
        return cls(np.diff(values, prepend=np.uint64(0)).astype(np.uint16))

    def contains(self, hashes: Array) -> Array:
        return find(self._values, _reduced(hashes, len(self.gaps))) >= 0


def _reduced(hashes: Array, size: int) -> Array:
    return mix(hashes, 0) % np.uint64(SPREAD * max(1, size))
