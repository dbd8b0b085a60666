"""Where the neighbourhoods of two words in a lexicon touch."""

from functools import lru_cache

import numpy as np

from ..evidence.batch import Batch
from ..lang.lexicon import Lexicon, Reach
from ..lang.pack import Pack
from ..lang.vectors import Vectors
from ..util.arrays import Array, join, renumber
from .group import WORD_VECTORS, Columns, MirroredGroup, distinct, maxima, where_known
from .overlaps import overlaps

MAX_DEPTH = 6
# So many of a word's strongest neighbours are compared with the other word's vector.
COMPARED = 10
# So many vectors at a time stay in the processor's cache.
CACHED_ROWS = 256
_NOT_LOOKED_UP = -2
# The columns that say most plainly that the lexicon has a pair under a label.
DIRECT_PATHS = {
    "synonym": ["senses of X & senses of Y"],
    "antonym": ["antonyms of X & word of Y", "antonyms of Y & word of X"],
    "hypernym": ["parents of X & senses of Y", "grandparents of X & senses of Y"],
    "hyponym": ["parents of Y & senses of X", "grandparents of Y & senses of X"],
    "cohyponym": ["parents of X & parents of Y"],
}


def neighbourhoods(
    lexicon: Lexicon, words: list[str], senses: Reach | None = None
) -> tuple[dict[str, Reach], dict[str, Reach]]:
    """The sets of words, and the sets of concepts, that surround each word or the given senses."""
    step = lexicon.step
    itself = lexicon.start(words)
    senses = step(itself, "concepts") if senses is None else senses
    levels = [step(senses, "parents")]
    while len(levels) < MAX_DEPTH:
        levels.append(step(levels[-1]._replace(weight=levels[-1].weight * 0.9), "parents", 10))
    synonyms, antonyms = step(senses, "members"), step(itself, "antonyms")
    similar = step(senses, "similar")
    near = {
        "word": itself,
        "synonyms": synonyms,
        "antonyms": antonyms,
        "antonyms of synonyms": step(synonyms, "antonyms"),
        "hypernyms": step(levels[0], "members"),
        "associates": step(itself, "associated"),
    }
    concepts = {
        "senses": senses,
        "parents": levels[0],
        "grandparents": levels[1],
        "ancestors": levels[2].plus(*levels[3:]),
        "similar": similar,
        "opposites": step(senses.plus(similar), "opposites"),
    }
    return near, concepts


class LexiconPaths(MirroredGroup):
    reads, parts = "lexicon", WORD_VECTORS

    def origins(self, pack: Pack) -> frozenset[str]:
        return pack.lexicon.origins

    def extract(self, batch: Batch) -> Columns:
        lexicon, size = batch.pack.lexicon, len(batch)
        words, sides = distinct(batch.names)
        near, concepts = neighbourhoods(lexicon, words)
        columns = overlaps(near, sides) | overlaps(concepts, sides)
        for name in "synonyms", "antonyms", "antonyms of synonyms", "hypernyms":
            reach = near[name].strongest(COMPARED)
            slots, weights, cosines = _compare(batch, reach, sides)
            best = maxima(slots, cosines * weights**0.25, 2 * size)
            mean = np.bincount(slots, cosines * weights, 2 * size) / (
                np.bincount(slots, weights, 2 * size) + 0.1
            )
            for place, side in enumerate("XY"):
                columns[f"nearest of {side} {name}"] = best[place::2]
                columns[f"mean of {side} {name}"] = mean[place::2]
                columns[f"has {side} {name}"] = maxima(reach.start, reach.weight, len(words))[
                    sides[place::2]
                ]
        senses = np.bincount(concepts["senses"].start, minlength=len(words))[sides]
        listed = np.isin(sides, near["word"].start).reshape(-1, 2)
        for place, side in enumerate("XY"):
            columns[f"senses of {side}"] = np.log1p(senses[place::2])
            columns[f"lists {side}"] = listed[:, place]
        return where_known(listed.sum(axis=1) + batch.has_vectors >= 2, columns)


@lru_cache(maxsize=2)
def _known_rows(lexicon: Lexicon, vectors: Vectors) -> Array:
    """(words of the lexicon,): each one's row of the vectors, once it has been looked up."""
    return np.full(len(lexicon.state["keys"]), _NOT_LOOKED_UP)


def _vector_rows(nodes: Array, pack: Pack) -> Array:
    rows = _known_rows(pack.lexicon, pack.vectors)
    new = renumber(nodes[rows[nodes] == _NOT_LOOKED_UP])[0]
    rows[new] = list(map(pack.vectors.row, pack.lexicon.words.tolist(new)))
    return rows[nodes]


def _compare(batch: Batch, reach: Reach, sides: Array) -> tuple[Array, Array, Array]:
    """Each neighbour with a vector: its place in `sides`, its weight, its cosine to the other."""
    slots, rows = join(reach.start, sides)
    found = _vector_rows(reach.node, batch.pack)[rows]
    slots, weights, found = slots[found >= 0], reach.weight[rows[found >= 0]], found[found >= 0]
    words, cosines = batch.vectors.reshape(len(sides), -1), np.empty(len(found), np.float32)
    for start in range(0, len(found), CACHED_ROWS):
        block = slice(start, start + CACHED_ROWS)
        cosines[block] = batch.pack.vectors.cosines(found[block], words[slots[block] ^ 1])
    return slots, weights, cosines
