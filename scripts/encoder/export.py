"""Write a trained student as two ONNX graphs: one reads terms alone, and one reads their pairs.

Inputs have one length and no padding, and each token's activations get their own 8-bit scale. So
a pair's scores do not depend on what else is in its batch.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from .batches import MAX_TERM_TOKENS
from .checkpoint import Checkpoint
from .examples import LABELS, Array
from .network import EMBEDDING_LEVELS, EPSILON, WEIGHT_LEVELS, Layer, quantise

_RUNTIME_OPERATORS = "com.microsoft"


def _array(tensor: Tensor) -> Array:
    return tensor.detach().numpy()


class Graph:
    """Maps states (texts, tokens, width) through some layers."""

    def __init__(self, layers: Sequence[Any]) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        states = "states"
        for layer in layers:
            states = self._layer(layer, states)
        self.output = states

    def serialise(self) -> Array:
        inputs, outputs = (
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, ["texts", "tokens", "width"])]
            for name in ("states", self.output)
        )
        graph = helper.make_graph(self.nodes, "layers", inputs, outputs, self.constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME_OPERATORS, 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=8)
        return np.frombuffer(model.SerializeToString(), np.uint8)

    def _add(self, operator: str, *inputs: Any, outputs: int = 1, **attributes: Any) -> Any:
        names = []
        for given in inputs:
            names.append(given if isinstance(given, str) else f"constant{len(self.constants)}")
            if not isinstance(given, str):
                self.constants.append(numpy_helper.from_array(np.asarray(given), names[-1]))
        results = [f"value{len(self.nodes)}.{number}" for number in range(outputs)]
        self.nodes.append(helper.make_node(operator, names, results, **attributes))
        return results[0] if outputs == 1 else results

    def _linear(self, linear: nn.Linear, inputs: str) -> str:
        """Without the bias, which the next operator adds."""
        add, (numbers, scales) = self._add, quantise(linear.weight, WEIGHT_LEVELS)
        largest = add("ReduceMax", add("Abs", inputs), axes=[-1])
        step, zero = np.float32(1 / 127), np.uint8(128)
        whole = add("QuantizeLinear", add("Div", inputs, largest), step, zero)
        weights = _array(numbers).T.astype(np.int8), step, _array(scales).ravel(), zero
        product = add("MatMulIntegerToFloat", whole, *weights, domain=_RUNTIME_OPERATORS)
        return add("Mul", product, largest)

    def _residual(self, linear: nn.Linear, norm: nn.LayerNorm, inputs: str, skipped: str) -> str:
        add, shifts = self._add, map(_array, (norm.weight, norm.bias))
        summed = add("Add", add("Add", self._linear(linear, inputs), _array(linear.bias)), skipped)
        return add("LayerNormalization", summed, *shifts, epsilon=EPSILON)

    def _layer(self, layer: Layer, states: str) -> str:
        add = self._add
        projected = add("Add", self._linear(layer.attend, states), _array(layer.attend.bias))
        parts = add("Split", projected, outputs=3, axis=-1)
        attended = add(
            "MultiHeadAttention", *parts, num_heads=layer.heads, domain=_RUNTIME_OPERATORS
        )
        states = self._residual(layer.mix, layer.first_norm, attended, states)
        wide = self._linear(layer.widen, states), _array(layer.widen.bias)
        wide = add("BiasGelu", *wide, domain=_RUNTIME_OPERATORS)
        return self._residual(layer.narrow, layer.last_norm, wide, states)


def encoder_state(student: Checkpoint) -> dict[str, Any]:
    """What `spacy_paradigm.lang.encoder.TermEncoder` reads."""
    network, split = student.network, student.network.shape.alone_layers
    numbers, scales = quantise(network.pieces.weight, EMBEDDING_LEVELS)

    def linear(layer: nn.Linear) -> list[Array]:
        return [_array(layer.weight).astype(np.float16), _array(layer.bias)]

    return {
        "labels": LABELS,
        "tokenizer": np.frombuffer(student.tokenizer.to_str().encode(), np.uint8),
        "pieces": _array(numbers).astype(np.int8),
        "piece_scales": _array(scales),
        "positions": _array(network.positions.weight)[1 : MAX_TERM_TOKENS + 1],
        "frame": student.frame,
        "norm": [_array(network.norm.weight), _array(network.norm.bias)],
        "alone": Graph(list(network.layers[:split])).serialise(),
        "sides": _array(network.sides),
        "joint": Graph(list(network.layers[split:])).serialise(),
        "vector": [linear(network.vector)],
        "parent": [linear(network.parent)],
        "alone_head": [linear(network.alone_head.hidden), linear(network.alone_head.output)],
        "head": [linear(network.head.hidden), linear(network.head.output)],
    }
