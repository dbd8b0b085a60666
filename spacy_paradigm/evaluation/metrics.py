"""Scores for predictions in which None means that the model did not answer."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..pairs.pair import UNKNOWN
from ..util.arrays import Array

RESAMPLES = 1000
UNRELATED = "unrelated"


def confusion(gold: Sequence[str], predicted: Sequence[str | None]) -> tuple[list[str], Array]:
    """The labels, and counts (gold, predicted) whose last column is for no answer."""
    labels = sorted({*gold, *filter(None, predicted)})
    counts = np.zeros((len(labels), len(labels) + 1), np.int64)
    for (truth, guess), count in Counter(zip(gold, predicted, strict=True)).items():
        counts[labels.index(truth), -1 if guess is None else labels.index(guess)] = count
    return labels, counts


def _ratio(part: Array, whole: Array) -> Array:
    return part / np.where(whole > 0, whole, 1)


def class_f1(counts: Array) -> Array:
    hits = np.diagonal(counts, axis1=-2, axis2=-1)
    return _ratio(2 * hits, counts.sum(axis=-1) + counts.sum(axis=-2)[..., :-1])


def figures(labels: list[str], counts: Array) -> dict[str, Array]:
    """Every score of confusion counts: (..., gold, predicted)."""
    total, support = counts.sum(axis=(-2, -1)), counts.sum(axis=-1)
    answered = total - counts[..., -1].sum(axis=-1)
    right = np.trace(counts, axis1=-2, axis2=-1)
    related = np.array([label != UNRELATED for label in labels])

    def weighted(table: Array, weights: Array) -> Array:
        return _ratio((class_f1(table) * weights).sum(axis=-1), weights.sum(axis=-1))

    return {
        "precision": _ratio(right, answered),
        "recall": _ratio(right, total),
        "f1": _ratio(2 * right, answered + total),
        "coverage": _ratio(answered, total),
        "macro_f1": weighted(counts, support > 0),
        # The three CogALex scores.
        "related_rows_f1": weighted(counts * related[:, None], support * related),
        "all_rows_f1": weighted(counts, support * related),
        "weighted_f1": weighted(counts, support),
    }


def calibration_error(confidences: Array, right: Array, bins: int = 10) -> float:
    """The expected calibration error of the chosen labels' scores, over bins of equal width."""
    which = np.minimum((confidences * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(which, confidences - right)).sum() / max(1, len(right)))


def summarise(
    gold: Sequence[str], predicted: Sequence[str | None], confidences: Sequence[float] | None = None
) -> dict[str, Any]:
    """All scores, each with a 95% bootstrap interval, and the majority baseline."""
    labels, counts = confusion(gold, predicted)
    # Resampling the pairs is drawing from a multinomial over the cells.
    draws = np.random.default_rng(0).multinomial(len(gold), counts.ravel() / len(gold), RESAMPLES)
    resampled = figures(labels, draws.reshape(-1, *counts.shape))
    summary: dict[str, Any] = {name: float(v) for name, v in figures(labels, counts).items()}
    answered_by_label = counts[:, :-1].sum(axis=1)
    summary |= {
        "pairs": len(gold),
        "baseline": float(counts.sum(axis=1).max() / len(gold)),
        # Precision is over the answered pairs, so this is the baseline to compare it with.
        "answered_baseline": float(answered_by_label.max() / max(1, answered_by_label.sum())),
        "intervals": {n: np.percentile(v, [2.5, 97.5]).tolist() for n, v in resampled.items()},
        "label_f1": dict(zip(labels, class_f1(counts).tolist(), strict=True)),
        "confusion": {"gold": labels, "predicted": [*labels, UNKNOWN], "counts": counts.tolist()},
    }
    if confidences is not None:
        answered = np.array([label is not None for label in predicted])
        right = np.array(gold, object) == np.array(predicted, object)
        summary["ece"] = calibration_error(np.array(confidences)[answered], right[answered])
    return summary
