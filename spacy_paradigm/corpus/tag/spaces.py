"""Cut text at white space and number the chunks, without making a string of each."""

from collections.abc import Sequence

import numpy as np
from xxhash import xxh3_64_intdigest

from ...util.arrays import Array, find, mix, offsets_of, ranges, representatives, slices_of

# The arrays for so much text stay in the processor's cache.
BLOCK_BYTES = 200_000
TABLE_RATIO = 16
# The other characters at which `str.split` cuts. The last is the ideographic space.
_OTHER_SPACES = [char for char in map(chr, range(0x3001)) if char.isspace() and char != " "]
# Chunks are hashed so many bytes at a time. The masks keep the first 0 to 8 of them.
_STEP = 8
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(_STEP + 1)], np.uint64)
# A longer chunk is hashed on its own, since each step takes some array operations.
_MAX_STEPS = 8


class ChunkNumbers:
    """Knows a chunk by its hash.

    Each of `tables` has sorted hashes and their numbers, and is far smaller than the one before.
    So a short text adds its few chunks without moving all the others.
    """

    def __init__(self) -> None:
        self.tables: list[tuple[Array, Array]] = []
        self.size = 0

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
        known = self.size
        numbers[rows] = self._numbered(hashes[rows])
        new = rows[numbers[rows] >= known]
        chunks = codes[ranges(starts[new], sizes[new] + 1)].tobytes().decode().split()
        return numbers[examples], bounds, chunks

    def _numbered(self, distinct: Array) -> Array:
        """New hashes get the next numbers, in their order."""
        new, numbers = distinct.argsort(), np.zeros(len(distinct), np.int64)
        for hashes, known in self.tables:
            found = find(hashes, distinct[new])
            numbers[new[found >= 0]] = known[found[found >= 0]]
            new = new[found < 0]
        if len(new):
            numbers[np.sort(new)] = self.size + np.arange(len(new))
            self.size += len(new)
            self._add(distinct[new], numbers[new])
        return numbers

    def _add(self, hashes: Array, numbers: Array) -> None:
        while self.tables and len(self.tables[-1][0]) < TABLE_RATIO * len(hashes):
            earlier, known = self.tables.pop()
            hashes, numbers = np.append(earlier, hashes), np.append(known, numbers)
            # A stable sort merges the two runs.
            order = hashes.argsort(kind="stable")
            hashes, numbers = hashes[order], numbers[order]
        self.tables.append((hashes, numbers))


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
        if not len(rows):
            break
        left = sizes[rows] - done
        more = windows[starts[rows] + done] & _MASKS.take(left, mode="clip")
        hashes[rows] = mix(hashes[rows], more)
        rows = rows[left > _STEP]
    for row in rows.tolist():
        hashes[row] = xxh3_64_intdigest(data[starts[row] : starts[row] + sizes[row]])
    return hashes
