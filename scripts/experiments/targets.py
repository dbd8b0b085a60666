"""Stratified sampling of target words (Schulte im Walde and Köper 2013, section 3)."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

# The paper's bands, in its corpus of 880 million words.
FREQUENCY_BANDS = (200, 3000, 10_000)
PAPER_WORDS = 880_000_000
PER_CELL = 11


class Target(NamedTuple):
    word: str
    pos: str
    senses: int
    semantic_class: str
    frequency: int = 0


def scaled_bands(corpus_words: int) -> list[float]:
    """The paper's bands for another corpus size, shifted up if the lowest would fall below 2."""
    scale = max(corpus_words / PAPER_WORDS, 2 / FREQUENCY_BANDS[0])
    return [band * scale for band in FREQUENCY_BANDS]


def sample_targets(
    words: Sequence[Target],
    bands: Sequence[float] = FREQUENCY_BANDS,
    per_cell: int = PER_CELL,
    seed: int = 0,
) -> dict[tuple[str, int, int], list[Target]]:
    """Targets for each (word class, frequency band, polysemy band), the bands counted from 1.

    Each pick goes to the semantic class that is furthest below its share of the word class.
    """
    sizes = Counter((word.pos, word.semantic_class) for word in words)
    cells: dict[tuple[str, int, int], dict[str, list[Target]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for row in np.random.default_rng(seed).permutation(len(words)):
        word = words[row]
        if band := bisect_right(bands, word.frequency):
            cells[word.pos, band, min(word.senses, 3)][word.semantic_class].append(word)
    picked, sample = Counter[tuple[str, str]](), defaultdict(list)
    for cell, by_class in sorted(cells.items()):
        for _ in range(per_cell):
            if left := [(cell[0], name) for name, found in by_class.items() if found]:
                neediest = min(left, key=lambda key: (picked[key] + 0.5) / sizes[key])
                picked[neediest] += 1
                sample[cell].append(by_class[neediest[1]].pop())
    return dict(sample)
