"""The papers' models: nearest centroid over one kind of count, and their combination."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from ..errors import ParadigmError
from ..evidence.batch import Batch
from ..features.counts import CountFeatures
from ..features.weighting import feature_shares, pmi, reliability, unit_rows, with_values
from ..lang.normalize import CLASSES, TERM_CLASSES
from ..lang.pack import Pack
from ..util.arrays import Array, find, softmax
from ..util.storage import State
from .base import Scores

WEIGHTINGS = ("raw", "log", "pmi", "pmi_relation")
POOLED = len(CLASSES)


class NearestCentroid:
    """A Rocchio classifier (Schulte im Walde and Köper 2013, section 4.1).

    keys, shares: (features,). centroids, relation_pmi: (word classes + 1, labels, features), the
    last set being the pooled one. own: (word classes + 1,), whether a class has all relations.
    """

    needs_corpus = True

    def __init__(
        self,
        features: CountFeatures,
        *,
        weighting: str = "log",
        distance: str = "cosine",
        normalize: bool = False,
        max_length: int | None = None,
        min_frequency: int = 1,
        drop_unreliable: float = 0.0,
    ) -> None:
        if weighting not in WEIGHTINGS:
            raise ParadigmError(f"weighting must be one of {WEIGHTINGS}, not '{weighting}'.")
        if distance not in ("cosine", "euclidean"):
            raise ParadigmError(f"distance must be cosine or euclidean, not '{distance}'.")
        if not 0 <= drop_unreliable < 1:
            raise ParadigmError(f"drop_unreliable is a share below 1, not {drop_unreliable}.")
        self.features, self.weighting, self.distance = features, weighting, distance
        self.normalize, self.drop_unreliable = normalize, drop_unreliable
        self.max_length, self.min_frequency = max_length, min_frequency
        self.labels: list[str] = []

    def pack_parts(self) -> set[str]:
        return set(self.features.parts)

    def origins(self, pack: Pack) -> frozenset[str]:
        return frozenset()

    def fit(self, batch: Batch) -> None:
        counts = self.features(batch)
        kept = counts.matrix.sum(axis=0) >= max(1, self.min_frequency)
        if self.max_length is not None:
            kept &= counts.lengths <= self.max_length
        columns = np.flatnonzero(kept)
        if self.drop_unreliable:
            strengths = np.array([pair.strength for pair in batch.pairs])
            order = reliability(counts.matrix[:, columns], strengths).argsort(kind="stable")
            columns = np.sort(columns[order[int(self.drop_unreliable * len(order)) :]])
        matrix = counts.matrix[:, columns]
        self.keys, self.shares = counts.keys[columns], feature_shares(matrix)
        self.labels = sorted(set(batch.labels))
        labelled = np.array(batch.labels) == np.array(self.labels)[:, None]
        # A pair without evidence has no vector, rather than one at the origin.
        labelled &= np.diff(matrix.indptr) > 0
        classes = _classes(batch)
        members = [labelled & (classes == c) for c in range(POOLED)] + [labelled]
        self.own = np.array([member.any(axis=1).all() for member in members[:POOLED]] + [True])
        self.seen = labelled.any(axis=1)
        self.centroids = np.zeros((POOLED + 1, len(self.labels), len(columns)), np.float32)
        self.relation_pmi = np.zeros_like(self.centroids[..., : None if self._by_relation else 0])
        for group in np.flatnonzero(self.own).tolist():
            member = csr_array(members[group].astype(float))
            if self._by_relation:
                totals = csr_array(member @ matrix)
                self.relation_pmi[group] = pmi(totals, feature_shares(totals)).toarray()
            for label, vectors in enumerate(self._vectors(matrix, group)):
                rows = members[group][label]
                self.centroids[group, label] = rows @ vectors / max(1, rows.sum())

    def distances(self, batch: Batch) -> Array:
        """(pairs, labels). NaN for a pair in which no trained feature fires."""
        matrix, groups = self.features(batch).over(self.keys), self._groups(batch)
        distances = np.full((len(batch), len(self.labels)), np.nan)
        for group in np.unique(groups):
            rows = np.flatnonzero(groups == group)
            # A feature is trained if a pair behind this set of centroids had it.
            trained = (self.centroids[group] != 0).any(axis=0) | (group == POOLED)
            rows = rows[matrix[rows] @ trained > 0]
            for label, vectors in enumerate(self._vectors(matrix[rows], group)):
                centroid = self.centroids[group, label].astype(float)
                product, square = vectors @ centroid, vectors.power(2).sum(axis=1)
                if self.distance == "cosine":
                    scale = np.sqrt(square * (centroid @ centroid))
                    distances[rows, label] = 1 - product / np.where(scale > 0, scale, 1)
                else:
                    squared = square - 2 * product + centroid @ centroid
                    distances[rows, label] = np.sqrt(np.maximum(squared, 0))
        # A relation whose training pairs never met has no centroid, so it is never the nearest.
        distances[:, ~self.seen] = 2 * distances.max(axis=1, keepdims=True) + 1
        return distances

    def predict(self, batch: Batch) -> Scores:
        return combine({self.features.name: self.distances(batch)}, [1.0])

    def weigh(self, batch: Batch, label: str) -> dict[str, float]:
        counts, group = self.features(batch), self._groups(batch)[0]
        place = self.labels.index(label)
        vector = self._vectors(counts.over(self.keys), group)[place]
        centroids = self.centroids[group][:, vector.indices]
        margins = vector.data * (centroids[place] - centroids.mean(axis=0))
        names = counts.names[find(counts.keys, self.keys[vector.indices])]
        return dict(zip(names, margins.tolist(), strict=True))

    def get_state(self) -> State:
        names = "labels", "keys", "shares", "own", "seen", "centroids", "relation_pmi"
        return {name: getattr(self, name) for name in names}

    def set_state(self, state: State) -> None:
        vars(self).update(state)

    @property
    def _by_relation(self) -> bool:
        return self.weighting == "pmi_relation"

    def _groups(self, batch: Batch) -> Array:
        classes = _classes(batch)
        return np.where(self.own[classes], classes, POOLED)

    def _vectors(self, counts: csr_array, group: int) -> list[csr_array]:
        """The pairs' vectors under each candidate relation, which only pmi_relation tells apart."""
        if self._by_relation:
            weighted = [with_values(counts, w[counts.indices]) for w in self.relation_pmi[group]]
        elif self.weighting == "pmi":
            weighted = [pmi(counts, self.shares)]
        else:
            weighted = [counts.log1p() if self.weighting == "log" else counts]
        weighted = [unit_rows(vectors) for vectors in weighted] if self.normalize else weighted
        return weighted if self._by_relation else weighted * len(self.labels)


