"""Go through a corpus's mentions, a block of sentences at a time."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..corpus.index.segment import Segment
from ..lang.pack import Pack
from ..util.arrays import Array
from .fragments import FragmentFinder
from .longer import LongerFinder
from .mentions import Mentions

BLOCK_SENTENCES = 40_000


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


def _finders(segment: Segment, pack: Pack) -> tuple[LongerFinder, FragmentFinder]:
    finder = LongerFinder(segment.types, pack)
    return finder, FragmentFinder(segment.types, pack, finder.plain)


def blocks_of(segment: Segment, pack: Pack) -> Iterator[Block]:
    # Discovery reads a segment three times, and a finder takes seconds to make.
    finder, fragments = segment.derived(_finders, pack)
    sentences = segment.sentences.astype(np.int64)
    count = len(sentences) - 1
    for first, last in pairwise([*range(0, count, BLOCK_SENTENCES), count]):
        start, stop = sentences[[first, last]].tolist()
        tokens, starts = segment.tokens[start:stop], sentences[first:last] - start
        plain = finder.plain.find(tokens, starts)
        yield Block(start, tokens, starts, plain, finder.extend(tokens, starts, plain), fragments)


def segment_mentions(segment: Segment, pack: Pack) -> Iterator[Mentions]:
    return (block.mentions.shifted(block.offset) for block in blocks_of(segment, pack))
