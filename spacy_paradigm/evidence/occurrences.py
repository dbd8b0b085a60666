"""Every place where the two words of a pair meet in a sentence."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..corpus.index import Index
from ..corpus.index.segment import Segment
from ..lang.normalize import MAX_SENTENCE_TOKENS, OFFSET_BITS
from ..lang.tags import UPOS
from ..terms.entries import Resolved, addresses
from ..util.arrays import Array, offsets_of, ranges, renumber

_IN_SENTENCE = np.uint32(MAX_SENTENCE_TOKENS - 1)
# When sampling, the rarer word is looked at in this many times as many places as may be kept.
PROBES_PER_SAMPLE = 100


class Token(NamedTuple):
    text: str
    lemma: str
    pos: str
    space: bool


@dataclass(frozen=True)
class Occurrence:
    """A sentence with both words. `x` and `y` are slices of `tokens`."""

    tokens: list[Token]
    x: slice
    y: slice
    source: str
    line: int

    @property
    def between(self) -> list[Token]:
        return self.tokens[min(self.x.stop, self.y.stop) : max(self.x.start, self.y.start)]

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.runs())

    def runs(self) -> list[tuple[str, bool]]:
        """The sentence as written, in stretches, each with whether it is one of the two words."""
        first, second = sorted((self.x, self.y), key=lambda span: span.start)
        cuts = [0, first.start, first.stop, second.start, second.stop, len(self.tokens)]
        runs, carried = [], ""
        for number, (start, stop) in enumerate(zip(cuts, cuts[1:], strict=False)):
            text = carried + "".join(t.text + " " * t.space for t in self.tokens[start:stop])
            trimmed = text.rstrip() if number % 2 or number == 4 else text
            carried = text[len(trimmed) :]
            runs.append((trimmed, number % 2 == 1))
        return runs


@dataclass(frozen=True)
class Occurrences:
    """The occurrences of several pairs, in the order of their segments.

    `weights`: (pairs,), how many real occurrences each one here stands for. All other arrays:
    (occurrences,). `forward` is true where x comes first. The first word fills the token positions
    from `first` up to `gap`, and the second those from `second` up to `end`.
    """

    index: Index
    weights: Array
    pair: Array
    segment: Array
    sentence: Array
    forward: Array
    sentence_start: Array
    first: Array
    gap: Array
    second: Array
    end: Array
    sentence_end: Array

    def __len__(self) -> int:
        return len(self.pair)

    def take(self, rows: Array | slice) -> "Occurrences":
        """A selection, by a mask or by ascending numbers."""
        columns = list(vars(self).values())[2:]
        return Occurrences(self.index, self.weights, *(column[rows] for column in columns))

    def swapped(self) -> "Occurrences":
        return replace(self, forward=~self.forward)

    def blocks(self, size: int = 200_000) -> Iterator["Occurrences"]:
        """Consecutive selections, so that work on very frequent pairs needs bounded memory."""
        return (self.take(slice(start, start + size)) for start in range(0, len(self), size))

    def counts(self) -> Array:
        """How often each pair occurs: an estimate where it was sampled."""
        return np.bincount(self.pair, minlength=len(self.weights)) * self.weights

    def gather(self, starts: Array, stops: Array, read: Callable[[Segment, Array], Array]) -> Array:
        """`read(segment, type rows)` for a stretch of tokens of each occurrence, end to end."""
        results = [
            read(segment, segment.tokens[ranges(starts[rows], (stops - starts)[rows])] >> 1)
            for segment, rows in self._by_segment()
        ]
        return np.concatenate(results) if results else np.zeros(0, np.uint64)

    def keys(self, starts: Array, stops: Array) -> Array:
        return self.gather(starts, stops, lambda segment, rows: segment.types.entry_keys[rows])

    def patterns(self) -> list[str]:
        """Each occurrence's pattern, such as "X or Y"."""
        patterns: list[str] = []
        for segment, rows in self._by_segment():
            # All patterns are joined as one text, in which the tokens around a gap become X and Y.
            sizes, forward = (self.second - self.gap)[rows] + 2, self.forward[rows]
            used, words = renumber(segment.tokens[ranges(self.gap[rows] - 1, sizes)] >> 1)
            ends = sizes.cumsum()
            words[ends - sizes], words[ends - 1] = len(used) + forward, len(used) + 2 + forward
            lemmas = np.array([*segment.types.lemmas.tolist(used), "Y", "X", "X\n", "Y\n"], object)
            patterns += (" ".join(lemmas[words].tolist()) + " ").split("\n ")[:-1]
        return patterns

    def __getitem__(self, row: int) -> Occurrence:
        segment, start = self.index.segments[self.segment[row]], int(self.sentence_start[row])
        packed = segment.tokens[start : self.sentence_end[row]]
        types, rows = segment.types, packed >> 1
        pos = [UPOS[code] for code in types.pos[rows]]
        spaces = (packed & 1).astype(bool).tolist()
        tokens = list(map(Token, types.forms.tolist(rows), types.lemmas.tolist(rows), pos, spaces))
        first = slice(int(self.first[row]) - start, int(self.gap[row]) - start)
        second = slice(int(self.second[row]) - start, int(self.end[row]) - start)
        x, y = (first, second) if self.forward[row] else (second, first)
        return Occurrence(tokens, x, y, *segment.origin(int(self.sentence[row])))

    def __iter__(self) -> Iterator[Occurrence]:
        return map(self.__getitem__, range(len(self)))

    def _by_segment(self) -> Iterator[tuple[Segment, slice]]:
        bounds = self.segment.searchsorted(np.arange(len(self.index.segments) + 1)).tolist()
        for segment, start, stop in zip(self.index.segments, bounds, bounds[1:], strict=False):
            if start < stop:
                yield segment, slice(start, stop)