class Combined:
    """A weighted sum of two models' distances (Roth and Schulte im Walde 2014, section 5)."""

    needs_corpus = True

    def __init__(self, patterns: NearestCentroid, markers: NearestCentroid, weight: float) -> None:
        if not 0 <= weight <= 1:
            raise ParadigmError(f"weight must be between 0 and 1, not {weight}.")
        self.parts = {"patterns": patterns, "markers": markers}
        self.weights = [weight, 1 - weight]
        self.labels: list[str] = []

    def pack_parts(self) -> set[str]:
        return {name for model in self.parts.values() for name in model.pack_parts()}

    def origins(self, pack: Pack) -> frozenset[str]:
        return frozenset()

    def fit(self, batch: Batch) -> None:
        for part in self.parts.values():
            part.fit(batch)
        self.labels = self.parts["patterns"].labels

    def predict(self, batch: Batch) -> Scores:
        return combine({name: p.distances(batch) for name, p in self.parts.items()}, self.weights)

    def weigh(self, batch: Batch, label: str) -> dict[str, float]:
        return {
            f"{name[:-1]} {feature}": weight * margin
            for (name, part), weight in zip(self.parts.items(), self.weights, strict=True)
            for feature, margin in part.weigh(batch, label).items()
        }

    def get_state(self) -> State:
        return {name: part.get_state() for name, part in self.parts.items()}

    def set_state(self, state: State) -> None:
        for name, part in self.parts.items():
            part.set_state(state[name])
        self.labels = self.parts["patterns"].labels


def combine(distances: Mapping[str, Array], weights: Sequence[float]) -> Scores:
    """Average the distances of the models that have evidence, each standardised within its pair."""
    stacked = np.stack(list(distances.values()))
    shares = np.array(weights)[:, None] * ~np.isnan(stacked[..., 0])
    centred = np.nan_to_num(stacked - stacked.mean(axis=2, keepdims=True))
    spread = centred.std(axis=2, keepdims=True)
    standard = np.divide(centred, spread, out=np.zeros_like(centred), where=spread > 1e-12)
    total = (standard * shares[..., None]).sum(axis=0) / np.maximum(shares.sum(axis=0), 1e-9)[
        :, None
    ]
    sources = [tuple(n for n, s in zip(distances, row, strict=True) if s) for row in shares.T]
    return Scores(softmax(-total), sources)


def _classes(batch: Batch) -> Array:
    return np.array(
        [TERM_CLASSES.index(e.pos) if e.pos else POOLED for e in batch.entries], np.int64
    )
