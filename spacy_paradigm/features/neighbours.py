"""What the training pairs say about each word and its partners."""

import numpy as np

from ..evidence.batch import Batch
from ..lang.normalize import word_keys
from ..util.arrays import Array, join
from .group import WORD_VECTORS, Columns, FeatureGroup, label_numbers, maxima, where_known

# A word with more training partners than this keeps a sample of them.
MAX_PARTNERS = 60


class TrainingNeighbours(FeatureGroup):
    """If x has a known antonym that resembles y, then y is likely an antonym too."""

    reads, learns, parts = "vectors", True, WORD_VECTORS

    def fit(self, batch: Batch, labels: list[str]) -> None:
        keys = word_keys(batch.names.ravel())
        order = np.random.default_rng(0).permutation(len(keys))
        order = order[keys[order].argsort(kind="stable")]
        order = order[np.arange(len(keys)) - keys[order].searchsorted(keys[order]) < MAX_PARTNERS]
        self.state = {
            "labels": labels,
            "keys": keys[order],
            # The label, and whether the word stood first or second.
            "roles": label_numbers(batch, labels)[order // 2] * 2 + order % 2,
            "partners": keys[order ^ 1],
            "vectors": batch.vectors.reshape(len(keys), -1)[order ^ 1].astype(np.float16),
        }

    def extract(self, batch: Batch) -> Columns:
        state, size = self.state, len(batch)
        roles = [f"{label} {place}" for label in state["labels"] for place in ("first", "second")]
        keys = word_keys(batch.names.ravel())
        slots, rows = join(state["keys"], keys)
        others = batch.vectors.reshape(2 * size, -1)[slots ^ 1]
        cosines = np.einsum("ij,ij->i", state["vectors"][rows].astype(np.float32), others)
        cells = (slots % 2 * len(roles) + state["roles"][rows]) * size + slots // 2
        n_cells = 2 * len(roles) * size
        counts = np.bincount(cells, minlength=n_cells)
        tables: dict[str, Array] = {
            "count": np.log1p(counts),
            "nearest": maxima(cells, cosines, n_cells),
            "mean": np.bincount(cells, cosines, n_cells) / np.maximum(counts, 1),
        }
        names = [f"{side} as {role}" for side in "XY" for role in roles]
        columns = {
            f"{measure}, {name}": row
            for measure, table in tables.items()
            for name, row in zip(names, table.reshape(-1, size), strict=True)
        }
        seen = np.bincount(slots // 2, minlength=size) > 0
        return where_known(seen & batch.has_vectors, columns)
