"""Find the sentences that two entries share, by searching one's addresses in the other's."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..corpus.index import Index
from ..lang.normalize import MAX_SENTENCE_TOKENS
from ..terms.entries import Resolved, addresses
from ..util.arrays import Array, offsets_of, ranges, slices_of

# A sentence that repeats two words has the square of their number in meetings, so the meetings of
# a corpus can far outnumber its tokens. They are given out in blocks of about this many.
BLOCK_SIZE = 200_000
# With these bits set, an address is the last possible one of its sentence.
_IN_SENTENCE = np.uint32(MAX_SENTENCE_TOKENS - 1)
_SENTENCE_BITS = ~_IN_SENTENCE


class Meetings(NamedTuple):
    """Each: (meetings,), in order of pair. `x` and `y` are addresses in one sentence."""

    pair: Array
    x: Array
    y: Array


class _Hits(NamedTuple):
    """The addresses of a pair's rarer word whose sentence has the other word too.

    For each of `probes`, the other word's addresses there are `sizes` many from `others[firsts]`.
    """

    pair: int
    x_is_rarer: bool
    others: Array
    probes: Array
    firsts: Array
    sizes: Array

    def cut(self) -> Iterator["_Hits"]:
        for rows in slices_of(self.sizes, BLOCK_SIZE):
            yield self._replace(
                probes=self.probes[rows], firsts=self.firsts[rows], sizes=self.sizes[rows]
            )


def find_meetings(
    index: Index, pairs: Sequence[Resolved], strides: Array
) -> Iterator[tuple[int, Meetings]]:
    """Blocks of meetings, each with its segment's number.

    strides: (pairs,). Only every so many addresses of a pair's rarer word are looked at.
    """
    present = [(n, pair) for n, pair in enumerate(pairs) if pair.x.frequency and pair.y.frequency]
    entries = {entry.shapes: entry for _, pair in present for entry in (pair.x, pair.y)}
    steps = strides.tolist()
    for number, segment in enumerate(index.segments if present else ()):
        postings = dict(zip(entries, addresses(segment, list(entries.values())), strict=True))
        found = (_search(n, pair, postings, steps[n]) for n, pair in present)
        for block in _in_blocks(filter(None, found)):
            yield number, _expand(block)


def _search(number: int, pair: Resolved, postings: dict, stride: int) -> _Hits | None:
    x_is_rarer = pair.x.frequency <= pair.y.frequency
    rarer, other = (pair.x, pair.y) if x_is_rarer else (pair.y, pair.x)
    probes, others = postings[rarer.shapes][::stride], postings[other.shapes]
    if not (len(probes) and len(others)):
        return None
    sentence_starts = probes & _SENTENCE_BITS
    firsts = others.searchsorted(sentence_starts)
    hits = (others.take(firsts, mode="clip") & _SENTENCE_BITS == sentence_starts).nonzero()[0]
    if not len(hits):
        return None
    probes, firsts = probes[hits], firsts[hits]
    stops = others.searchsorted(probes | _IN_SENTENCE, "right")
    return _Hits(number, x_is_rarer, others, probes, firsts, stops - firsts)


def _in_blocks(found: Iterator[_Hits]) -> Iterator[list[_Hits]]:
    block, size = [], 0
    for hits in found:
        total = int(hits.sizes.sum())
        for piece in hits.cut() if total > BLOCK_SIZE else [hits]:
            block.append(piece)
            size += min(total, BLOCK_SIZE)
            if size >= BLOCK_SIZE:
                yield block
                block, size = [], 0
    if block:
        yield block


def _expand(block: list[_Hits]) -> Meetings:
    """A row for each probe with each of its other addresses, for all pairs at once."""
    pairs, x_is_rarer, others, probes, firsts, sizes = zip(*block, strict=True)
    repeats = np.concatenate(sizes)
    bounds = offsets_of(repeats)[offsets_of(np.array(list(map(len, probes))))]
    rows = np.split(ranges(np.concatenate(firsts), repeats), bounds[1:-1])
    other = np.concatenate(list(map(np.take, others, rows)))
    rarer = np.concatenate(probes).repeat(repeats)
    totals = np.diff(bounds)
    is_x = np.repeat(x_is_rarer, totals)
    return Meetings(
        np.repeat(pairs, totals), np.where(is_x, rarer, other), np.where(is_x, other, rarer)
    )
