"""The standard classifiers that the 2013 paper compares its centroids with (footnote 5)."""

import numpy as np
from scipy.sparse import csr_array
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from ..errors import ParadigmError
from ..evidence.batch import Batch
from ..features.counts import CountFeatures
from ..features.group import label_numbers
from ..lang.pack import Pack
from ..util.storage import State
from .base import Scores

NEIGHBOURS = 5


class Comparison:
    """Its state is the training vectors, from which the classifier is fitted again on loading."""

    needs_corpus = True

    def __init__(self, features: CountFeatures, kind: str) -> None:
        if kind not in ("tree", "knn"):
            raise ParadigmError(f"kind must be tree or knn, not '{kind}'.")
        self.features, self.kind = features, kind
        self.labels: list[str] = []

    def pack_parts(self) -> set[str]:
        return set(self.features.parts)

    def origins(self, pack: Pack) -> frozenset[str]:
        return frozenset()

    def fit(self, batch: Batch) -> None:
        counts, labels = self.features(batch), sorted(set(batch.labels))
        keys = counts.keys[np.unique(counts.matrix.indices)]
        met = np.diff(counts.matrix.indptr) > 0
        matrix = counts.over(keys)[met]
        state = {"labels": labels, "keys": keys, "targets": label_numbers(batch, labels)[met]}
        self.set_state(state | {"counts": [matrix.data, matrix.indices, matrix.indptr]})

    def predict(self, batch: Batch) -> Scores:
        matrix = self.features(batch).over(self.state["keys"])
        met = np.flatnonzero(np.diff(matrix.indptr))
        values = np.zeros((len(batch), len(self.labels)))
        if len(met):
            values[np.ix_(met, self.learner.classes_)] = self.learner.predict_proba(
                matrix[met].log1p()
            )
        return Scores(values, [(self.features.name,) * bool(row.any()) for row in values])

    def weigh(self, batch: Batch, label: str) -> dict[str, float]:
        return {}

    def get_state(self) -> State:
        return self.state

    def set_state(self, state: State) -> None:
        self.state, self.labels, targets = state, state["labels"], state["targets"]
        self.learner = DecisionTreeClassifier(random_state=0)
        if self.kind == "knn":
            self.learner = KNeighborsClassifier(min(NEIGHBOURS, len(targets)), metric="cosine")
        if len(targets):
            counts = csr_array(
                tuple(state["counts"]), (len(targets), len(state["keys"])), copy=True
            )
            self.learner.fit(counts.log1p(), targets)
