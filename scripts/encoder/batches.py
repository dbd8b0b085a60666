"""Pack short pairs side by side into rows of one length, so that little work is padding."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer

from .examples import Array

ROW_TOKENS = 64
MAX_TERM_TOKENS = 20


class Packed(NamedTuple):
    """ids, positions, terms: (rows, ROW_TOKENS). A term is 2 * pair + side; a gap 2 * size."""

    ids: torch.Tensor
    positions: torch.Tensor
    terms: torch.Tensor
    size: int


def to_device(array: Array, device: str) -> torch.Tensor:
    """From pinned memory, a copy need not wait for the GPU to finish the batch before."""
    tensor = torch.from_numpy(array)
    return tensor if device == "cpu" else tensor.pin_memory().to(device, non_blocking=True)


class Packer:
    """With `frame`, the ids that open and separate a sentence pair, a pair is read as one text."""

    def __init__(
        self, tokenizer: Tokenizer, texts: Sequence[str], frame: Sequence[int], device: str
    ) -> None:
        rows = []
        for start in range(0, len(texts), 100_000):
            encoded = tokenizer.encode_batch_fast(
                list(texts[start : start + 100_000]), add_special_tokens=False
            )
            rows += [text.ids[:MAX_TERM_TOKENS] or [0] for text in encoded]
        if frame:
            rows = [[frame[0], *row, frame[1]] for row in rows]
        self.lengths = np.fromiter(map(len, rows), np.int64)
        self.starts = self.lengths.cumsum() - self.lengths
        self.ids = np.fromiter(chain.from_iterable(rows), np.int64)
        self.framed, self.device = bool(frame), device

    def pack(self, pairs: Array, rows: int) -> Packed:
        """As many of the first pairs as fit into `rows`."""
        pairs = pairs[: rows * ROW_TOKENS // 2]
        # The second term of a framed pair has no opening token.
        skipped = np.array([0, self.framed])
        lengths = self.lengths[pairs] - skipped
        places, cursor = [], 0
        for length in lengths.sum(axis=1).tolist():
            if cursor % ROW_TOKENS + length > ROW_TOKENS:
                cursor += -cursor % ROW_TOKENS
            if cursor >= rows * ROW_TOKENS:
                break
            places.append(cursor)
            cursor += length
        size = len(places)
        pairs, lengths = pairs[:size], lengths[:size]
        terms = np.arange(2 * size).repeat(lengths.ravel())
        in_term = np.arange(len(terms)) - (lengths.cumsum() - lengths.ravel())[terms]
        in_pair = in_term + lengths[terms // 2, 0] * (terms % 2)
        table = np.zeros((3, rows * ROW_TOKENS), np.int64)
        table[2] = 2 * size
        table[:, np.array(places)[terms // 2] + in_pair] = (
            self.ids[(self.starts[pairs] + skipped).ravel()[terms] + in_term],
            in_pair if self.framed else in_term + 1,
            terms,
        )
        ids, positions, owners = to_device(table.reshape(3, rows, ROW_TOKENS), self.device)
        return Packed(ids, positions, owners, size)

    def all(self, pairs: Array, rows: int) -> Iterator[Packed]:
        while len(pairs):
            yield (packed := self.pack(pairs, rows))
            pairs = pairs[packed.size :]