def find_occurrences(
    index: Index, pairs: Sequence[Resolved], limit: int | None = None
) -> Occurrences:
    """All occurrences, or with `limit` an evenly spaced sample of at most so many of each pair."""
    entries = {entry.keys: entry for pair in pairs for entry in pair[:2] if entry.frequency}
    numbers = {keys: number for number, keys in enumerate(entries)}
    strides = np.ones(len(pairs), np.int64)
    jobs = []
    for place, (x, y, _) in enumerate(pairs):
        if x.frequency and y.frequency:
            stride = 1
            if limit:
                strides[place] += min(x.frequency, y.frequency) // (limit * PROBES_PER_SAMPLE)
                stride = int(strides[place])
            jobs.append(
                (place, numbers[x.keys], numbers[y.keys], x.frequency > y.frequency, stride)
            )
    sizes = np.array([(len(x.keys), len(y.keys)) for x, y, _ in pairs], np.int64).reshape(-1, 2)
    tables = [np.zeros((10, 0), np.int64)]
    for number, segment in enumerate(index.segments if jobs else ()):
        pair, x_at, y_at = _meet(addresses(segment, list(entries.values())), jobs)
        sentence = x_at >> OFFSET_BITS
        x_at, y_at = segment.positions(x_at), segment.positions(y_at)
        x_end, y_end, forward = x_at + sizes[pair, 0], y_at + sizes[pair, 1], x_at < y_at
        gap, second = np.minimum(x_end, y_end), np.maximum(x_at, y_at)
        start, stop = segment.sentences[sentence], segment.sentences[sentence + 1]
        places = start, np.minimum(x_at, y_at), gap, second, np.maximum(x_end, y_end), stop
        columns = np.stack([pair, np.full_like(pair, number), sentence, forward, *places])
        tables.append(columns[:, gap <= second])
    table = np.concatenate(tables, axis=1)
    weights = strides.astype(float)
    counts = np.bincount(table[0], minlength=len(pairs))
    if limit and (counts > limit).any():
        rank = np.empty(table.shape[1], np.int64)
        rank[table[0].argsort(kind="stable")] = ranges(np.zeros_like(counts), counts)
        table = table[:, rank % -(-counts // limit)[table[0]] == 0]
        weights *= np.maximum(counts, 1) / np.maximum(np.bincount(table[0], None, len(pairs)), 1)
    return Occurrences(index, weights, table[0], table[1], table[2], table[3] == 1, *table[4:])


def _meet(postings: list[Array], jobs: list[tuple[int, int, int, bool, int]]) -> tuple[Array, ...]:
    """(pair, address of x, address of y) for all two addresses in one sentence."""
    # The loop holds only what needs a pair's own arrays; the rest is done for all pairs at once.
    met, probes, firsts, lasts, others = [], [], [], [], []
    for place, x, y, swap, stride in jobs:
        rare, other = (postings[y], postings[x]) if swap else (postings[x], postings[y])
        if not (len(rare) and len(other)):
            continue
        ends = rare[::stride] | _IN_SENTENCE
        last = other.searchsorted(ends, "right")
        hits = (other[last - 1] | _IN_SENTENCE == ends).nonzero()[0]
        if len(hits):
            met.append((place, swap, len(hits)))
            probes.append(rare[::stride][hits])
            firsts.append(other.searchsorted(ends[hits] - _IN_SENTENCE))
            lasts.append(last[hits])
            others.append(other)
    if not met:
        return (np.zeros(0, np.int64),) * 3
    places, swaps, n_hits = np.array(met).T
    first = np.concatenate(firsts)
    sizes = np.concatenate(lasts) - first
    rows, bounds = ranges(first, sizes), offsets_of(sizes)[offsets_of(n_hits)]
    found = np.concatenate(list(map(np.take, others, np.split(rows, bounds[1:-1]))))
    probed, totals = np.concatenate(probes).repeat(sizes), np.diff(bounds)
    swapped = swaps.repeat(totals) == 1
    return places.repeat(totals), np.where(swapped, found, probed), np.where(swapped, probed, found)
