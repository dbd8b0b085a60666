"""Where the neighbourhoods of two words in a lexicon touch."""

from itertools import product

import numpy as np

from ..evidence.batch import Batch
from ..lang.lexicon import Lexicon, Reach
from ..lang.pack import Pack
from ..util.arrays import Array, join, owners
from .group import WORD_VECTORS, Columns, MirroredGroup, maxima, where_known

MAX_DEPTH = 6
# So many of a word's strongest neighbours are compared with the other word's vector.
COMPARED = 10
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
        words, sides = np.unique(batch.names.ravel(), return_inverse=True)
        near, concepts = neighbourhoods(lexicon, words.tolist())
        columns = _overlaps(near, sides) | _overlaps(concepts, sides)
        for name in "synonyms", "antonyms", "antonyms of synonyms", "hypernyms":
            reach = near[name].strongest(COMPARED)
            slots, rows = join(reach.start, sides)
            nodes, inverse = np.unique(reach.node[rows], return_inverse=True)
            table = batch.pack.vectors
            found = np.array([table.row(word) for word in lexicon.words.tolist(nodes)], np.int64)
            vectors = table.decode(found[found >= 0])
            usable = (found >= 0)[inverse]
            slots, rows = slots[usable], rows[usable]
            others = batch.vectors.reshape(2 * size, -1)[slots ^ 1]
            cosines = np.einsum(
                "ij,ij->i", vectors[((found >= 0).cumsum() - 1)[inverse[usable]]], others
            )
            weights = reach.weight[rows]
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


def _overlaps(sets: dict[str, Reach], sides: Array) -> Columns:
    """The strongest node that each set around x shares with each set around y."""
    start, node, weight = map(np.concatenate, zip(*sets.values(), strict=True))
    kind = owners(np.array([len(reach.node) for reach in sets.values()]))
    keys = start << 24 | node
    order = keys.argsort()
    keys, weight, kind = keys[order], weight[order], kind[order]
    x, y = sides[::2], sides[1::2]
    pairs, of_x = join(keys >> 24, x)
    matched, of_y = join(keys, y[pairs] << 24 | keys[of_x] & 0xFFFFFF)
    pairs, of_x = pairs[matched], of_x[matched]
    cells = (kind[of_x] * len(sets) + kind[of_y]) * len(x) + pairs
    table = maxima(cells, weight[of_x] * weight[of_y], len(sets) ** 2 * len(x)).reshape(-1, len(x))
    # The two halves of a name are sorted, so that its mirror image is a name too.
    names = [" & ".join(sorted([f"{a} of X", f"{b} of Y"])) for a, b in product(sets, sets)]
    return dict(zip(names, table, strict=True))
