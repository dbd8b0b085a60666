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
# The weight of two pairs having similar words. The 8 undoes the factor in `VectorKernel.kernel`.
WORD_WEIGHT = 1.5 / 8
# How quickly two pairs stop being alike as the squared distances within them differ.
DISTANCE_SHARPNESS = 2.5
# Added to a squared distance, since the direction between two equal vectors is noise.
DISTANCE_FLOOR = 0.05
# The weights of lying along one axis, of pointing the same way on it, and of a shared topic.
AXIS_WEIGHT, SIGN_WEIGHT, TOPIC_WEIGHT = 2, 0.3, 0.15
HIDDEN_SHARPNESS = 3
# Added to a word's rank, so that the commonest few do not stand out.
RANK_OFFSET = 100
# The two rows that represent a pair in `VectorKernel`.
_SUM, _DIFFERENCE = 0, 1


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
        unlisted_rank = 2 * len(table.words)
        ranks = np.log(np.where(rows < 0, unlisted_rank, rows) + RANK_OFFSET)
        columns = {"cosine": np.einsum("ij,ij->i", batch.vectors[:, 0], batch.vectors[:, 1])}
        split = table.state.get("split", table.width)
        for name, part in (
            ("first", batch.vectors[..., :split]),
            ("second", batch.vectors[..., split:]),
        ):
            columns[f"{name} cosine"] = unit(part).prod(axis=1).sum(axis=1)
        # One bit for each word class. Row -1, an unlisted word, has none.
        classes = np.append(table.state["classes"], np.uint8(0))[rows]
        columns["other class"] = (classes.min(axis=1) > 0) & (classes[:, 0] & classes[:, 1] == 0)
        for place, side in enumerate("XY"):
            for bit, name in enumerate(CLASSES):
                columns[f"{name.lower()} {side}"] = classes[:, place] >> bit & 1
            columns[f"rank {side}"] = ranks[:, place]
            columns[f"rarer {side}"] = ranks[:, place] - ranks[:, 1 - place]
            columns[f"phrase {side}"] = np.array([" " in name for name in batch.names[:, place]])
        return where_known(batch.has_vectors, columns)


class KernelRidge(FeatureGroup):
    """Kernel ridge regression: similar pairs have similar labels."""

    reads, learns = "vectors", True
    parts: tuple[str, ...] = WORD_VECTORS

    def is_known(self, batch: Batch) -> Array:
        return batch.has_vectors

    def represent(self, batch: Batch) -> Array:
        raise NotImplementedError

    def kernel(self, pairs: Array, others: Array) -> Array:
        """(pairs, others)."""
        raise NotImplementedError

    def fit(self, batch: Batch, labels: list[str]) -> None:
        from scipy.linalg import solve

        rows = np.flatnonzero(self.is_known(batch))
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
        return label_columns(self.is_known(batch), self.state["labels"], values)


class VectorKernel(KernelRidge):
    """Two pairs are alike if their words are, or if they differ along the same directions.

    A pair is represented by the sum and the difference of its vectors: (pairs, 2, width).
    """

    def represent(self, batch: Batch) -> Array:
        x, y = batch.vectors[:, 0], batch.vectors[:, 1]
        return np.stack([x + y, x - y], axis=1)

    def kernel(self, pairs: Array, others: Array) -> Array:
        sums, differences = _products(pairs, others)
        crossed = _products(pairs, others[:, ::-1])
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
        directions = _alike_directions(pairs, others, *_products(pairs, others))
        of_sums = _quadratic(forms, pairs[:, _SUM])
        of_differences = _quadratic(forms, pairs[:, _DIFFERENCE])
        return directions @ self.state["weights"] + of_sums - of_differences


def _products(pairs: Array, others: Array) -> tuple[Array, Array]:
    """The dot products of the sums, and those of the differences. Each: (pairs, others)."""
    return pairs[:, _SUM] @ others[:, _SUM].T, pairs[:, _DIFFERENCE] @ others[:, _DIFFERENCE].T


def _quadratic(forms: Array, vectors: Array) -> Array:
    """forms: (labels, width, width). vectors: (pairs, width). Returns (pairs, labels)."""
    return ((vectors @ forms) * vectors).sum(axis=2).T


def _squared_distances(pairs: Array) -> Array:
    return np.einsum("ij,ij->i", pairs[:, _DIFFERENCE], pairs[:, _DIFFERENCE])


def _alike_directions(pairs: Array, others: Array, sums: Array, differences: Array) -> Array:
    """(pairs, others): high where two pairs' words are equally far apart, along the same axis."""
    apart, others_apart = _squared_distances(pairs)[:, None], _squared_distances(others)
    equally_close = np.exp(-DISTANCE_SHARPNESS * np.square(apart - others_apart))
    cosine = (
        differences * (apart + DISTANCE_FLOOR) ** -0.5 * (others_apart + DISTANCE_FLOOR) ** -0.5
    )
    aligned = cosine * (AXIS_WEIGHT * cosine + SIGN_WEIGHT)
    return equally_close * (1 + aligned + TOPIC_WEIGHT * (sums + differences))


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


class LexiconKernel(KernelRidge):
    """A regression over that network's last hidden layer, which adapts it to any labels."""

    parts, origins = LexiconNetwork.parts, LexiconNetwork.origins

    def represent(self, batch: Batch) -> Array:
        return unit(batch.memo("hidden", _hidden))

    def kernel(self, pairs: Array, others: Array) -> Array:
        return np.exp(HIDDEN_SHARPNESS * (pairs @ others.T - 1))

    def extract(self, batch: Batch) -> Columns:
        return super().extract(batch) if self.state["examples"].shape[1] else {}
