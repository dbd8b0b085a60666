"""Stretches of the corpus as written, and which sentences make good examples."""

from collections.abc import Sequence

import numpy as np

from ..corpus.index.segment import Segment
from ..util.arrays import Array, offsets_of, ranges, renumber

IDEAL_SENTENCE_TOKENS = 16
# Words side by side show no relation, so they rank like words this far apart.
_ADJACENT_COST = 4


def reading_cost(gap_tokens: Array, sentence_tokens: Array) -> Array:
    """Lowest for a sentence of middling length in which the two words stand close."""
    distance = np.where(gap_tokens, gap_tokens, _ADJACENT_COST)
    return distance + np.abs(sentence_tokens - IDEAL_SENTENCE_TOKENS) / 8


def written(segment: Segment, cuts: Sequence[Array]) -> list[list[str]]:
    """The texts between each array of token positions and the next, with the space after them."""
    sizes = cuts[-1] - cuts[0]
    tokens = segment.tokens[ranges(cuts[0], sizes)]
    # A token's last bit says whether a space follows.
    distinct, inverse = renumber(tokens)
    forms, spaces = segment.types.forms.tolist(distinct >> 1), (distinct & 1).tolist()
    spaced = [form + " " * space for form, space in zip(forms, spaces, strict=True)]
    words = np.array(spaced, object)[inverse].tolist()
    bounds = [(cut - cuts[0] + offsets_of(sizes)[:-1]).tolist() for cut in cuts]
    return [
        ["".join(words[start:stop]) for start, stop in zip(starts, stops, strict=True)]
        for starts, stops in zip(bounds, bounds[1:], strict=False)
    ]
