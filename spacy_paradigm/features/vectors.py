"""Features from pretrained vectors."""

import numpy as np

from ..evidence.batch import Batch
from ..lang.normalize import CLASSES
from ..lang.pack import Pack
from ..lang.vectors import unit
from ..util.arrays import Array, softmax
from .group import (
    WORD_VECTORS,
    Columns,
    FeatureGroup,
    MirroredGroup,
    label_columns,
    label_numbers,
    where_known,
)

# A kernel machine grows with the square of its examples, so it learns from at most so many.
MAX_EXAMPLES = 6000
# The outputs of the network in weights.bin, in order.
NETWORK_LABELS = ("synonym", "antonym", "hypernym", "hyponym", "cohyponym", "unrelated")
RIDGE = 2.0
WORD_WEIGHT = 1.5 / 8


def network_input(vectors: Array) -> Array:
    """(pairs, 2, width) to (pairs, 3 * width + 1), scaled to about unit variance."""
    x, y, width = vectors[:, 0], vectors[:, 1], vectors.shape[2]
    product = x * y
    cosine = product.sum(axis=1, keepdims=True)
    return np.hstack([x * width**0.5, y * width**0.5, product * (width / 2), cosine * 20])


class VectorSimilarity(MirroredGroup):
    reads, parts = "vectors", WORD_VECTORS

    def extract(self, batch: Batch) -> Columns:
        table = batch.pack.vectors
        rows = np.array([table.row(name) for name in batch.names.ravel()]).reshape(-1, 2)
        ranks = np.log(np.where(rows < 0, 2 * len(table.words), rows) + 100)
        columns = {"cosine": np.einsum("ij,ij->i", batch.vectors[:, 0], batch.vectors[:, 1])}
        split = table.state.get("split", table.width)
        for name, part in (
            ("first", batch.vectors[..., :split]),
            ("second", batch.vectors[..., split:]),
        ):
            columns[f"{name} cosine"] = unit(part).prod(axis=1).sum(axis=1)
        classes = np.append(table.state["classes"], np.uint8(0))[rows]
        columns["other class"] = (classes.min(axis=1) > 0) & (classes[:, 0] & classes[:, 1] == 0)
        for place, side in enumerate("XY"):
            for bit, name in enumerate(CLASSES):
                columns[f"{name.lower()} {side}"] = classes[:, place] >> bit & 1
            columns[f"rank {side}"] = ranks[:, place]
            columns[f"rarer {side}"] = ranks[:, place] - ranks[:, 1 - place]
            columns[f"phrase {side}"] = np.array([" " in name for name in batch.names[:, place]])
        return where_known(batch.has_vectors, columns)


class _KernelRidge(FeatureGroup):
    """Kernel ridge regression: similar pairs have similar labels."""

    reads, learns = "vectors", True
    parts: tuple[str, ...] = WORD_VECTORS

    def represent(self, batch: Batch) -> Array:
        raise NotImplementedError

    def kernel(self, pairs: Array, others: Array) -> Array:
        """(pairs, others)."""
        raise NotImplementedError

    def fit(self, batch: Batch, labels: list[str]) -> None:
        from scipy.linalg import solve

        rows = np.flatnonzero(batch.has_vectors)
        rows = np.sort(np.random.default_rng(0).permutation(rows)[:MAX_EXAMPLES])
        examples = self.represent(batch)[rows]
        targets = np.eye(len(labels), dtype=np.float32)[label_numbers(batch, labels)[rows]]
        weights = targets - targets.sum(axis=0) / max(1, len(rows))
        if len(rows):
            gram = np.vstack([self.kernel(block, examples) for block in _blocks(examples)])
            gram[np.diag_indices(len(rows))] += RIDGE
            weights = solve(gram, weights, assume_a="pos", overwrite_a=True, check_finite=False)
        self.state = {"labels": labels, "examples": examples, "weights": weights}

    def predict(self, pairs: Array) -> Array:
        return self.kernel(pairs, self.state["examples"]) @ self.state["weights"]

    def extract(self, batch: Batch) -> Columns:
        values = np.vstack([self.predict(block) for block in _blocks(self.represent(batch))])
        return label_columns(batch.has_vectors, self.state["labels"], values)


