"""Find the sentences that two entries share, by searching one's addresses in the other's."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..corpus.index import Index
from ..lang.normalize import MAX_SENTENCE_TOKENS
from ..terms.entries import Resolved, addresses
from ..util.arrays import Array, offsets_of, ranges, runs_of, slices_of

# A sentence that repeats two words has the square of their number in meetings, so the meetings of
# a corpus can far outnumber its tokens. They are given out in blocks of about this many.
BLOCK_SIZE = 200_000
# The addresses of several pairs' rarer words are sought together, about so many at a time.
BLOCK_PROBES = 400_000
# With these bits set, an address is the last possible one of its sentence.
_IN_SENTENCE = np.uint32(MAX_SENTENCE_TOKENS - 1)
_SENTENCE_BITS = ~_IN_SENTENCE


class Meetings(NamedTuple):
    """Each: (meetings,), in order of pair. `x` and `y` are addresses in one sentence."""

    pair: Array
    x: Array
    y: Array


def find_meetings(
    index: Index, pairs: Sequence[Resolved], strides: Array
) -> Iterator[tuple[int, Meetings]]:
    """Blocks of meetings, each with its segment's number.

    strides: (pairs,). Only every so many addresses of a pair's rarer word are looked at.
    """
    present = [n for n, (x, y, _) in enumerate(pairs) if x.frequency and y.frequency]
    if not present:
        return
    sides = [pairs[n][:2] for n in present]
    x_is_rarer = [x.frequency <= y.frequency for x, y in sides]
    ordered = [both if keep else both[::-1] for both, keep in zip(sides, x_is_rarer, strict=True)]
    numbers, is_x, steps = np.array(present), np.array(x_is_rarer), strides[present].tolist()
    for number, segment in enumerate(index.segments):
        both = addresses(segment, [entry for entries in ordered for entry in entries])
        probes, others = both[::2], both[1::2]
        if max(steps) > 1:
            probes = [own[::step] for own, step in zip(probes, steps, strict=True)]
        sizes = np.fromiter(map(len, probes), np.int64)
        rows = (sizes * np.fromiter(map(len, others), np.int64)).nonzero()[0]
        for block in slices_of(sizes[rows], BLOCK_PROBES):
            listed = rows[block].tolist()
            found = _meetings([probes[n] for n in listed], [others[n] for n in listed])
            for places, rarer, other in found:
                own = rows[block][places]
                x, y = np.where(is_x[own], rarer, other), np.where(is_x[own], other, rarer)
                yield number, Meetings(numbers[own], x, y)


def _meetings(probes: list[Array], others: list[Array]) -> Iterator[tuple[Array, Array, Array]]:
    """(place in the lists, probe, other address) for all that share a sentence."""
    bounds = offsets_of(np.fromiter(map(len, probes), np.int64))
    probed, cuts = np.concatenate(probes), list(pairwise(bounds.tolist()))
    starts = probed & _SENTENCE_BITS
    firsts = [own.searchsorted(starts[a:b]) for own, (a, b) in zip(others, cuts, strict=True)]
    nearest = [own.take(rows, mode="clip") for own, rows in zip(others, firsts, strict=True)]
    hits = (np.concatenate(nearest) & _SENTENCE_BITS == starts).nonzero()[0]
    if not len(hits):
        return
    places = bounds.searchsorted(hits, "right") - 1
    probed, first = probed[hits], np.concatenate(firsts)[hits]
    ends = probed | _IN_SENTENCE
    stops = [others[n].searchsorted(ends[rows], "right") for n, rows in runs_of(places)]
    sizes = np.concatenate(stops) - first
    for block in slices_of(sizes, BLOCK_SIZE):
        own, wanted = places[block].repeat(sizes[block]), ranges(first[block], sizes[block])
        found = [others[n][wanted[rows]] for n, rows in runs_of(own)]
        yield own, probed[block].repeat(sizes[block]), np.concatenate(found)
