"""Every place where the two words of a pair meet in a sentence."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ..corpus.index import Index
from ..corpus.index.segment import Segment
from ..lang.normalize import OFFSET_BITS
from ..lang.tags import UPOS
from ..terms.entries import Resolved, lengths
from ..util.arrays import Array, Strings, decode_lines, offsets_of, ranges, runs_of, slices_of
from .meetings import find_meetings

# When sampling, the rarer word is looked at in this many times as many places as may be kept.
PROBES_PER_SAMPLE = 100
BLOCK_TOKENS = 100_000
# The occurrences that sampling holds before it knows which to take, at about 75 bytes each.
MAX_KEPT = 500_000


class Token(NamedTuple):
    text: str
    lemma: str
    pos: str
    space: bool


# A draft holds millions of tokens, of which few differ.
_token = lru_cache(maxsize=100_000)(Token)


@dataclass(frozen=True)
class Occurrence:
    """A sentence with both words. `x` and `y` are slices of `tokens`."""

    tokens: list[Token]
    x: slice
    y: slice
    source: str
    line: int

    @classmethod
    def at(cls, segment: Segment, x: tuple[int, int], y: tuple[int, int]) -> "Occurrence":
        """`x` and `y` are where two stretches of one sentence start and stop in the segment."""
        sentence = int(segment.sentence_at(np.array(x[0])))
        start, stop = segment.sentences[sentence : sentence + 2].tolist()
        packed = segment.tokens[start:stop]
        types, rows = segment.types, packed >> 1
        pos = [UPOS[code] for code in types.pos[rows]]
        spaces = (packed & 1).astype(bool).tolist()
        tokens = list(map(_token, types.forms.tolist(rows), types.lemmas.tolist(rows), pos, spaces))
        x_tokens, y_tokens = (slice(first - start, last - start) for first, last in (x, y))
        return cls(tokens, x_tokens, y_tokens, *segment.origin(sentence))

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

    @classmethod
    def join(cls, index: Index, weights: Array, blocks: Iterable["Occurrences"]) -> "Occurrences":
        parts = list(blocks)
        columns = {
            name: np.concatenate([np.zeros(0, dtype), *(getattr(part, name) for part in parts)])
            for name, dtype in _COLUMNS.items()
        }
        return cls(index, weights, **columns)

    def take(self, rows: Array | slice) -> "Occurrences":
        """A selection, by a mask or by ascending numbers."""
        columns = [getattr(self, name)[rows] for name in _COLUMNS]
        return Occurrences(self.index, self.weights, *columns)

    def swapped(self) -> "Occurrences":
        return replace(self, forward=~self.forward)

    def blocks(self) -> Iterator["Occurrences"]:
        """Consecutive selections with a bounded number of tokens between their words."""
        return map(self.take, slices_of(self.end - self.first, BLOCK_TOKENS))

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

    @cached_property
    def between(self) -> list[tuple[Segment, slice, Array]]:
        """For each segment: its occurrences, and the type rows of their gaps, end to end."""
        sizes = self.second - self.gap
        return [
            (segment, rows, segment.tokens.take(ranges(self.gap[rows], sizes[rows])) >> 1)
            for segment, rows in self._by_segment()
        ]

    def patterns(self) -> list[str]:
        """Each occurrence's pattern, such as "X or Y"."""
        patterns: list[str] = []
        for segment, rows, types in self.between:
            lemmas, forward = segment.types.lemmas, self.forward[rows]
            patterns += _framed(lemmas, types, self.second[rows] - self.gap[rows], forward)
        return patterns

    def __getitem__(self, row: int) -> Occurrence:
        first = int(self.first[row]), int(self.gap[row])
        second = int(self.second[row]), int(self.end[row])
        x, y = (first, second) if self.forward[row] else (second, first)
        return Occurrence.at(self.index.segments[self.segment[row]], x, y)

    def __iter__(self) -> Iterator[Occurrence]:
        return map(self.__getitem__, range(len(self)))

    def _by_segment(self) -> Iterator[tuple[Segment, slice]]:
        return ((self.index.segments[number], rows) for number, rows in runs_of(self.segment))


