"""Go through a corpus's mentions, a block of sentences at a time."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..corpus.index.segment import Segment
from ..lang.pack import Pack
from ..util.arrays import Array
from .fragments import FragmentFinder
from .longer import LongerFinder
from .mentions import Mentions

BLOCK_SENTENCES = 40_000


class _Finders(NamedTuple):
    pack: Pack
    longer: LongerFinder
    fragments: FragmentFinder


# Discovery reads a segment three times, and a finder takes seconds to make.
_finders: WeakKeyDictionary[Segment, _Finders] = WeakKeyDictionary()


class Block(NamedTuple):
    """`offset` is its position in the segment, and all other positions are among its `tokens`.

    `mentions` are the `plain` ones and the longer ones.
    """

    offset: int
    tokens: Array
    sentence_starts: Array
    plain: Mentions
    mentions: Mentions
    fragments: FragmentFinder


def blocks_of(segment: Segment, pack: Pack) -> Iterator[Block]:
    if segment not in _finders or _finders[segment].pack is not pack:
        finder = LongerFinder(segment.types, pack)
        fragments = FragmentFinder(segment.types, pack, finder.plain)
        _finders[segment] = _Finders(pack, finder, fragments)
    _, finder, fragments = _finders[segment]
    sentences = segment.sentences.astype(np.int64)
    count = len(sentences) - 1
    for first, last in pairwise([*range(0, count, BLOCK_SENTENCES), count]):
        start, stop = sentences[[first, last]].tolist()
        tokens, starts = segment.tokens[start:stop], sentences[first:last] - start
        plain = finder.plain.find(tokens, starts)
        yield Block(start, tokens, starts, plain, finder.extend(tokens, starts, plain), fragments)


def segment_mentions(segment: Segment, pack: Pack) -> Iterator[Mentions]:
    return (block.mentions.shifted(block.offset) for block in blocks_of(segment, pack))
