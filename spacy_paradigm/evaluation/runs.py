"""Score a trained model, or cross-validate an untrained one."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import ParadigmError, warn
from ..evidence.batch import Batch
from ..models.base import Model
from ..models.classifier import Classifier
from ..pairs.pair import UNKNOWN, Pair
from .metrics import summarise
from .splits import Split


@dataclass(frozen=True)
class Outcome:
    """One pair's prediction. `fold` is None for a model that was trained beforehand."""

    pair: Pair
    label: str | None
    score: float
    fold: int | None = None


def check_origins(used: frozenset[str], pairs: Sequence[Pair]) -> None:
    """Hiding single entries would not do: their neighbours in a lexicon give them away."""
    drawn_from = {origin.strip() for pair in pairs for origin in pair.origin.split(",")}
    if overlap := ", ".join(sorted(used & drawn_from)):
        raise ParadigmError(
            f"These pairs were drawn from {overlap}, which the model reads or was trained on. "
            "Score no_lexicon.cfg on them instead."
        )


def evaluate(classifier: Classifier, pairs: Sequence[Pair]) -> list[Outcome]:
    pairs = [pair for pair in pairs if pair.label != UNKNOWN]
    if not pairs:
        raise ParadigmError(f"There is nothing to score: every pair is labelled '{UNKNOWN}'.")
    check_origins(classifier.model.origins(classifier.pack), pairs)
    if seen := classifier.count_trained_on(pairs):
        warn(f"{seen} of these {len(pairs)} pairs are training pairs, which flatters the scores.")
    if taught := int(classifier.was_taught(pairs).sum()):
        warn(f"The starter or its encoder was taught {taught} of these {len(pairs)} pairs.")
    predictions = classifier.classify(pairs)
    return [Outcome(pair, p.label, p.score) for pair, p in zip(pairs, predictions, strict=True)]


def cross_validate(template: Model, batch: Batch, splits: Sequence[Split]) -> list[Outcome]:
    """Fit a fresh copy of the model in each fold. Outcomes are in the order of the pairs."""
    check_origins(template.origins(batch.pack), batch.pairs)
    outcomes = {}
    for fold, (train, test) in enumerate(splits):
        if not len(train):
            raise ParadigmError(f"Fold {fold + 1} leaves no pair to train on. Give more pairs.")
        if not len(test):
            continue
        model = copy.deepcopy(template)
        model.fit(batch.take(train))
        scores = model.predict(batch.take(test))
        for row, values, sources in zip(test.tolist(), scores.values, scores.sources, strict=True):
            label = model.labels[int(np.argmax(values))] if sources else None
            outcomes[row] = Outcome(batch.pairs[row], label, values.max() if sources else 0, fold)
    return [outcomes[row] for row in sorted(outcomes)]


def report(outcomes: Sequence[Outcome], *, predictions: bool = True) -> dict[str, Any]:
    """The scores as JSON values, with each pair's fold and prediction."""
    gold = [str(outcome.pair.label) for outcome in outcomes]
    summary = summarise(gold, [o.label for o in outcomes], [o.score for o in outcomes])
    if predictions:
        summary["predictions"] = [
            {"x": o.pair.x, "y": o.pair.y, "pos": o.pair.pos, "gold": o.pair.label, "fold": o.fold}
            | {"label": o.label or UNKNOWN, "score": round(float(o.score), 4)}
            for o in outcomes
        ]
    return summary


def format_table(results: dict[str, dict[str, Any]]) -> str:
    """One line for each model, in percent."""
    columns = {"precision": "P", "recall": "R", "f1": "F1", "interval": "95% of F1"}
    columns |= {"coverage": "Coverage", "baseline": "Majority", "related_rows_f1": "Related rows"}
    columns |= {"all_rows_f1": "All rows", "weighted_f1": "All labels"}
    rows = [["Model", "Pairs", *columns.values()]]
    for name, result in results.items():
        cells = {key: f"{100 * result[key]:.1f}" for key in columns if key in result}
        cells["interval"] = "-".join(f"{100 * end:.1f}" for end in result["intervals"]["f1"])
        rows.append([name, str(result["pairs"]), *(cells[key] for key in columns)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    )
