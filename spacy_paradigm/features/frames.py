"""Families of phrases that give a relation away, such as "Y such as X" and "either X or Y".

A family shares one weight, so a single sentence can decide about a term that is new to the model.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..evidence.batch import Batch
from ..evidence.gaps import sequence_hashes
from ..lang.normalize import CLASS_BITS, word_keys
from ..lang.pack import Pack
from ..util.arrays import Array, join, mix
from .group import Columns, MirroredGroup, where_known


class _Frames(NamedTuple):
    """keys, family: (frames,), sorted by key. A key joins the word before, the gap and the next."""

    names: list[str]
    skipped: Array
    keys: Array
    family: Array


@lru_cache(maxsize=2)
def _load_frames(pack: Pack) -> _Frames:
    lists = pack.cues
    skipped, families = lists.get("skipped", []), lists.get("frames", {})
    keys, family = [], []
    for number, frames in enumerate(families.values()):
        for words in map(str.split, frames):
            x, y = words.index("X"), words.index("Y")
            gap = word_keys(word for word in words[x + 1 : y] if word not in skipped)
            before, after = (
                word_keys(side).sum(keepdims=True) for side in (words[:x], words[y + 1 :])
            )
            keys += mix(mix(sequence_hashes(gap, np.array([len(gap)])), before), after).tolist()
            family.append(number)
    order = np.argsort(np.array(keys, np.uint64))
    sorted_keys = np.array(keys, np.uint64)[order]
    return _Frames(list(families), word_keys(skipped), sorted_keys, np.array(family, int)[order])


class Frames(MirroredGroup):
    reads, parts = "corpus", ("cues",)

    def extract(self, batch: Batch) -> Columns:
        frames, gaps = _load_frames(batch.pack), batch.gaps
        found, words = gaps.occurrences, gaps.keys & ~CLASS_BITS
        kept = ~np.isin(words, frames.skipped)
        middle = sequence_hashes(words[kept], np.bincount(gaps.owner[kept], minlength=len(found)))
        # A gap that holds only skipped words stands for a comma, so it must begin with one.
        comma = gaps.first & ~CLASS_BITS == word_keys(",")[0]
        rows = np.flatnonzero(
            (np.bincount(gaps.owner, minlength=len(found)) > 0) & ((middle > 0) | comma)
        )
        sides = (gaps.before & ~CLASS_BITS)[rows], (gaps.after & ~CLASS_BITS)[rows]
        variants: list[tuple[Array | int, Array | int]] = [(0, 0), (sides[0], 0), (0, sides[1])]
        keys = np.concatenate([mix(mix(middle[rows], before), after) for before, after in variants])
        places, matches = join(frames.keys, keys)
        rows = np.tile(rows, len(variants))[places]
        cells = (frames.family[matches] * 2 + ~found.forward[rows]) * len(batch) + found.pair[rows]
        size = 2 * len(frames.names)
        counts = np.bincount(cells, minlength=size * len(batch)).reshape(size, len(batch))
        together = np.bincount(found.pair, minlength=len(batch))
        names = [f"{name} {side}" for name in frames.names for side in "XY"]
        columns = dict(zip(names, np.log1p(counts), strict=True))
        shares = np.sqrt(counts / (together + 1))
        columns |= {f"{name} share": row for name, row in zip(names, shares, strict=True)}
        return where_known(together > 0, columns)
