"""The reader as PyTorch trains it. `spacy_paradigm.pipeline.reader` runs the same with NumPy."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from spacy_paradigm.pipeline.reader import LABELS
from spacy_paradigm.util.arrays import Array

WORD_WIDTH, VECTOR_WIDTH, STATE_WIDTH, PAIR_WIDTH = 40, 24, 40, 48
DROPOUT, CLUE_DROPOUT, VECTOR_DROPOUT = 0.22, 0.1, 0.15
# Unit vectors have small entries, from which the network would learn too slowly.
VECTOR_GAIN = 3
# Weights ship as whole numbers up to this, which compress well.
MAX_CODE = 31


class Batch(NamedTuple):
    """Sentences of one length. Places count through all of them, and clues are rows of a table.

    words: (sentences, length, clues). vectors: (sentences, length, width). parents: (places,).
    """

    words: Tensor
    vectors: Tensor
    parents: Tensor
    pairs: Tensor
    anchors: Tensor


class Network(nn.Module):
    def __init__(self, word_clues: int, pair_clues: int, vector_width: int, anchors: int) -> None:
        super().__init__()
        both_ways = 2 * STATE_WIDTH
        self.words = nn.EmbeddingBag(word_clues, WORD_WIDTH, mode="sum", padding_idx=0)
        self.pairs = nn.EmbeddingBag(pair_clues, PAIR_WIDTH, mode="sum", padding_idx=0)
        for table in self.words, self.pairs:
            nn.init.normal_(table.weight[1:], std=0.1)
        self.vectors = nn.Linear(vector_width, VECTOR_WIDTH)
        options = {"bidirectional": True, "batch_first": True}
        self.lower = nn.LSTM(WORD_WIDTH + VECTOR_WIDTH, STATE_WIDTH, **options)
        self.from_parent = nn.Linear(both_ways, both_ways)
        self.upper = nn.LSTM(both_ways, STATE_WIDTH, **options)
        self.x, self.y = nn.Linear(both_ways, PAIR_WIDTH), nn.Linear(both_ways, PAIR_WIDTH)
        self.anchors = nn.Linear(anchors * both_ways, PAIR_WIDTH)
        self.labels = nn.Linear(PAIR_WIDTH, len(LABELS))
        self.bounds = nn.Linear(both_ways, 2)
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The logits of the labels, (pairs, labels), and of the bounds, (places, 2)."""
        shape = *batch.words.shape[:2], -1
        words = self.words(self._thinned(batch.words, CLUE_DROPOUT).flatten(0, 1)).view(shape)
        vectors = self.vectors(batch.vectors) * VECTOR_GAIN
        vectors = vectors * self._thinned(torch.ones(*shape[:2], 1), VECTOR_DROPOUT)
        lower = self.lower(self.dropout(torch.cat([words, vectors], dim=2)))[0].flatten(0, 1)
        lower = self.dropout(lower)
        joined = lower + self.from_parent(lower).index_select(0, batch.parents)
        states = self.dropout(lower + self.upper(joined.view(shape))[0].flatten(0, 1))

        anchored = states.index_select(0, batch.anchors.flatten()).view(*batch.anchors.shape, -1)
        x, y = (states.index_select(0, batch.anchors[:, side]) for side in (0, 1))
        hidden = self.x(x) * self.y(y) + self.anchors(anchored.flatten(1))
        hidden = hidden + self.pairs(self._thinned(batch.pairs, CLUE_DROPOUT))
        return self.labels(hidden.relu()), self.bounds(states)

    def rounded(self) -> dict[str, tuple[Array, Array]]:
        """Each weight as codes, and a scale for each of its rows."""
        weights = {name: value.detach().numpy() for name, value in self.named_parameters()}
        for name in list(weights):
            if name.startswith("vectors"):
                weights[name] = weights[name] * VECTOR_GAIN
            elif "bias_hh" in name:
                twin = name.replace("_hh", "_ih")
                weights[twin] = weights[twin] + weights.pop(name)
        return {name: _rounded(value) for name, value in weights.items()}

    def _thinned(self, values: Tensor, share: float) -> Tensor:
        return values * (torch.rand(values.shape) >= share) if self.training else values


def _rounded(weights: Array) -> tuple[Array, Array]:
    largest = np.abs(weights).max(axis=-1, keepdims=True)
    scales = np.maximum(largest / MAX_CODE, 1e-4).astype(np.float16)
    return np.round(weights / scales).astype(np.int8), scales
