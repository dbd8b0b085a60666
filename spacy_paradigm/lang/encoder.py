"""A small transformer that reads two terms, run at 8 bits by ONNX Runtime.

Its lower layers read each term alone, and their states are remembered. Its upper layers read the
pair. Texts of one length are run together, so nothing is padded and no answer depends on its batch.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..util.arrays import Array, offsets_of, softmax
from ..util.hashset import HashSet
from ..util.network import Network
from ..util.storage import State
from ..util.threads import map_threaded
from .vectors import unit

# All terms of a draft, in about 300 MB.
MAX_REMEMBERED = 100_000
BLOCK_TERMS = 4000
# Enough tokens to keep the processor busy, and few enough for its cache.
BLOCK_TOKENS = 256
_EPSILON = 1e-7
_NETWORKS = ("head", "alone_head", "vector", "parent")


class Reading(NamedTuple):
    """probabilities: (pairs, labels). hidden: (pairs, width), the layer below them."""

    probabilities: Array
    hidden: Array


class TermEncoder:
    """Safe from several threads. It keeps none running, so a process that holds it can fork."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.labels: list[str] = state["labels"]
        self._states: dict[str, Array] = {}

    @cached_property
    def vocabulary(self) -> HashSet:
        """The folded words that it was trained on."""
        return HashSet(self.state["vocabulary"])

    @property
    def can_glance(self) -> bool:
        """A saved pipeline may carry an encoder without the parts that drafts search with."""
        return "alone_head" in self.state

    def means(self, terms: Sequence[str]) -> Array:
        """(terms, width): each term's mean state, which `vectors` and `glance` take."""
        means = np.zeros((len(terms), self.state["sides"].shape[1]), np.float32)
        for start in range(0, len(terms), BLOCK_TERMS):
            states = self.read_alone(terms[start : start + BLOCK_TERMS])
            sizes = np.array([len(term) for term in states])
            sums = np.add.reduceat(np.vstack(states, dtype=np.float32), offsets_of(sizes)[:-1])
            means[start : start + len(states)] = sums / sizes[:, None]
        return means

    def vectors(self, means: Array) -> Array:
        """Unit vectors that are near for terms of like meaning."""
        return unit(self._networks["vector"].logits(means))

    def parent_vectors(self, means: Array) -> Array:
        """Unit vectors that are near the `vectors` of each term's more general terms."""
        return unit(self._networks["parent" if self.can_glance else "vector"].logits(means))

    def cosines(self, pairs: Sequence[Sequence[str]]) -> Array:
        """(pairs, 3): how near x and y are, how near y is to a parent of x, and x to one of y."""
        means = self.means([term for pair in pairs for term in pair])
        own, parents = self.vectors(means), self.parent_vectors(means)
        compared = (own[::2], own[1::2]), (parents[::2], own[1::2]), (parents[1::2], own[::2])
        return np.stack([np.einsum("ij,ij->i", *both) for both in compared], axis=1)

    def glance(self, x: Array, y: Array) -> Array:
        """(pairs, labels): rougher probabilities than those of `read`, at far less cost."""
        return softmax(self._networks["alone_head"].logits(_compared(x, y)))

    def read(self, pairs: Sequence[Sequence[str]]) -> Reading:
        """Exchanging a pair's terms gives nearly, but not exactly, the inverse labels."""
        states = self.read_alone([term for pair in pairs for term in pair])
        firsts, seconds, sides = states[::2], states[1::2], self.state["sides"]
        splits = np.array([len(first) for first in firsts])
        means = np.zeros((2, len(pairs), sides.shape[1]), np.float32)

        def read_block(rows: list[int]) -> None:
            joined = np.concatenate([part for row in rows for part in (firsts[row], seconds[row])])
            joined = joined.reshape(len(rows), -1, sides.shape[1])
            side = (np.arange(joined.shape[1]) >= splits[rows, None]).astype(int)
            found = _run(self._joint, joined + sides[side])
            shares = np.stack([1 - side, side], axis=1).astype(np.float32)
            means[:, rows] = (shares @ found / shares.sum(axis=2, keepdims=True)).swapaxes(0, 1)

        _in_blocks(read_block, (len(x) + len(y) for x, y in zip(firsts, seconds, strict=True)))
        head = self._networks["head"]
        hidden = head.hidden(_compared(*means))
        return Reading(softmax(head.output(hidden)), hidden)

    def count_pieces(self, terms: Sequence[str]) -> Array:
        return np.array([len(states) for states in self.read_alone(terms)])

    def read_alone(self, terms: Sequence[str]) -> list[Array]:
        """Each term's states: (pieces, width)."""
        if len(self._states) > MAX_REMEMBERED:
            self._states = {}
        known, state = self._states, self.state
        new = [term for term in dict.fromkeys(terms) if term not in known]
        # One at a time, since a batch would start the tokenizer's own threads.
        encoded = (self._tokenizer.encode(term, add_special_tokens=False) for term in new)
        opening, closing = state["frame"][:1], state["frame"][1:]
        room = len(state["positions"]) - len(state["frame"])
        pieces = [[*opening, *(term.ids[:room] or [0]), *closing] for term in encoded]

        def read_block(rows: list[int]) -> None:
            ids = np.array([pieces[row] for row in rows])
            inputs = state["pieces"][ids] * state["piece_scales"][ids]
            inputs += state["positions"][: ids.shape[1]]
            inputs -= inputs.mean(axis=-1, keepdims=True)
            inputs /= np.sqrt(inputs.var(axis=-1, keepdims=True) + _EPSILON)
            scale, shift = state["norm"]
            found = _run(self._alone, inputs * scale + shift)[:, len(opening) :].astype(np.float16)
            known.update(zip([new[row] for row in rows], found, strict=True))

        _in_blocks(read_block, map(len, pieces))
        return [known[term] for term in terms]

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        return Tokenizer.from_buffer(self.state["tokenizer"].tobytes())

    @cached_property
    def _alone(self) -> Any:
        return _open_graph(self.state["alone"])

    @cached_property
    def _joint(self) -> Any:
        return _open_graph(self.state["joint"])

    @cached_property
    def _networks(self) -> dict[str, Network]:
        return {name: Network(self.state[name]) for name in _NETWORKS if name in self.state}


def _compared(x: Array, y: Array) -> Array:
    return np.hstack([x, y, x * y, np.abs(x - y)])


def _open_graph(graph: Array) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # The runtime's own threads would be missing in a forked worker, which would then hang.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # The next level would fuse sums and norms into an operator that is slower than they are.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    return onnxruntime.InferenceSession(graph.tobytes(), options, ["CPUExecutionProvider"])


def _run(session: Any, states: Array) -> Array:
    return session.run(None, {"states": states})[0]


def _in_blocks(work: Callable[[list[int]], None], lengths: Iterable[int]) -> None:
    """Call `work` with the numbers of texts of one length, on several cores if they are many."""
    rows_of: dict[int, list[int]] = defaultdict(list)
    for row, length in enumerate(lengths):
        rows_of[length].append(row)
    blocks = []
    for length, rows in rows_of.items():
        size = -(-BLOCK_TOKENS // length)
        blocks += [rows[start : start + size] for start in range(0, len(rows), size)]
    tokens = sum(length * len(rows) for length, rows in rows_of.items())
    map_threaded(work, blocks, 1 + 2 * tokens // BLOCK_TOKENS)
