"""The starter, adapted to a few corrected pairs."""

import numpy as np

from ..evidence.batch import Batch
from ..features.group import label_numbers
from ..lang.pack import Pack
from ..pairs.pair import LABELS, Pair
from ..util.arrays import Array, find
from ..util.storage import State
from .base import Scores
from .corrections import CORRECTION, pair_keys
from .starter import load_starter

# Only near copies of a corrected pair follow it.
SHARPNESS = 3
MAX_SPREADING = 4000


class AdaptedStarter:
    """The starter's scores, plus a kernel regression on its errors. Corrections hold exactly."""

    needs_corpus = False

    def __init__(self, pack: Pack) -> None:
        self.starter = load_starter(pack)
        self.labels: list[str] = []

    def pack_parts(self) -> set[str]:
        return {"starter", *self.starter.pack_parts()}

    def origins(self, pack: Pack) -> frozenset[str]:
        return self.starter.origins(pack)

    def fit(self, batch: Batch) -> None:
        decided = list(dict.fromkeys(pair[:4] for pair in batch.pairs))
        given = {(pair.key, pair.pos) for pair in batch.pairs}
        reverses = [
            p.swapped()
            for p in batch.pairs
            if p.label in LABELS and (p.key[::-1], p.pos) not in given
        ]
        batch = Batch(batch.pairs + reverses, batch.index, batch.pack)
        self.labels = self.starter.labels + sorted(set(batch.labels) - set(self.starter.labels))
        targets = label_numbers(batch, self.labels)
        keys, first = np.unique(pair_keys(batch).T, return_index=True)
        errors = np.eye(len(self.labels))[targets] - self._base(batch).values
        rows = np.random.default_rng(0).permutation(len(batch))[:MAX_SPREADING]
        examples = batch.vectors[rows]
        weights = np.linalg.solve(_kernel(examples, examples) + np.eye(len(rows)) / 2, errors[rows])
        self.state: State = {"labels": self.labels, "keys": keys, "examples": examples}
        self.state |= {"targets": targets[first % len(batch)], "weights": weights}
        self.state["decided"] = list(map(list, decided))

    @property
    def decided(self) -> list[Pair]:
        """Format 1 kept only their hashes, which tell a decided pair but cannot list them."""
        return [Pair(*row) for row in self.state.get("decided", ())]

    def decisions(self, batch: Batch) -> Array:
        """(pairs,): the number of the label that a person gave, or -1."""
        rows = find(self.state["keys"], pair_keys(batch))
        closest = rows[np.arange(len(rows)), (rows >= 0).argmax(axis=1)]
        return np.where(closest >= 0, self.state["targets"][closest], -1)

    def predict(self, batch: Batch) -> Scores:
        base, state = self._base(batch), self.state
        shift = _kernel(batch.vectors, state["examples"]) @ state["weights"]
        values = np.maximum(base.values + shift, 1e-6)
        values /= values.sum(axis=1, keepdims=True)
        sources, decisions = list(base.sources), self.decisions(batch)
        for place in np.flatnonzero(decisions >= 0):
            values[place] = np.arange(len(self.labels)) == decisions[place]
            sources[place] = (CORRECTION,)
        return Scores(values, sources)

    def weigh(self, batch: Batch, label: str) -> dict[str, float]:
        if self.decisions(batch)[0] >= 0 or label not in self.starter.labels:
            return {CORRECTION: 1.0}
        return self.starter.weigh(batch, label)

    def get_state(self) -> State:
        return self.state

    def set_state(self, state: State) -> None:
        # Format 1 did not carry its starter, and the installed one may have other labels.
        saved = state["labels"]
        self.labels = self.starter.labels + sorted(set(saved) - set(self.starter.labels))
        places = np.array([self.labels.index(label) for label in saved])
        weights = np.zeros((len(state["weights"]), len(self.labels)))
        weights[:, places] = state["weights"]
        self.state = state | {"labels": self.labels, "weights": weights}
        self.state["targets"] = places[state["targets"]]

    def _base(self, batch: Batch) -> Scores:
        scores = self.starter.predict(batch)
        new = len(self.labels) - len(self.starter.labels)
        return Scores(np.pad(scores.values, ((0, 0), (0, new))), scores.sources)


def _kernel(pairs: Array, others: Array) -> Array:
    x, y = (np.maximum(pairs[:, side] @ others[:, side].T, 0) for side in (0, 1))
    return (x * y) ** SHARPNESS
