"""Pack short pairs side by side into rows of one length, so that little work is padding."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch

from spacy_paradigm.util.arrays import Array, owners, ranges

ROW_TOKENS = 64


class Packed(NamedTuple):
    """states: (rows, ROW_TOKENS, width). terms: (rows, ROW_TOKENS), each token's 2 * pair + side.

    A gap has the number after the last term.
    """

    states: torch.Tensor
    terms: torch.Tensor
    size: int


def pack_pairs(states: Sequence[Array], rows: int) -> Iterator[Packed]:
    """`states` holds (pieces, width) for x and y of one pair after another."""
    lengths = np.array([len(term) for term in states]).reshape(-1, 2)
    places: list[int] = []
    first = cursor = 0
    for pair, length in enumerate(lengths.sum(axis=1).tolist()):
        if cursor % ROW_TOKENS + length > ROW_TOKENS:
            cursor += -cursor % ROW_TOKENS
        if cursor >= rows * ROW_TOKENS:
            yield _packed(states[2 * first : 2 * pair], lengths[first:pair], places, rows)
            first, places, cursor = pair, [], 0
        places.append(cursor)
        cursor += length
    yield _packed(states[2 * first :], lengths[first:], places, rows)


def _packed(states: Sequence[Array], lengths: Array, places: list[int], rows: int) -> Packed:
    tokens = ranges(np.array(places), lengths.sum(axis=1))
    table = np.zeros((rows * ROW_TOKENS, states[0].shape[1]), np.float32)
    terms = np.full(len(table), len(states))
    table[tokens], terms[tokens] = np.concatenate(states), owners(lengths.ravel())
    shaped = table.reshape(rows, ROW_TOKENS, -1), terms.reshape(rows, ROW_TOKENS)
    return Packed(torch.from_numpy(shaped[0]), torch.from_numpy(shaped[1]), len(lengths))
