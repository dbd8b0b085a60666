"""One pass over a corpus for what its sentences state, and for an example of each term."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..corpus.index import Index
from ..corpus.index.segment import Segment
from ..evidence.occurrences import Occurrence
from ..evidence.sentences import reading_cost
from ..evidence.statements import Statement, StatementFinder
from ..lang.normalize import CLASS_BITS
from ..lang.pack import Pack
from ..terms.mentions import Mentions
from ..terms.scanning import blocks_of
from ..util.arrays import Array, find

# Terms meet if no other stands between them, and at most so many words.
MAX_MEETING_GAP = 4
# Bounds memory: beyond it, the pairs that were stated once are forgotten.
MAX_STATED = 1_000_000
# These wordings introduce a name, which is then a term however rare it is.
INTRODUCING = ("alias", "definition", "naming", "bracket")
# A term is best shown on its own, and not inside a longer one.
_INSIDE_COST = 20

# Given a segment, the position of a block in it and the block's mentions: those of wanted terms.
Selector = Callable[[Segment, int, int, Mentions], Mentions]


class Place(NamedTuple):
    """Where two terms start and stop in a segment. For one term, `y` is empty."""

    segment: Segment
    x: tuple[int, int]
    y: tuple[int, int]

    def sentence(self) -> Occurrence:
        return Occurrence.at(*self)

    def swapped(self) -> "Place":
        return Place(self.segment, self.y, self.x)


@dataclass(slots=True)
class Seen:
    """How often something was found, and the place that reads best."""

    count: int
    cost: float
    place: Place


@dataclass
class Harvest:
    """`stated` is by the keys of x and y and the reason, and `examples` by a term's key."""

    stated: dict[tuple[int, int, str], Seen] = field(default_factory=dict)
    examples: dict[int, Seen] = field(default_factory=dict)


def harvest(index: Index, pack: Pack, select: Selector, *, closed: bool, meetings: bool) -> Harvest:
    """`closed` allows no terms but the selected. `meetings` pairs terms that merely stand close."""
    found = Harvest()
    for segment in index.segments:
        statement_finder = StatementFinder(segment.types, pack)
        for offset, tokens, starts, plain, mentions, fragments in blocks_of(segment, pack):
            wanted = select(segment, offset, len(tokens), mentions)
            block = _Block(segment, offset, np.append(starts, len(tokens)), plain, wanted)
            block.add_examples(found.examples)
            statements = statement_finder.find(tokens, starts, block.units)
            if meetings:
                statements += block.meetings()
            is_fragment = fragments.find(tokens, starts, block.units)
            block.add_statements(found.stated, statements, ~is_fragment & (not closed), closed)
            if len(found.stated) > MAX_STATED:
                ranked = sorted(found.stated.items(), key=lambda item: -item[1].count)
                found.stated = dict(ranked[: MAX_STATED // 2])
    return found


class _Block:
    """`units` are the whole phrases of some sentences, and `terms` the wanted term in each."""

    def __init__(
        self, segment: Segment, offset: int, bounds: Array, mentions: Mentions, wanted: Mentions
    ) -> None:
        self.segment, self.offset, self.bounds, self.wanted = segment, offset, bounds, wanted
        # A wanted term comes first, so that it wins against a mention of the same words.
        units = Mentions(*map(np.concatenate, zip(wanted, mentions, strict=True))).longest()
        self.units = units.take(np.flatnonzero(units.start >= np.append(0, units.stop)[:-1]))
        self.terms = wanted.longest()
        self.term_of = find(self.terms.stop, self.units.stop)

    def add_examples(self, examples: dict[int, Seen]) -> None:
        wanted = self.wanted
        sentence = self.bounds.searchsorted(wanted.start, "right") - 1
        # A sentence is mostly about what it begins with.
        cost = reading_cost(1 + (wanted.start - self.bounds[sentence]) / 8, self._lengths(sentence))
        cost += _INSIDE_COST * ~wanted.whole
        order = np.argsort(cost, kind="stable")
        best = order[np.unique(wanted.key[order], return_index=True)[1]]
        chosen = wanted.take(best).shifted(self.offset)
        columns = chosen.key, chosen.start, chosen.stop, cost[best]
        for key, start, stop, value in zip(*(column.tolist() for column in columns), strict=True):
            _record(examples, key, value, Place(self.segment, (start, stop), (stop, stop)))

    def meetings(self) -> Iterator[Statement]:
        rows = np.flatnonzero(self.term_of >= 0)
        terms = self.terms.take(self.term_of[rows])
        for word_class in np.unique(terms.key & CLASS_BITS):
            alike = terms.key & CLASS_BITS == word_class
            start, stop = terms.start[alike], terms.stop[alike]
            sentence, gap = self.bounds.searchsorted(start, "right"), start[1:] - stop[:-1]
            close = (sentence[1:] == sentence[:-1]) & (gap > 0) & (gap <= MAX_MEETING_GAP)
            firsts, seconds = rows[alike][:-1][close].tolist(), rows[alike][1:][close].tolist()
            yield from (
                Statement(x, y, "", "meeting") for x, y in zip(firsts, seconds, strict=True)
            )

    def add_statements(
        self,
        stated: dict[tuple[int, int, str], Seen],
        statements: list[Statement],
        may_be_new: Array,
        closed: bool,
    ) -> None:
        """`may_be_new` marks the units that a statement can make terms."""
        units, terms = (_spans(found.shifted(self.offset)) for found in (self.units, self.terms))
        term_of = self.term_of.tolist()
        lengths = self._lengths(self.bounds.searchsorted(self.units.start, "right") - 1)
        costs = reading_cost(np.ones(len(lengths)), lengths).tolist()

        def term(row: int, reason: str, is_general: bool) -> tuple[int, tuple[int, int]] | None:
            inner = terms[term_of[row]] if term_of[row] >= 0 else None
            # What is a "rare skin disease" is a "skin disease", but the reverse does not hold.
            if inner and (inner == units[row] or is_general or closed):
                return inner
            return units[row] if reason in INTRODUCING and may_be_new[row] else None

        for x_row, y_row, label, reason in statements:
            x, y = term(x_row, reason, False), term(y_row, reason, label == "hypernym")
            if x and y and x[0] != y[0]:
                cost = costs[x_row] + abs(x[1][0] - y[1][0]) / 4
                _record(stated, (x[0], y[0], reason), cost, Place(self.segment, x[1], y[1]))

    def _lengths(self, sentences: Array) -> Array:
        return self.bounds[sentences + 1] - self.bounds[sentences]


def _spans(mentions: Mentions) -> list[tuple[int, tuple[int, int]]]:
    """Each mention's key, with its start and stop."""
    bounds = zip(mentions.start.tolist(), mentions.stop.tolist(), strict=True)
    return list(zip(mentions.key.tolist(), bounds, strict=True))


def _record(table: dict, key: object, cost: float, place: Place) -> None:
    seen = table.setdefault(key, Seen(0, cost, place))
    seen.count += 1
    if cost < seen.cost:
        seen.cost, seen.place = cost, place
