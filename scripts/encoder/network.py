"""A BERT whose lower layers read each term alone, and whose upper layers read the pair.

The split is that of Cao et al. (2020, DeFormer): a term's lower states can be cached, and their
mean is a vector for finding neighbours.
"""

from dataclasses import dataclass

import torch
from tokenizers import Tokenizer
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


def _at_few_levels(linear: nn.Linear, inputs: Tensor) -> Tensor:
    """Apply the weights as they will ship, with the gradient of the exact ones."""
    numbers, scales = quantise(linear.weight, WEIGHT_LEVELS)
    weights = linear.weight + (numbers * scales - linear.weight).detach()
    return functional.linear(inputs, weights, linear.bias)


class Layer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        width, self.heads = shape.width, shape.heads
        self.attend, self.mix = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.widen, self.narrow = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)
        self.first_norm, self.last_norm = nn.LayerNorm(width, EPSILON), nn.LayerNorm(width, EPSILON)

    def forward(self, states: Tensor, visible: Tensor) -> Tensor:
        split = _at_few_levels(self.attend, states).unflatten(-1, (3, self.heads, -1))
        query, key, value = split.permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(query, key, value, visible)
        mixed = _at_few_levels(self.mix, attended.transpose(1, 2).flatten(2))
        states = self.first_norm(states + mixed)
        wide = functional.gelu(_at_few_levels(self.widen, states))
        return self.last_norm(states + _at_few_levels(self.narrow, wide))


class Head(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(4 * width, HIDDEN_WIDTH)
        self.output = nn.Linear(HIDDEN_WIDTH, len(LABELS))

    def forward(self, means: Tensor) -> Tensor:
        x, y = means.unbind(1)
        return self.output(self.hidden(torch.cat([x, y, x * y, (x - y).abs()], 1)).relu())


class PairNetwork(nn.Module):
    """Holds all weights, but runs only the upper layers. The pack's `TermEncoder` runs the rest."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.pieces = nn.Embedding(shape.pieces, shape.width)
        self.positions = nn.Embedding(ROW_TOKENS, shape.width)
        self.norm = nn.LayerNorm(shape.width, EPSILON)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.layers))
        self.sides = nn.Parameter(torch.randn(2, shape.width) * 0.1)
        self.head = Head(shape.width)
        self.vector = nn.Linear(shape.width, VECTOR_WIDTH)

    def forward(self, packed: Packed) -> Tensor:
        """Logits: (pairs, labels)."""
        pairs = packed.terms // 2
        visible = (pairs[:, :, None] == pairs[:, None, :])[:, None]
        states = packed.states + self.sides[packed.terms % 2]
        for layer in self.layers[self.shape.alone_layers :]:
            states = layer(states, visible)
        return self.head(_means(states, packed))


@dataclass
class Checkpoint:
    """`frame` holds the ids of the tokens that open and close a text."""

    network: PairNetwork
    tokenizer: Tokenizer
    frame: list[int]


def _means(states: Tensor, packed: Packed) -> Tensor:
    """(pairs, 2, width). The row after the last term takes the gaps."""
    terms, states = packed.terms.flatten(), states.flatten(0, 1)
    sums = states.new_zeros(2 * packed.size + 1, states.shape[1]).index_add(0, terms, states)
    counts = states.new_zeros(len(sums)).index_add(0, terms, states.new_ones(len(terms)))
    return (sums[:-1] / counts[:-1, None]).unflatten(0, (-1, 2))
