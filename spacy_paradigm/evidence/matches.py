"""The result of a search: a table of pairs, read as a list."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, overload

import numpy as np

from ..corpus.index import Index
from ..lang.normalize import CLASS_BITS
from ..util.arrays import Array, mix, ranges
from .fillers import Examples, Fillers
from .sentences import written

BLOCK_SENTENCES = 2000
# A term's name is chosen from the examples of so many of its pairs, the commonest.
MAX_SPELLINGS = 12
SHOWN = 10


@dataclass(frozen=True)
class Match:
    """A pair that fills the pattern `count` times, with the most readable of those sentences."""

    x: str
    y: str
    count: int
    sentence: str


class Table(NamedTuple):
    """A row is a pair with its number of places, and the best of them with its reading cost.

    keys, starts, stops: (rows, 2), for x and y. All others: (rows,).
    """

    keys: Array
    places: Array
    cost: Array
    segment: Array
    sentence: Array
    starts: Array
    stops: Array

    @classmethod
    def empty(cls) -> "Table":
        one, two = np.zeros(0, np.int32), np.zeros((0, 2), np.uint32)
        return cls(two.astype(np.uint64), one, one.astype(np.float32), one, one, two, two)

    @classmethod
    def summed(cls, tables: Sequence["Table"]) -> "Table":
        """One row for each pair, whatever its word classes, with the cheapest example."""
        table = cls(*map(np.concatenate, zip(*tables, strict=True)))
        pairs = mix(*(table.keys & ~CLASS_BITS).T)
        order = pairs.argsort()
        firsts = np.flatnonzero(np.diff(pairs[order], prepend=~pairs[order[:1]]))
        # The bits of positive floats sort as the floats do. The row below them breaks ties.
        ranks = table.cost.view(np.uint32)[order].astype(np.int64) << 32 | order
        best = np.minimum.reduceat(ranks, firsts) & 0xFFFFFFFF
        return table.take(best)._replace(places=np.add.reduceat(table.places[order], firsts))

    def take(self, rows: Array) -> "Table":
        return Table(*(column.take(rows, axis=0) for column in self))


class Matches(Sequence[Match]):
    """A ranked list. A row's text is made when it is read, since there may be millions."""

    def __init__(self, index: Index, fillers: Fillers, table: Table) -> None:
        self._index, self._fillers = index, fillers
        # Of equally common pairs, the one with the more readable sentence comes first.
        self._table = table.take(np.lexsort((table.sentence, table.cost, -table.places)))
        self._names: dict[int, str] = {}

    def __len__(self) -> int:
        return len(self._table.places)

    @overload
    def __getitem__(self, at: int) -> Match: ...

    @overload
    def __getitem__(self, at: slice) -> list[Match]: ...

    def __getitem__(self, at: int | slice) -> Match | list[Match]:
        rows = range(len(self))
        return list(self._read(rows[at])) if isinstance(at, slice) else next(self._read([rows[at]]))

    def __iter__(self) -> Iterator[Match]:
        return self._read(range(len(self)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and len(self) == len(other) and list(self) == list(other)

    def __repr__(self) -> str:
        rest = [f"and {len(self) - SHOWN:,} more"] if len(self) > SHOWN else []
        return "[" + ",\n ".join([*map(repr, self[:SHOWN]), *rest]) + "]"

    def _read(self, rows: Sequence[int]) -> Iterator[Match]:
        for start in range(0, len(rows), BLOCK_SENTENCES):
            table = self._table.take(np.array(rows[start : start + BLOCK_SENTENCES]))
            texts = np.empty(len(table.places), object)
            for number, segment in enumerate(self._index.segments):
                own = table.sentence[table.segment == number]
                cuts = [segment.sentences[at].astype(np.int64) for at in (own, own + 1)]
                texts[table.segment == number] = written(segment, cuts)[0]
            names = self._named(table.keys.ravel().tolist())
            yield from map(
                Match, names[::2], names[1::2], table.places.tolist(), map(str.rstrip, texts)
            )

    def _named(self, keys: list[int]) -> list[str]:
        if new := set(keys) - self._names.keys():
            wanted, (ordered, cells) = np.array(list(new), np.uint64), self._by_key
            first = ordered.searchsorted(wanted)
            sizes = np.minimum(ordered.searchsorted(wanted, "right") - first, MAX_SPELLINGS)
            rows, sides = np.divmod(cells[ranges(first, sizes)], 2)
            table = self._table
            start, stop = (c[rows, sides].astype(np.int64) for c in (table.starts, table.stops))
            examples = Examples(
                wanted.repeat(sizes), table.segment[rows], start, stop, table.places[rows]
            )
            self._names |= self._fillers.names(self._index, examples)
        return [self._names[key] for key in keys]

    @cached_property
    def _by_key(self) -> tuple[Array, Array]:
        """All keys, sorted, and the place of each among the table's flattened ones."""
        cells = self._table.keys.ravel().argsort(kind="stable")
        return self._table.keys.ravel()[cells], cells
