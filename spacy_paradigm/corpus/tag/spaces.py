"""Cut text at white space and number the chunks, without making a string of each."""

from collections.abc import Sequence

import numpy as np
from xxhash import xxh3_64_intdigest

from ...util.arrays import Array, find, mix, offsets_of, ranges, representatives, slices_of

# The arrays for so much text stay in the processor's cache.
BLOCK_BYTES = 200_000
# The other characters at which `str.split` cuts. The last is the ideographic space.
_OTHER_SPACES = [char for char in map(chr, range(0x3001)) if char.isspace() and char != " "]
# Chunks are hashed so many bytes at a time. The masks keep the first 0 to 8 of them.
_STEP = 8
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(_STEP + 1)], np.uint64)
# A longer chunk is hashed on its own, since each step takes some array operations.
_MAX_STEPS = 8


class ChunkNumbers:
    """Knows a chunk by its hash. `hashes` is sorted, and `numbers` has the number of each."""

    def __init__(self) -> None:
        self.hashes, self.numbers = np.zeros(0, np.uint64), np.zeros(0, np.int64)

    def read(self, texts: Sequence[str]) -> tuple[Array, Array, list[str]]:
        """The numbers of the chunks, the texts' bounds among them, and the chunks that are new."""
        encoded = list(map(str.encode, _with_plain_spaces(texts)))
        data = b" ".join([b"", *encoded, b" " * _STEP])
        codes = np.frombuffer(data, np.uint8)
        is_space = codes == ord(" ")
        edges = (is_space[1:] != is_space[:-1]).nonzero()[0] + 1
        starts, sizes = edges[::2], edges[1::2] - edges[::2]
        bounds = starts.searchsorted(offsets_of(np.fromiter(map(len, encoded), np.int64) + 1))
        if not len(starts):
            return starts, bounds, []
        blocks = slices_of(sizes, BLOCK_BYTES)
        hashes = np.concatenate([_hashes(data, starts[rows], sizes[rows]) for rows in blocks])
        examples = representatives(hashes)
        rows = np.flatnonzero(examples == np.arange(len(examples)))
        numbers = np.zeros(len(hashes), np.int64)
        known = len(self.hashes)
        numbers[rows] = self._numbered(hashes[rows])
        new = rows[numbers[rows] >= known]
        chunks = codes[ranges(starts[new], sizes[new] + 1)].tobytes().decode().split()
        return numbers[examples], bounds, chunks

    def _numbered(self, distinct: Array) -> Array:
        """New hashes get the next numbers, in their order."""
        order = distinct.argsort()
        found, numbers = find(self.hashes, distinct[order]), np.zeros(len(distinct), np.int64)
        numbers[order[found >= 0]] = self.numbers[found[found >= 0]]
        new = order[found < 0]
        numbers[np.sort(new)] = len(self.hashes) + np.arange(len(new))
        places = self.hashes.searchsorted(distinct[new])
        self.hashes = np.insert(self.hashes, places, distinct[new])
        self.numbers = np.insert(self.numbers, places, numbers[new])
        return numbers


def _with_plain_spaces(texts: Sequence[str]) -> Sequence[str]:
    for space in filter("".join(texts).__contains__, _OTHER_SPACES):
        texts = [text.replace(space, " ") for text in texts]
    return texts


def _hashes(data: bytes, starts: Array, sizes: Array) -> Array:
    # Each item is the eight bytes from one offset on.
    windows: Array = np.ndarray(len(data) - _STEP + 1, "<u8", data, strides=(1,))
    hashes = mix(windows[starts] & _MASKS.take(sizes, mode="clip"), sizes)
    rows = np.flatnonzero(sizes > _STEP)
    for done in range(_STEP, _STEP * _MAX_STEPS, _STEP):
        left = sizes[rows] - done
        more = windows[starts[rows] + done] & _MASKS.take(left, mode="clip")
        hashes[rows] = mix(hashes[rows], more)
        rows = rows[left > _STEP]
    for row in rows.tolist():
        hashes[row] = xxh3_64_intdigest(data[starts[row] : starts[row] + sizes[row]])
    return hashes
