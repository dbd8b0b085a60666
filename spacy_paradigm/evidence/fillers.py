"""What may stand for X or Y in a pattern."""

from typing import NamedTuple

from ..corpus.index.segment import Segment
from ..util.arrays import Array
from .matching import next_types
from .query import Slot, of_classes


class Fillers(NamedTuple):
    """Each: (fillers,). `row` is that of the edge at which one begins, and `edge` its other end.

    `key` is the same for all its inflections, and has the word class in its last two bits.
    """

    row: Array
    edge: Array
    key: Array


class WordFillers:
    """A single noun, verb, adjective or adverb, cited by its lemma."""

    def beside(
        self, segment: Segment, slot: Slot, edges: Array, limits: Array, direction: int
    ) -> Fillers:
        rows, types = next_types(segment, edges, limits, direction)
        fitting = of_classes(slot.classes)[segment.types.pos[types]]
        rows = rows[fitting]
        return Fillers(rows, edges[rows] + direction, segment.types.entry_keys[types[fitting]])