def _framed(lemmas: Strings, words: Array, sizes: Array, forward: Array) -> list[str]:
    """Runs of words between X and Y. They are laid out as lines of one text, to be split once."""
    # Each run gets room for its frame: two bytes before it, "X ", and two after it, "Y\n".
    bounds = offsets_of(sizes + 2)
    openers, closers = bounds[:-1], bounds[1:] - 1
    is_word = np.ones(bounds[-1], bool)
    is_word[openers] = is_word[closers] = False
    starts, lengths = np.zeros(bounds[-1], np.int64), np.full(bounds[-1], 2)
    starts[is_word], lengths[is_word] = lemmas.spans(words)
    text, ends = lemmas.data.take(ranges(starts, lengths)), lengths.cumsum() - 1
    text[ends] = ord(" ")
    text[ends[closers]] = ord("\n")
    text[ends[openers] - 1] = np.where(forward, ord("X"), ord("Y"))
    text[ends[closers] - 1] = np.where(forward, ord("Y"), ord("X"))
    return decode_lines(text)


# The fields that have a row for each occurrence, after `index` and `weights`.
_COLUMNS = {f.name: bool if f.name == "forward" else np.int64 for f in fields(Occurrences)[2:]}


def stream_occurrences(
    index: Index, pairs: Sequence[Resolved], strides: Array | None = None
) -> Iterator[Occurrences]:
    """All occurrences, in blocks of bounded size. `strides` is that of `find_meetings`."""
    strides = np.ones(len(pairs), np.int64) if strides is None else strides
    xs, ys = [pair.x for pair in pairs], [pair.y for pair in pairs]
    for number, (pair, x_address, y_address) in find_meetings(index, pairs, strides):
        segment = index.segments[number]
        sentence = (x_address >> OFFSET_BITS).astype(np.int64)
        x_start, y_start = segment.positions(x_address), segment.positions(y_address)
        x_end = x_start + lengths(segment, xs, pair, x_address)
        y_end = y_start + lengths(segment, ys, pair, y_address)
        found = Occurrences(
            index,
            weights=strides.astype(float),
            pair=pair,
            segment=np.full(len(pair), number),
            sentence=sentence,
            forward=x_start < y_start,
            sentence_start=segment.sentences[sentence].astype(np.int64),
            first=np.minimum(x_start, y_start),
            gap=np.minimum(x_end, y_end),
            second=np.maximum(x_start, y_start),
            end=np.maximum(x_end, y_end),
            sentence_end=segment.sentences[sentence + 1].astype(np.int64),
        )
        # Two terms that share a token do not meet.
        apart = found.gap <= found.second
        yield found if apart.all() else found.take(apart)


def find_occurrences(
    index: Index, pairs: Sequence[Resolved], limit: int | None = None
) -> Occurrences:
    """All occurrences, or with `limit` an evenly spaced sample of at most so many of each pair."""
    if not limit:
        return Occurrences.join(index, np.ones(len(pairs)), stream_occurrences(index, pairs))
    rarer = np.array([min(x.frequency, y.frequency) for x, y, _ in pairs], np.int64)
    strides = 1 + rarer // (limit * PROBES_PER_SAMPLE)
    # The spacing depends on the counts. Blocks that are too many to keep are found a second time.
    counts, kept = np.zeros(len(pairs), np.int64), []
    for block in stream_occurrences(index, pairs, strides):
        counts += np.bincount(block.pair, minlength=len(pairs))
        if counts.sum() <= MAX_KEPT:
            kept.append(block)
    blocks = kept if counts.sum() <= MAX_KEPT else stream_occurrences(index, pairs, strides)
    steps = np.maximum(1, -(-counts // limit))
    sampled = -(-counts // steps)
    weights = strides * (np.maximum(counts, 1) / np.maximum(sampled, 1))
    return Occurrences.join(index, weights, _thinned(blocks, steps))


def _thinned(blocks: Iterable[Occurrences], steps: Array) -> Iterator[Occurrences]:
    """Of each pair's occurrences, every so many. Within a block, they are in order of pair."""
    seen = np.zeros_like(steps)
    for block in blocks:
        counts = np.bincount(block.pair, minlength=len(steps))
        rank = ranges(seen, counts)
        yield block.take(rank % steps[block.pair] == 0)
        seen += counts
