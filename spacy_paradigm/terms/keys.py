"""One key for all spellings of a term: a hash of its folded letters, wherever its words break.

The hash is a polynomial in the bytes, so that of "file" and "system" together follows from their
own, and equals that of "filesystem".
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..util.arrays import Array, Strings, mix, ranges

_BASE = 0x9E3779B97F4A7C15


class Hashed(NamedTuple):
    """Texts' hashes, and the base to the power of their lengths. Each: (texts,)."""

    value: Array
    power: Array

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Hashed":
        strings = Strings.of(texts)
        offsets = strings.offsets.astype(np.int64)
        starts, sizes = offsets[:-1], offsets[1:] - offsets[:-1]
        powers = np.uint64(_BASE) ** np.arange(sizes.max(initial=0), dtype=np.uint64)
        terms = powers[ranges(starts * 0, sizes)] * strings.data
        # A text ends in a line break, which is no part of it.
        terms[offsets[1:] - 1] = 0
        return cls(np.add.reduceat(terms, starts), powers[sizes - 1])

    def without(self, silent: Array) -> "Hashed":
        """With the marked texts empty."""
        return Hashed(np.where(silent, 0, self.value), np.where(silent, 1, self.power))

    def before(self, hashes: Array, rows: Array, starts: Array, stops: Array) -> Array:
        """Each hash, with the texts of `rows[start:stop]` put in front of its own."""
        hashes, growing = hashes.copy(), np.flatnonzero(starts < stops)
        places = stops[growing] - 1
        while len(growing):
            texts = rows[places]
            hashes[growing] = self.value[texts] + self.power[texts] * hashes[growing]
            goes_on = places > starts[growing]
            growing, places = growing[goes_on], places[goes_on] - 1
        return hashes


def term_keys(hashes: Array, word_classes: Array | int) -> Array:
    """The word class is a key's last two bits."""
    return mix(hashes, 0) & ~np.uint64(3) | np.asarray(word_classes).astype(np.uint64)
