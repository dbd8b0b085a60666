"""Clean pairs, which tell noise in a set of pairs from a lack of text."""

from collections import defaultdict

import numpy as np

from spacy_paradigm.evaluation.splits import prepare
from spacy_paradigm.pairs.pair import Pair

from ..resources.lexicon import read_lists
from .study import RELATIONS

PER_CELL = 250
NOTE = "model-labelled everyday pairs, as a control"


def clean_pairs(lang: str) -> list[Pair]:
    """A sample of the model-labelled lists, which the papers' models never read.

    Within a word class all relations have equally many pairs, so that the class gives nothing
    away. Whether a pair meets plays no part.
    """
    listed = [pair for line in read_lists(lang) for pair in line.pairs() if pair.label in RELATIONS]
    pairs, random = prepare(list(dict.fromkeys(listed))), np.random.default_rng(0)
    distinct = {frozenset(pairs[row].key): pairs[row] for row in random.permutation(len(pairs))}
    cells = defaultdict(list)
    for pair in distinct.values():
        # The lists tend to name the unmarked word first, which would give antonyms away.
        turned = pair.label != "hypernym" and random.random() < 0.5
        cells[pair.pos, pair.label].append(pair.swapped() if turned else pair)
    sizes = {pos: min(PER_CELL, *(len(cells[pos, r]) for r in RELATIONS)) for pos, _ in list(cells)}
    return [pair for (pos, _), found in cells.items() for pair in found[: sizes[pos]]]
