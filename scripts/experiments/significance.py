"""The papers' two significance tests."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import chi2_contingency


def chi_squared(right: float, total: float, other_right: float, other_total: float) -> float:
    """The p-value that two proportions are the same, without continuity correction."""
    table = np.array([[right, total - right], [other_right, other_total - other_right]])
    if not (table.sum(axis=0).all() and table.sum(axis=1).all()):
        return 1.0
    return float(chi2_contingency(table, correction=False).pvalue)


def approximate_randomisation(
    gold: Sequence[str],
    first: Sequence[str | None],
    second: Sequence[str | None],
    rounds: int = 2000,
) -> dict[str, float]:
    """Two-sided p-values for two models' precision, recall and F1 (Yeh 2000)."""
    # (models, pairs, 2): whether the answer is right, and whether there is one.
    outcomes = np.array(
        [
            [(p == g, p is not None) for g, p in zip(gold, model, strict=True)]
            for model in (first, second)
        ],
        np.float32,
    )
    swaps = np.random.default_rng(0).integers(0, 2, (rounds + 1, len(gold)), np.uint8)
    swaps[0] = 0
    moved = (swaps @ (outcomes[1] - outcomes[0])).astype(float)
    right, answered = np.stack([outcomes[0].sum(axis=0) + moved, outcomes[1].sum(axis=0) - moved]).T
    scores = {
        "precision": right / np.maximum(answered, 1),
        "recall": right / len(gold),
        "f1": 2 * right / (answered + len(gold)),
    }
    gaps = {name: np.abs(values[:, 0] - values[:, 1]) for name, values in scores.items()}
    return {name: float((gap >= gap[0] - 1e-12).mean()) for name, gap in gaps.items()}
