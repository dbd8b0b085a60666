"""A BERT whose lower layers read each term alone, and whose upper layers read the pair.

The split is that of Cao et al. (2020, DeFormer): a term's lower states can be cached, and their
mean is a vector for finding neighbours.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from .batches import ROW_TOKENS, Packed
from .examples import LABELS

# Weights are whole numbers up to these, times a scale for each row. Few levels compress well.
WEIGHT_LEVELS, EMBEDDING_LEVELS = 31, 15
VECTOR_WIDTH, HIDDEN_WIDTH = 192, 256
EPSILON = 1e-7


@dataclass(frozen=True)
class Shape:
    pieces: int
    width: int
    heads: int
    layers: int
    alone_layers: int


def quantise(weights: Tensor, levels: int) -> tuple[Tensor, Tensor]:
    """Whole numbers (rows, columns) and scales (rows, 1)."""
    scales = weights.detach().abs().amax(-1, keepdim=True).clamp(min=1e-8) / levels
    return (weights.detach() / scales).round(), scales


def rounded(weights: Tensor, levels: int) -> Tensor:
    """The weights as they will ship, with the gradient of the exact ones."""
    numbers, scales = quantise(weights, levels)
    return weights + (numbers * scales - weights).detach()


class Layer(nn.Module):
    def __init__(self, shape: Shape, student: bool) -> None:
        super().__init__()
        width, self.heads, self.student = shape.width, shape.heads, student
        self.attend, self.mix = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.widen, self.narrow = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)
        self.first_norm, self.last_norm = nn.LayerNorm(width, EPSILON), nn.LayerNorm(width, EPSILON)
        self.dropout = nn.Dropout(0.03 if student else 0.1)

    def forward(self, states: Tensor, visible: Tensor) -> Tensor:
        split = self._apply_linear(self.attend, states).unflatten(-1, (3, self.heads, -1))
        query, key, value = split.permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(query, key, value, visible)
        mixed = self._apply_linear(self.mix, attended.transpose(1, 2).flatten(2))
        states = self.first_norm(states + self.dropout(mixed))
        wide = functional.gelu(self._apply_linear(self.widen, states))
        return self.last_norm(states + self.dropout(self._apply_linear(self.narrow, wide)))

    def _apply_linear(self, linear: nn.Linear, inputs: Tensor) -> Tensor:
        weights = rounded(linear.weight, WEIGHT_LEVELS) if self.student else linear.weight
        return functional.linear(inputs, weights, linear.bias)


class Head(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(4 * width, HIDDEN_WIDTH)
        self.output = nn.Linear(HIDDEN_WIDTH, len(LABELS))

    def forward(self, means: Tensor) -> Tensor:
        x, y = means.unbind(1)
        return self.output(self.hidden(torch.cat([x, y, x * y, (x - y).abs()], 1)).relu())


class PairNetwork(nn.Module):
    """A teacher has no layers that read a term alone."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape, self.student = shape, shape.alone_layers > 0
        self.pieces = nn.Embedding(shape.pieces, shape.width)
        self.positions = nn.Embedding(ROW_TOKENS, shape.width)
        self.norm = nn.LayerNorm(shape.width, EPSILON)
        self.layers = nn.ModuleList(Layer(shape, self.student) for _ in range(shape.layers))
        self.sides = nn.Parameter(torch.randn(2, shape.width) * (0.1 if self.student else 0))
        self.head, self.alone_head = Head(shape.width), Head(shape.width)
        self.vector, self.parent = (nn.Linear(shape.width, VECTOR_WIDTH) for _ in range(2))

    def forward(self, packed: Packed) -> tuple[Tensor, Tensor]:
        """Logits (pairs, labels) from all layers, and from the two terms' own means alone."""
        alone, is_first = self.read_alone(packed), (packed.terms % 2 == 0)[..., None]
        states = alone + torch.where(is_first, self.sides[0], self.sides[1])
        visible = _same(packed.terms // 2)
        for layer in self.layers[self.shape.alone_layers :]:
            states = layer(states, visible)
        return self.head(_means(states, packed)), self.alone_head(_means(alone, packed))

    def vectors(self, packed: Packed) -> list[Tensor]:
        """Each term's own unit vector, and one near its parents' own: (pairs, 2, VECTOR_WIDTH)."""
        means = _means(self.read_alone(packed), packed)
        return [functional.normalize(f(means).float(), dim=-1) for f in (self.vector, self.parent)]

    def read_alone(self, packed: Packed) -> Tensor:
        pieces = self.pieces(packed.ids)
        if self.student:
            pieces = rounded(pieces, EMBEDDING_LEVELS)
        states, visible = self.norm(pieces + self.positions(packed.positions)), _same(packed.terms)
        for layer in self.layers[: self.shape.alone_layers]:
            states = layer(states, visible)
        return states


def _same(owners: Tensor) -> Tensor:
    return (owners[:, :, None] == owners[:, None, :])[:, None]


def _means(states: Tensor, packed: Packed) -> Tensor:
    """(pairs, 2, width). The row after the last term takes the gaps."""
    terms, states = packed.terms.flatten(), states.flatten(0, 1).float()
    sums = states.new_zeros(2 * packed.size + 1, states.shape[1]).index_add(0, terms, states)
    counts = states.new_zeros(len(sums)).index_add(0, terms, states.new_ones(len(terms)))
    return (sums[:-1] / counts[:-1, None]).unflatten(0, (-1, 2))