class VectorKernel(_KernelRidge):
    """Two pairs are alike if their words are, or if they differ along the same directions.

    A pair is represented by the sum and the difference of its vectors: (pairs, 2, width).
    """

    def represent(self, batch: Batch) -> Array:
        x, y = batch.vectors[:, 0], batch.vectors[:, 1]
        return np.stack([x + y, x - y], axis=1)

    def kernel(self, pairs: Array, others: Array) -> Array:
        sums, differences = (pairs[:, side] @ others[:, side].T for side in (0, 1))
        crossed = [pairs[:, side] @ others[:, 1 - side].T for side in (0, 1)]
        # This is (x.x')(y.y') + (x.y')(y.x'), times eight.
        words = sums**2 + differences**2 - crossed[0] ** 2 - crossed[1] ** 2
        return _alike_directions(pairs, others, sums, differences) + WORD_WEIGHT * words

    def fit(self, batch: Batch, labels: list[str]) -> None:
        super().fit(batch, labels)
        # The words' part is a quadratic form, so summing it over the examples now halves the work.
        sums, differences = self.state["examples"].transpose(1, 0, 2)
        forms = [
            (sums.T * weights) @ sums - (differences.T * weights) @ differences
            for weights in self.state["weights"].T
        ]
        self.state["forms"] = WORD_WEIGHT * np.array(forms)

    def predict(self, pairs: Array) -> Array:
        others, forms = self.state["examples"], self.state["forms"]
        sums, differences = (pairs[:, side] @ others[:, side].T for side in (0, 1))
        words = [((pairs[:, side] @ forms) * pairs[:, side]).sum(axis=2).T for side in (0, 1)]
        directions = _alike_directions(pairs, others, sums, differences)
        return directions @ self.state["weights"] + words[0] - words[1]


def _alike_directions(pairs: Array, others: Array, sums: Array, differences: Array) -> Array:
    apart = [np.einsum("ij,ij->i", both[:, 1], both[:, 1]) for both in (pairs, others)]
    aligned = differences * (apart[0][:, None] + 0.05) ** -0.5 * (apart[1] + 0.05) ** -0.5
    equally_close = np.exp(-2.5 * np.square(apart[0][:, None] - apart[1]))
    return equally_close * (1 + aligned * (2 * aligned + 0.3) + 0.15 * (sums + differences))


def _blocks(rows: Array, size: int = 128) -> list[Array]:
    # Small blocks keep a kernel's intermediate tables in the processor's cache.
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def _hidden(batch: Batch) -> Array:
    if "network" not in batch.pack.weights:
        return np.zeros((len(batch), 0), np.float32)
    return batch.pack.network.hidden(network_input(batch.vectors))


class LexiconNetwork(FeatureGroup):
    """A network over the two vectors that ships, trained on lexicon pairs."""

    reads, parts = "vectors", (*WORD_VECTORS, "weights")

    def origins(self, pack: Pack) -> frozenset[str]:
        return frozenset(pack.weights.get("origins", ()))

    def extract(self, batch: Batch) -> Columns:
        hidden = batch.memo("hidden", _hidden)
        if not hidden.size:
            return {}
        values = np.log(softmax(batch.pack.network.output(hidden)) + 1e-3)
        return label_columns(batch.has_vectors, list(NETWORK_LABELS), values)


class LexiconKernel(_KernelRidge):
    """A regression over that network's last hidden layer, which adapts it to any labels."""

    parts, origins = LexiconNetwork.parts, LexiconNetwork.origins

    def represent(self, batch: Batch) -> Array:
        return unit(batch.memo("hidden", _hidden))

    def kernel(self, pairs: Array, others: Array) -> Array:
        return np.exp(3 * (pairs @ others.T - 1))

    def extract(self, batch: Batch) -> Columns:
        return super().extract(batch) if self.state["examples"].shape[1] else {}
