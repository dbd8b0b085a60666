"""Fit the regression that turns the starter's scores into those of a draft's candidates.

    python -m scripts.resources.calibration INDEXES

INDEXES is a folder with an index named like each file of `assets/model_labelled/calibration/LANG/`.
Both languages are fitted together, since each has too few rows of the rarer reasons.
"""

import csv
from collections import Counter
from pathlib import Path

import numpy as np
import srsly
from scipy.optimize import minimize

from spacy_paradigm.lang.pack import DATA
from spacy_paradigm.pairs.pair import INVERSE
from spacy_paradigm.pipeline.pipelines import load_relations
from spacy_paradigm.terms.extraction import Term
from spacy_paradigm.thesaurus.calibration import describe, feature_table, log_scores
from spacy_paradigm.thesaurus.candidates import Candidate
from spacy_paradigm.thesaurus.discover import classified
from spacy_paradigm.thesaurus.ranking import Judged
from spacy_paradigm.util.arrays import Array, softmax
from spacy_paradigm.util.storage import write_whole

from ..inputs import run

LABELLED = Path("assets/model_labelled/calibration")
# The weight of the squared weights against the summed log loss.
PENALTY = 1.0
FOLDS = 5


def read_candidates(path: Path) -> list[tuple[Candidate, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    found = []
    for row in rows:
        x, y = (
            Term(row[s], row["pos"], int(row[f"{s}_count"]), float(row[f"{s}_keyness"]), (), key)
            for key, s in enumerate("xy")
        )
        grounds = Counter(
            {name: int(n) for name, n in (g.split(":") for g in row["grounds"].split())}
        )
        found.append((Candidate(x, y, None, grounds, int(row["against"])), row["label"]))
    return found


def judged_with_labels(path: Path, indexes: Path) -> list[tuple[Judged, str]]:
    """The starter's answer for each candidate, and the right label in the order of that answer."""
    labelled = read_candidates(path)
    classifier = load_relations(None, path.parent.name, indexes / path.stem).classifier
    rows = classified(classifier, [candidate for candidate, _ in labelled])
    return [
        (row, label if row[0].x is candidate.x else INVERSE.get(label, label))
        for row, (candidate, label) in zip(rows, labelled, strict=True)
        if row[1].label
    ]


def fit(scores: Array, features: Array, targets: Array) -> tuple[float, Array]:
    """scores, targets: (rows, labels). Returns the trust, and weights: (labels, features)."""
    shape = scores.shape[1], features.shape[1]

    def loss(parameters: Array) -> tuple[float, Array]:
        trust, weights = parameters[0], parameters[1:].reshape(shape)
        chances = softmax(trust * scores + features @ weights.T)
        errors = chances - targets
        value = -(targets * np.log(chances)).sum() + PENALTY * (weights**2).sum()
        gradient = errors.T @ features + 2 * PENALTY * weights
        return value, np.append((errors * scores).sum(), gradient)

    best = minimize(loss, np.append(1, np.zeros(shape)), jac=True, method="L-BFGS-B").x
    return float(best[0]), best[1:].reshape(shape)


def cross_validated(scores: Array, features: Array, targets: Array) -> Array:
    folds, chances = np.random.default_rng(0).integers(FOLDS, size=len(scores)), targets.copy()
    for fold in range(FOLDS):
        held = folds == fold
        trust, weights = fit(scores[~held], features[~held], targets[~held])
        chances[held] = softmax(trust * scores[held] + features[held] @ weights.T)
    return chances


def report(name: str, chances: Array, targets: Array, labels: list[str]) -> None:
    best, score = chances.argmax(axis=1), chances.max(axis=1)
    related, right = best != labels.index("unrelated"), best == targets.argmax(axis=1)
    kept = {least: related & (score >= least) for least in (0.5, 0.6, 0.7, 0.8, 0.9)}
    cells = (f"{least}: {right[rows].sum()} of {rows.sum()}" for least, rows in kept.items())
    print(f"{name}, right from each score on. {'; '.join(cells)}")


def main(indexes: Path) -> None:
    paths = sorted(LABELLED.glob("*/*.tsv"))
    rows, right = zip(
        *(r for path in paths for r in judged_with_labels(path, indexes)), strict=True
    )
    labels, described = list(rows[0][1].scores), [describe(*row) for row in rows]
    names = sorted({name for row in described for name in row})
    scores = log_scores([prediction for _, prediction in rows], labels)
    features = feature_table(described, names)
    targets = np.eye(len(labels))[[labels.index(label) for label in right]]
    report("The starter", softmax(scores), targets, labels)
    report(
        "Calibrated, cross-validated", cross_validated(scores, features, targets), targets, labels
    )
    trust, weights = fit(scores, features, targets)
    by_label = dict(zip(labels, weights.round(3).tolist(), strict=True))
    state = {"trust": round(trust, 3), "features": names, "weights": by_label}
    for lang in {path.parent.name for path in paths}:
        write_whole(DATA / lang / "calibration.json", [f"{srsly.json_dumps(state)}\n".encode()])


if __name__ == "__main__":
    run(main)
