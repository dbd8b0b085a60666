"""What stands between and around the two words, as hashes."""

from dataclasses import dataclass

import numpy as np

from ..util.arrays import Array, mix, offsets_of, owners, ranges
from .occurrences import Occurrences

NEAR = 10


@dataclass(frozen=True)
class Gaps:
    """Occurrences without repeated sentences, and the entry keys in and around their gaps.

    keys, owner: (tokens,), for the gaps of at most NEAR tokens. All others: (occurrences,).
    """

    occurrences: Occurrences
    length: Array
    before: Array
    first: Array
    last: Array
    after: Array
    keys: Array
    owner: Array

    @classmethod
    def of(cls, found: Occurrences) -> "Gaps":
        places = [found.first - 1, found.gap, found.second - 1, found.end]
        around = []
        for place in places:
            inside = np.clip(place, found.sentence_start, found.sentence_end - 1)
            around.append(np.where(inside == place, found.keys(inside, inside + 1), np.uint64(0)))
        # A repeated sentence has the same length, places and neighbours.
        identity = found.pair.astype(np.uint64)
        for part in *around, *(p - found.sentence_start for p in (*places, found.sentence_end)):
            identity = mix(identity, part)
        rows = np.sort(np.unique(identity, return_index=True)[1])
        found = found.take(rows)
        length = found.second - found.gap
        kept = np.where(length <= NEAR, length, 0)
        before, first, last, after = (keys[rows] for keys in around)
        first, last = (np.where(length > 0, keys, np.uint64(0)) for keys in (first, last))
        keys = found.keys(found.gap, found.gap + kept)
        return cls(found, length, before, first, last, after, keys, owners(kept))

    def sequence(self, keys: Array) -> Array:
        """A hash of each gap's sequence, given a key for each token."""
        return sequence_hashes(keys, np.bincount(self.owner, minlength=len(self.length)))


def sequence_hashes(keys: Array, sizes: Array) -> Array:
    """A hash of each run of keys, and 0 for an empty one."""
    sums = np.append(np.uint64(0), mix(keys, ranges(np.zeros_like(sizes), sizes)).cumsum())
    return np.diff(sums[offsets_of(sizes)])
