"""A small feed-forward classifier: trained with Thinc, applied with numpy."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from thinc.api import Adam, Linear, NumpyOps, Relu

from .arrays import Array, softmax


class Network:
    """layers: (weights (outputs, inputs), bias (outputs,)) for each layer."""

    def __init__(self, layers: Sequence[Sequence[Array]]) -> None:
        self.layers = [(w.astype(np.float32, copy=False), b) for w, b in layers]

    def halved(self) -> list[tuple[Array, Array]]:
        """The layers at half precision, for shipping."""
        return [(weights.astype(np.float16), bias) for weights, bias in self.layers]

    def hidden(self, inputs: Array) -> Array:
        for weights, bias in self.layers[:-1]:
            inputs = np.maximum(inputs @ weights.T + bias, 0)
        return inputs

    def output(self, hidden: Array) -> Array:
        weights, bias = self.layers[-1]
        return hidden @ weights.T + bias

    def logits(self, inputs: Array) -> Array:
        return self.output(self.hidden(inputs))

    @classmethod
    def train(
        cls,
        draw: Callable[[np.random.Generator], tuple[Array, Array]],
        *,
        hidden: Sequence[int],
        steps: int,
        rate: float,
        dropout: float,
        decay: float,
        seed: int = 0,
    ) -> "Network":
        """`draw` gives a batch: inputs (rows, width) and target probabilities (rows, labels)."""
        random = np.random.default_rng(seed)
        inputs, targets = draw(random)
        widths = [inputs.shape[1], *hidden]
        layers: list[Any] = [Relu(n_out, n_in) for n_in, n_out in zip(widths, hidden, strict=False)]
        layers.append(Linear(targets.shape[1], widths[-1]))
        # Weights and dropout come from our own generator, not from numpy's global one.
        for layer in layers:
            layer.ops = NumpyOps(use_blis=False)
            shape = layer.get_dim("nO"), layer.get_dim("nI")
            layer.set_param("W", random.normal(0, shape[1] ** -0.5, shape).astype(np.float32))
            layer.set_param("b", np.zeros(shape[0], np.float32))
        optimizer = Adam(rate, L2=decay, use_averages=False)
        for step in range(steps):
            optimizer.learn_rate = rate * min(1, 2 * (1 - step / steps))
            values, targets = draw(random)
            backward = []
            for layer in layers:
                kept = random.random(values.shape, np.float32) >= dropout
                mask = kept / np.float32(1 - dropout)
                values, backprop = layer.begin_update(values * mask)
                backward.append((backprop, mask))
            gradient = (softmax(values) - targets).astype(np.float32) / len(targets)
            for backprop, mask in reversed(backward):
                gradient = backprop(gradient) * mask
            for layer in layers:
                layer.finish_update(optimizer)
        return cls([(layer.get_param("W"), layer.get_param("b")) for layer in layers])
