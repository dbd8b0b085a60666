"""A small network that reads which relation a sentence states between two of its words.

Two recurrent layers read the sentence in both directions, and between them each word takes in its
head in the parse. A pair is judged by the states at its anchors and by its own clues.
"""

import numpy as np

from ..util.arrays import Array, find, softmax
from ..util.storage import State
from .clues import PairClues, WordClues

# What the later word is to the earlier.
LABELS = ("unrelated", "synonym", "hypernym", "hyponym", "holonym", "meronym")
# Few enough for the processor's cache.
BLOCK_SENTENCES = 64
# sigmoid(x) is (tanh(x / 2) + 1) / 2, so one call of tanh serves all four gates.
_GATE_SLOPES = np.array([0.5, 0.5, 1, 0.5])


class Reader:
    """It sums with doubles, so that no rounded score depends on the rest of its batch."""

    def __init__(self, state: State) -> None:
        self.clues, self.lift = state["clues"], state.get("lift", 1)
        self.weights = {
            name: codes * scales.astype(np.float64)
            for name, (codes, scales) in state["weights"].items()
        }
        self._lower, self._upper = (Recurrent(self.weights, name) for name in ("lower", "upper"))

    def read(self, words: WordClues) -> Array:
        """(places, width): each word's state."""
        vectors = self._linear("vectors", words.vectors)[words.types]
        inputs = np.hstack([self._embed("words", words.clues), vectors])
        lower = self._lower(inputs, words.starts)
        joined = lower + self._linear("from_parent", lower)[words.parents]
        return lower + self._upper(joined, words.starts)

    def labels(self, states: Array, pairs: PairClues) -> Array:
        """(pairs, labels): probabilities."""
        x, y = states[pairs.anchors[:, 0]], states[pairs.anchors[:, 1]]
        hidden = self._linear("x", x) * self._linear("y", y) + self._embed("pairs", pairs.clues)
        hidden += self._linear("anchors", states[pairs.anchors].reshape(len(hidden), -1))
        return softmax(self._linear("labels", np.maximum(hidden, 0)))

    def bounds(self, states: Array) -> Array:
        """(places, 2): log odds that a term growing leftwards, or rightwards, takes the word."""
        return self._linear("bounds", states)

    def _linear(self, name: str, inputs: Array) -> Array:
        return inputs @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def _embed(self, name: str, clues: Array) -> Array:
        table = self.weights[f"{name}.weight"]
        total = np.zeros((len(clues), table.shape[1]))
        for column in clues.T:
            total += table[find(self.clues[name], column) + 1]
        return total


class Recurrent:
    """A bidirectional LSTM. weights: (directions, inputs + width + 1, gates * width)."""

    def __init__(self, weights: dict[str, Array], name: str) -> None:
        parts = "weight_ih", "weight_hh", "bias_ih"
        directions = ([weights[f"{name}.{p}_l0{way}"].T for p in parts] for way in ("", "_reverse"))
        self.weights = np.stack(list(map(np.vstack, directions)))
        self.width = self.weights.shape[2] // len(_GATE_SLOPES)
        self.weights = np.ascontiguousarray(self.weights * _GATE_SLOPES.repeat(self.width))

    def __call__(self, inputs: Array, starts: Array) -> Array:
        """(places, 2 * width). `starts` are those of the sentences."""
        outputs = np.zeros((len(inputs), 2, self.width))
        lengths = np.diff(starts, append=len(inputs))
        longest_first = np.argsort(-lengths)
        for first in range(0, len(starts), BLOCK_SENTENCES):
            rows = longest_first[first : first + BLOCK_SENTENCES]
            self._read(inputs, starts[rows], lengths[rows], outputs)
        return outputs.reshape(len(inputs), -1)

    def _read(self, inputs: Array, starts: Array, lengths: Array, outputs: Array) -> None:
        """Each step reads one word of every sentence that is so long, from both its ends."""
        ends, directions = np.stack([starts, starts + lengths - 1]), np.array([[0], [1]])
        # The word, the last state, and a one for the bias.
        seen = np.zeros((2, len(starts), self.weights.shape[1]))
        seen[..., -1] = 1
        cell, n_inputs = np.zeros((2, len(starts), self.width), np.float32), inputs.shape[1]
        for step in range(lengths[0]):
            n_open = np.count_nonzero(lengths > step)
            places, seen = ends[:, :n_open] + step * (1 - 2 * directions), seen[:, :n_open]
            seen[..., :n_inputs] = inputs[places]
            gates = np.tanh(seen @ self.weights, dtype=np.float32).reshape(
                2, n_open, -1, self.width
            )
            enter, keep, new, show = gates.transpose(2, 0, 1, 3)
            cell = ((keep + 1) * cell[:, :n_open] + (enter + 1) * new) / 2
            outputs[places, directions] = seen[..., n_inputs:-1] = (show + 1) / 2 * np.tanh(cell)
