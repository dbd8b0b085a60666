"""A small transformer that reads two terms, run at 8 bits by ONNX Runtime.

Its lower layers read each term alone, and their states are remembered. Its upper layers read the
pair. Texts of one length are run together, so nothing is padded and no answer depends on its batch.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..util.arrays import Array, softmax
from ..util.cores import available_cores
from ..util.hashset import HashSet
from ..util.network import Network
from ..util.storage import State
from .vectors import unit

# About 150 MB of states.
MAX_REMEMBERED = 60_000
# Enough tokens to keep the processor busy, and few enough for its cache.
BLOCK_TOKENS = 256
MAX_THREADS = 4
_EPSILON = 1e-7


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

    def vectors(self, terms: Sequence[str]) -> Array:
        """(terms, width): unit vectors that are near for terms of like meaning."""
        vectors = np.zeros((len(terms), len(self._vector.layers[0][1])), np.float32)
        for start in range(0, len(terms), MAX_REMEMBERED // 10):
            states = self.read_alone(terms[start : start + MAX_REMEMBERED // 10])
            means = np.array([term.mean(axis=0, dtype=np.float32) for term in states])
            vectors[start : start + len(means)] = unit(self._vector.logits(means))
        return vectors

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
        x, y = means
        hidden = self._head.hidden(np.hstack([x, y, x * y, np.abs(x - y)]))
        return Reading(softmax(self._head.output(hidden)), hidden)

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
    def _vector(self) -> Network:
        return Network(self.state["vector"])

    @cached_property
    def _head(self) -> Network:
        return Network(self.state["head"])


def _open_graph(graph: Array) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # The runtime's own threads would be missing in a forked worker, which would then hang.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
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
    threads = min(available_cores(), MAX_THREADS, 1 + 2 * tokens // BLOCK_TOKENS)
    if threads == 1:
        list(map(work, blocks))
    else:
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(work, blocks))
