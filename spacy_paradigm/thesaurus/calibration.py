"""Turn the starter's scores into the chances that hold among a corpus's candidates.

The starter judges a pair that someone asks about. A candidate was picked because it looks related,
and for a reason that the starter does not know, so a multinomial regression weighs both.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..pairs.pair import Prediction
from ..util.arrays import Array, softmax
from ..util.storage import State
from .candidates import Candidate

# No label is taken for less likely than this, so that a clear sentence can overrule the starter.
FLOOR = 1e-3


def describe(candidate: Candidate, prediction: Prediction) -> dict[str, float]:
    """What is known of a candidate beside its scores. A feature that is absent is 0."""
    x, y = candidate.x, candidate.y
    features = {"bias": 1.0, "against": math.log1p(candidate.against), x.pos: 1.0}
    for reason, count in candidate.grounds.items():
        features[reason] = 1 + math.log(count) / 2
    features["meetings"] = math.log1p(prediction.count) / 3
    for side, term in ("x", x), ("y", y):
        features[f"{side}_count"] = math.log1p(term.count) / 3
        features[f"{side}_keyness"] = math.log1p(term.keyness) / 3
        features[f"{side}_phrase"] = float(" " in term.text)
    return features


def log_scores(predictions: Sequence[Prediction], labels: Sequence[str]) -> Array:
    """(predictions, labels)."""
    scores = [[p.scores.get(label, 0) for label in labels] for p in predictions]
    return np.log(np.array(scores).reshape(-1, len(labels)) + FLOOR)


def feature_table(described: Sequence[dict[str, float]], names: Sequence[str]) -> Array:
    """(candidates, names)."""
    return np.array([[row.get(n, 0) for n in names] for row in described]).reshape(-1, len(names))


def calibrated(
    state: State, candidates: Sequence[Candidate], predictions: Sequence[Prediction]
) -> list[Prediction]:
    """`state["weights"]` has, for each label, a weight for each of `state["features"]`.

    `state["trust"]` weighs the starter's own log scores. A label of the user's own has no others.
    """
    labels = list(predictions[0].scores) if predictions else []
    if not labels:
        return []
    names = state["features"]
    weights = np.array([state["weights"].get(label, [0] * len(names)) for label in labels])
    features = feature_table(list(map(describe, candidates, predictions)), names)
    scores = softmax(state["trust"] * log_scores(predictions, labels) + features @ weights.T)
    return [
        replace(p, label=labels[best], score=row[best], scores=dict(zip(labels, row, strict=True)))
        for p, row, best in zip(predictions, scores.tolist(), scores.argmax(axis=1), strict=True)
    ]
