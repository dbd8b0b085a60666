"""One key for all spellings of a term: a hash of its folded letters, wherever its words break.

The hash is a polynomial in the bytes, so that of "file" and "system" together follows from their
own, and equals that of "filesystem".
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..util.arrays import Array, Strings, mix

_BASE = 0x9E3779B97F4A7C15
_INVERSE = pow(_BASE, -1, 1 << 64)


class Hashed(NamedTuple):
    """Texts' hashes, and the base and its inverse to the power of their lengths. Each: (texts,)."""

    value: Array
    power: Array
    inverse: Array

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Hashed":
        strings = Strings.of(texts)
        size = len(strings.data)
        letters = cls(
            strings.data.astype(np.uint64),
            np.full(size, _BASE, np.uint64),
            np.full(size, _INVERSE, np.uint64),
        )
        return letters.joined(strings.offsets[:-1], strings.offsets[1:] - 1)

    def take(self, rows: Array) -> "Hashed":
        return Hashed(*(column[rows] for column in self))

    def joined(self, starts: Array, stops: Array) -> "Hashed":
        """The hash of each stretch of consecutive texts, as if they were one."""
        one = np.ones(1, np.uint64)
        powers, inverses = (np.append(one, column.cumprod()) for column in self[1:])
        sums = np.append(one, self.value * powers[:-1]).cumsum()
        return Hashed(
            (sums[stops] - sums[starts]) * inverses[starts],
            powers[stops] * inverses[starts],
            inverses[stops] * powers[starts],
        )

    def followed_by(self, other: "Hashed") -> Array:
        return self.value + self.power * other.value


def term_keys(hashes: Array, word_classes: Array | int) -> Array:
    """The word class is a key's last two bits."""
    return mix(hashes, 0) & ~np.uint64(3) | np.asarray(word_classes).astype(np.uint64)
