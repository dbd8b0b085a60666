"""Fit the networks that turn the starter's scores into those of a draft's candidates.

    python -m scripts.resources.calibration INDEXES

INDEXES is a folder with an index named like each file of `assets/model_labelled/calibration/LANG/`.
Both languages are fitted together, since each has too few rows of the rarer reasons.
"""

import csv
from collections import Counter
from pathlib import Path

import numpy as np

from spacy_paradigm.lang.pack import DATA
from spacy_paradigm.pairs.pair import INVERSE, LABELS
from spacy_paradigm.pipeline.pipelines import load_relations
from spacy_paradigm.terms.term import Term
from spacy_paradigm.thesaurus.calibration import features
from spacy_paradigm.thesaurus.candidates import Candidate
from spacy_paradigm.thesaurus.discover import classified
from spacy_paradigm.util.arrays import Array, softmax
from spacy_paradigm.util.network import Network
from spacy_paradigm.util.storage import write_state

from ..inputs import run

LABELLED = Path("assets/model_labelled/calibration")
FOLDS, BATCH_SIZE, STEPS = 5, 128, 6000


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


def examples(path: Path, indexes: Path) -> tuple[Array, Array]:
    """Each candidate's features, and its right label in the order in which a draft reads it."""
    labelled = read_candidates(path)
    classifier = load_relations(None, path.parent.name, indexes / path.stem).classifier
    rows = classified(classifier, [candidate for candidate, _ in labelled])
    known = [
        (found, prediction, label if found.x is given.x else INVERSE.get(label, label))
        for (found, prediction), (given, label) in zip(rows, labelled, strict=True)
        if prediction.label
    ]
    candidates, predictions, labels = zip(*known, strict=True)
    inputs = features(candidates, predictions, classifier.pack)
    return inputs, np.array([LABELS.index(label) for label in labels])


def fit(inputs: Array, targets: Array, seed: int) -> Network:
    def draw(random: np.random.Generator) -> tuple[Array, Array]:
        rows = random.integers(len(inputs), size=BATCH_SIZE)
        return inputs[rows], np.eye(len(LABELS), dtype=np.float32)[targets[rows]]

    return Network.train(
        draw, hidden=[64], steps=STEPS, rate=4e-3, dropout=0.03, decay=0.1, seed=seed
    )


def report(name: str, chances: Array, targets: Array) -> None:
    best, score = chances.argmax(axis=1), chances.max(axis=1)
    related, right = best != LABELS.index("unrelated"), best == targets
    kept = {least: related & (score >= least) for least in (0.5, 0.6, 0.7, 0.8, 0.9)}
    cells = (f"{least}: {right[rows].sum()} of {rows.sum()}" for least, rows in kept.items())
    print(f"{name}, right from each score on. {'; '.join(cells)}")


def main(indexes: Path) -> None:
    """Each network leaves one fold out, on which it is scored. Their mean ships."""
    paths = sorted(LABELLED.glob("*/*.tsv"))
    inputs, targets = map(np.concatenate, zip(*(examples(p, indexes) for p in paths), strict=True))
    folds = np.random.default_rng(0).integers(FOLDS, size=len(inputs))
    networks = [fit(inputs[folds != n], targets[folds != n], n) for n in range(FOLDS)]
    held_out = np.choose(folds[:, None], [network.logits(inputs) for network in networks])
    report("The starter", inputs[:, : len(LABELS)], targets)
    report("Calibrated, cross-validated", softmax(held_out), targets)
    state = {"networks": [network.halved() for network in networks]}
    for lang in {path.parent.name for path in paths}:
        write_state(DATA / lang / "calibration.bin", state)


if __name__ == "__main__":
    run(main)
