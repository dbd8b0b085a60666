"""The pairs that fill a pattern, the commonest first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple, overload

import numpy as np

from ..corpus.index import Index
from ..corpus.index.segment import Segment
from ..lang.normalize import CLASS_BITS, OFFSET_BITS, word_keys
from ..util.arrays import Array, join, mix
from .fillers import WordFillers
from .matching import LEFT, RIGHT, follow
from .query import Part, Slot, Tokenizer, Word, read_pattern
from .sentences import reading_cost, written

# Matches are grown from this many places at a time, and fewer if optional words multiply them.
BLOCK_PLACES = 200_000
# Blocks are summed once they have this many rows, and more than the sum so far.
MAX_WAITING = 2_000_000
BLOCK_SENTENCES = 2000
SHOWN = 10


@dataclass(frozen=True)
class Match:
    """A pair that fills the pattern `count` times, with the most readable of those sentences."""

    x: str
    y: str
    count: int
    sentence: str


class _Table(NamedTuple):
    """Each: (rows,). A row is a pair with its count, and the place and cost of its best example."""

    x_key: Array
    y_key: Array
    places: Array
    cost: Array
    segment: Array
    sentence: Array

    def take(self, rows: Array | slice) -> "_Table":
        return _Table(*(column[rows] for column in self))


class Matches(Sequence[Match]):
    """A ranked list. A row's text is made when it is read, since there may be millions."""

    def __init__(self, index: Index, table: _Table) -> None:
        self._index, self._table = index, table

    def __len__(self) -> int:
        return len(self._table.places)

    @overload
    def __getitem__(self, at: int) -> Match: ...

    @overload
    def __getitem__(self, at: slice) -> "Matches": ...

    def __getitem__(self, at: int | slice) -> "Match | Matches":
        if isinstance(at, slice):
            return Matches(self._index, self._table.take(at))
        return next(self._read(self._table.take(np.array([at]))))

    def __iter__(self) -> Iterator[Match]:
        for start in range(0, len(self), BLOCK_SENTENCES):
            yield from self._read(self._table.take(slice(start, start + BLOCK_SENTENCES)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and len(self) == len(other) and list(self) == list(other)

    def __repr__(self) -> str:
        rest = [f"and {len(self) - SHOWN:,} more"] if len(self) > SHOWN else []
        return "[" + ",\n ".join([*map(repr, self[:SHOWN]), *rest]) + "]"

    def _read(self, table: _Table) -> Iterator[Match]:
        texts = np.empty(len(table.places), object)
        for number, segment in enumerate(self._index.segments):
            sentences = table.sentence[table.segment == number]
            cuts = [segment.sentences[at].astype(np.int64) for at in (sentences, sentences + 1)]
            texts[table.segment == number] = written(segment, cuts)[0]
        xs, ys = self._index.lemmas(table.x_key), self._index.lemmas(table.y_key)
        return map(Match, xs, ys, table.places.tolist(), map(str.rstrip, texts))


def search(index: Index, tokenizer: Tokenizer, pattern: str) -> Matches:
    parts, fillers = read_pattern(pattern, tokenizer, index), WordFillers()
    tables = [_Table(*(np.zeros(0, dtype) for dtype in ("u8", "u8", "i8", "f4", "i4", "i4")))]
    for number, segment in enumerate(index.segments):
        anchor, addresses = _anchor(segment, parts)
        for block in _blocks(addresses, BLOCK_PLACES // _ways(parts)):
            tables.append(_match(segment, number, parts, anchor, block, fillers))
            if sum(len(t.places) for t in tables[1:]) > max(MAX_WAITING, len(tables[0].places)):
                tables = [_summed(tables)]
    table = _summed(tables)
    # Of equally common pairs, the one with the more readable sentence comes first.
    return Matches(index, table.take(np.lexsort((table.sentence, table.cost, -table.places))))


def _anchor(segment: Segment, parts: Sequence[Part]) -> tuple[int, Array]:
    """The part from which to start, and the sorted addresses at which it may begin.

    That is the rarest ordinary word. A pattern without one is tried at every token.
    """
    spans = {
        place: segment.spans(_entry_keys(segment, part))
        for place, part in enumerate(parts)
        if isinstance(part, Word) and part.least and part.is_plain
    }
    if not spans:
        return 0, np.sort(segment.postings)
    place = min(spans, key=lambda place: spans[place][1].sum())
    postings = [segment.postings[at : at + size] for at, size in zip(*spans[place], strict=True)]
    return place, np.sort(np.concatenate(postings))


def _entry_keys(segment: Segment, word: Word) -> Array:
    """The entries of a word as a lemma, and those that it is a form of."""
    keys = word_keys(word.spellings)
    as_lemma = keys[:, None] | np.arange(int(CLASS_BITS) + 1, dtype=np.uint64)
    return np.union1d(as_lemma, segment.types.entry_keys[join(segment.types.form_keys, keys)[1]])


def _ways(parts: Sequence[Part]) -> int:
    """At most so many matches grow from one place."""
    stretches = groupby(parts, lambda part: isinstance(part, Word))
    optional = [sum(w.most - w.least for w in s if isinstance(w, Word)) for _, s in stretches]
    return min(BLOCK_PLACES, int(np.prod(np.array(optional) + 1)))


def _blocks(addresses: Array, size: int) -> list[Array]:
    """Cut between sentences, since two places in one may give the same match."""
    sentence_starts = addresses[size::size] >> OFFSET_BITS << OFFSET_BITS
    return np.split(addresses, addresses.searchsorted(sentence_starts))


def _match(
    segment: Segment,
    number: int,
    parts: Sequence[Part],
    anchor: int,
    addresses: Array,
    fillers: WordFillers,
) -> _Table:
    """A row for each match that has the anchor at one of the addresses."""
    edges, sentence = segment.positions(addresses), (addresses >> OFFSET_BITS).astype(np.int32)
    # What is known of each match so far: its two edges, and each slot's key and edges.
    found: dict[object, Array] = {"sentence": sentence, LEFT: edges, RIGHT: edges}
    for direction, stretch in _steps(parts, anchor):
        edges = found[direction]
        limits = segment.sentences[found["sentence"] + (direction == RIGHT)]
        if isinstance(stretch, Slot):
            rows, reached, keys = fillers.beside(segment, stretch, edges, limits, direction)
            name = stretch.name
            new = {name: keys, (name, direction): reached, (name, -direction): edges[rows]}
        else:
            (rows, reached), new = follow(segment, stretch, edges, limits, direction), {}
        found = {name: column[rows] for name, column in found.items()} | new | {direction: reached}
    first, second = (part.name for part in parts if isinstance(part, Slot))
    gap_start, gap_stop = found[first, RIGHT], found[second, LEFT]
    rows = np.unique(gap_start << OFFSET_BITS | gap_stop - gap_start, return_index=True)[1]
    sentence = found["sentence"][rows]
    sizes = segment.sentences[sentence + 1].astype(np.int64) - segment.sentences[sentence]
    return _Table(
        found["X"][rows],
        found["Y"][rows],
        np.ones(len(rows), np.int64),
        reading_cost((gap_stop - gap_start)[rows], sizes).astype(np.float32),
        np.full(len(rows), number, np.int32),
        sentence,
    )


def _steps(parts: Sequence[Part], anchor: int) -> list[tuple[int, Slot | list[Word]]]:
    """Each slot and each run of words, with its direction, from the anchor outwards."""
    steps: list[tuple[int, int, Slot | list[Word]]] = []
    for direction, side in (RIGHT, parts[anchor:]), (LEFT, parts[:anchor][::-1]):
        words: list[Word] = []
        steps.append((depth := 0, direction, words))
        for part in side:
            if isinstance(part, Word):
                words.append(part)
            else:
                depth, words = depth + 2, []
                steps += [(depth - 1, direction, part), (depth, direction, words)]
    # Words are cheaper to test than slots, so those around the anchor go first on both sides.
    return [step[1:] for step in sorted(steps, key=lambda step: step[0]) if step[2]]


def _summed(tables: Sequence[_Table]) -> _Table:
    """One row for each pair, whatever its word classes, with the cheapest example."""
    table = _Table(*map(np.concatenate, zip(*tables, strict=True)))
    pairs = mix(table.x_key & ~CLASS_BITS, table.y_key & ~CLASS_BITS)
    order = pairs.argsort()
    firsts = np.flatnonzero(np.diff(pairs[order], prepend=~pairs[order[:1]]))
    # The bits of positive floats sort as the floats do. The row below them breaks ties.
    ranks = table.cost.view(np.uint32)[order].astype(np.int64) << 32 | order
    best = np.minimum.reduceat(ranks, firsts) & 0xFFFFFFFF
    return table.take(best)._replace(places=np.add.reduceat(table.places[order], firsts))
