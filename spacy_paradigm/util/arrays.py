"""Lists of lists and lists of strings, held in flat arrays."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
# For up to so many rows, a loop is quicker than setting up array operations.
FEW_ROWS = 12
BLOCK_ROWS = 20_000
_MIN_TABLE_BITS = 16


def offsets_of(lengths: Array) -> Array:
    """Where each of several consecutive runs starts, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    lengths.cumsum(out=offsets[1:])
    return offsets


def ranges(starts: Array, lengths: Array) -> Array:
    """range(start, start + length) for each start, end to end."""
    lengths = lengths.astype(np.int64, copy=False)
    positions = (starts - lengths.cumsum() + lengths).repeat(lengths)
    positions += np.arange(len(positions))
    return positions


def owners(lengths: Array) -> Array:
    """The number of the run that each item belongs to."""
    return np.arange(len(lengths)).repeat(lengths)


def runs_of(values: Array) -> Iterator[tuple[int, slice]]:
    """Each run of equal values: the value, and its rows."""
    starts = [0, *((values[1:] != values[:-1]).nonzero()[0] + 1).tolist()] if len(values) else []
    return zip(values[starts].tolist(), map(slice, starts, [*starts[1:], len(values)]), strict=True)


def renumber(numbers: Array) -> tuple[Array, Array]:
    """np.unique with its inverse, without sorting where small numbers are many."""
    size = int(numbers.max(initial=0)) + 1
    if size > 20 * len(numbers):
        return np.unique(numbers, return_inverse=True)
    used = np.zeros(size, bool)
    used[numbers] = True
    return np.flatnonzero(used), (used.cumsum() - 1)[numbers]


def representatives(hashes: Array) -> Array:
    """For each hash, a row that has it, the same for all. Several times quicker than sorting.

    Rows compete for the cells of a table. Those that lose to another hash try again.
    """
    found, rows, slots = np.empty(len(hashes), np.int64), np.arange(len(hashes)), hashes
    while len(rows):
        table = np.empty(1 << max(_MIN_TABLE_BITS, len(rows).bit_length() - 1), np.int32)
        cells = slots.view(np.int64) & len(table) - 1
        table[cells] = rows
        found[rows] = winners = table.take(cells)
        lost = (hashes.take(winners) != hashes.take(rows)).nonzero()[0]
        rows, slots = rows[lost], mix(slots[lost], 0)
    return found


def find(keys: Array, wanted: Array) -> Array:
    """The place of each wanted value among sorted keys, or -1."""
    if not len(keys):
        return np.full(wanted.shape, -1)
    places = keys.searchsorted(wanted)
    return np.where(keys.take(places, mode="clip") == wanted, places, -1)


def join(keys: Array, wanted: Array, up_to: Array | None = None) -> tuple[Array, Array]:
    """Every match of a wanted value, or range, among sorted keys: (places in wanted, in keys)."""
    first = keys.searchsorted(wanted)
    stops = keys.searchsorted(wanted if up_to is None else up_to, "right")
    if len(first) > FEW_ROWS:
        return owners(stops - first), ranges(first, stops - first)
    places, rows = [], list[int]()
    for place, (start, stop) in enumerate(zip(first.tolist(), stops.tolist(), strict=True)):
        places += [place] * (stop - start)
        rows += range(start, stop)
    return np.array(places, np.int64), np.array(rows, np.int64)


def mix(first: Array, second: Array | int) -> Array:
    """Combine 64-bit hashes, in an order-sensitive way."""
    mixed = (first * np.uint64(0x9E3779B97F4A7C15)) ^ np.asarray(second).astype(np.uint64)
    mixed *= np.uint64(0xBF58476D1CE4E5B9)
    return mixed ^ (mixed >> np.uint64(31))


def softmax(logits: Array) -> Array:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


@dataclass(frozen=True)
class Strings:
    """Strings without line breaks, as UTF-8 with a line break after each."""

    data: Array
    offsets: Array

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Strings":
        return cls.from_data(np.frombuffer("\n".join([*strings, ""]).encode(), np.uint8))

    @classmethod
    def from_data(cls, data: Array) -> "Strings":
        breaks = (data == ord("\n")).nonzero()[0]
        offsets = np.zeros(len(breaks) + 1, np.uint32)
        offsets[1:] = breaks + 1
        return cls(data, offsets)

    @classmethod
    def concatenate(cls, tables: Sequence["Strings"]) -> "Strings":
        return cls.from_data(np.concatenate([table.data for table in tables]))

    def spans(self, rows: Array) -> tuple[Array, Array]:
        """Where the bytes of each row start, and their number with the line break."""
        rows = rows.astype(np.intp, copy=False)
        starts = self.offsets.take(rows)
        return starts, self.offsets[1:].take(rows) - starts

    def gather(self, rows: Array) -> Array:
        """The bytes of the given rows, end to end."""
        return self.data.take(ranges(*self.spans(rows)))

    def take(self, rows: Array) -> "Strings":
        # Gathering takes 17 bytes for each that it returns, so it goes by blocks.
        blocks = np.split(rows, range(BLOCK_ROWS, len(rows), BLOCK_ROWS))
        return Strings.from_data(np.concatenate([self.gather(block) for block in blocks]))

    def tolist(self, rows: Array | None = None) -> list[str]:
        if rows is None:
            return decode_lines(self.data)
        if len(rows) > FEW_ROWS:
            return decode_lines(self.gather(rows))
        data, offset = self.data.data, self.offsets.item
        return [str(data[offset(row) : offset(row + 1) - 1], "utf-8") for row in rows.tolist()]


def decode_lines(data: Array) -> list[str]:
    lines = str(data.data, "utf-8").split("\n")
    lines.pop()
    return lines


def slices_of(sizes: Array, budget: int) -> list[slice]:
    """Cut rows into runs whose sizes add up to at most the budget and one more row."""
    if len(sizes) and sizes.sum() < budget:
        return [slice(0, len(sizes))]
    run = offsets_of(sizes)[:-1] // budget
    bounds = [*np.flatnonzero(np.diff(run, prepend=-1)).tolist(), len(sizes)]
    return list(map(slice, bounds, bounds[1:]))
