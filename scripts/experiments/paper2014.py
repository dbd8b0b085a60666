"""The experiments of Roth and Schulte im Walde 2014."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import combinations, product
from typing import Any

from spacy_paradigm.evaluation.runs import Outcome
from spacy_paradigm.evaluation.splits import random_splits
from spacy_paradigm.evidence.batch import Batch

from .significance import approximate_randomisation
from .study import (
    FOLDS,
    Block,
    Section,
    by_class,
    combined,
    having,
    markers,
    paper_models,
    run,
    scores,
)

NOTE = (
    "Five-fold cross-validation on the four fifths of the pairs that are not the development set. "
    "p is an approximate randomisation test against the pattern model. 'Tuned' models have the "
    "settings that were best on the development set; the others have the paper's."
)


def _compare(
    models: Mapping[str, Block], batch: Batch, adjust: Callable[[Outcome], Outcome] = lambda o: o
) -> dict[str, Any]:
    runs = {name: by_class(list(map(adjust, run(block, batch)))) for name, block in models.items()}
    table = {}
    for pos, baseline in runs["patterns"].items():
        gold, first = [str(o.pair.label) for o in baseline], [o.label for o in baseline]
        for name, groups in runs.items():
            p_values = approximate_randomisation(gold, first, [o.label for o in groups[pos]])
            table[f"{pos}, {name}"] = scores(groups[pos], p=p_values if name != "patterns" else {})
    return table


def _best(blocks: Mapping[str, Block], batch: Batch) -> tuple[str, dict[str, Any]]:
    results = {name: scores(run(block, batch)) for name, block in blocks.items()}
    return max(results, key=lambda name: results[name]["f1"]), results


def experiments(batch: Batch) -> list[Section]:
    main, development = map(batch.take, random_splits(batch.pairs, FOLDS, seed=1)[0])
    grid = {
        f"{weighting}, {distance}{', normalised' * normalize}": markers(
            weighting=weighting, distance=distance, normalize=normalize
        )
        for weighting, distance, normalize in product(
            ("raw", "log", "pmi"), ("cosine", "euclidean"), (False, True)
        )
    }
    setting, settings = _best(grid, development)
    mixes = {
        f"pattern weight {step / 10}": combined(grid[setting], step / 10) for step in range(11)
    }
    weight, weights = _best(mixes, development)
    tuned = {"markers, tuned": grid[setting], "combined, tuned": mixes[weight]}
    two_way = {
        f"{' / '.join(two)}, {name}": result
        for two in combinations(sorted(set(batch.labels)), 2)
        for name, result in _compare(paper_models(), having(main, two)).items()
    }
    three_way = _compare(paper_models() | tuned, main)
    return [
        {
            "title": "2014, section 4.2: marker settings",
            "note": f"Chosen: {setting}.",
            "scores": settings,
        },
        {
            "title": "2014, footnote 5: combination weight",
            "note": f"Chosen: {weight}.",
            "scores": weights,
        },
        {
            "title": "2014, table 3: three-way",
            "note": NOTE,
            "scores": three_way,
            "matrices": [f"all, {name}" for name in paper_models()],
        },
        {"title": "2014, tables 1 and 4: two-way", "scores": two_way},
    ]


def against_unrelated(batch: Batch) -> Section:
    """Each relation against equally many unrelated pairs, as on Yap and Baldwin's data."""
    table: dict[str, Any] = {}
    strangers = [row for row, label in enumerate(batch.labels) if label == "unrelated"]
    for relation in sorted(set(batch.labels) - {"unrelated"}):
        rows = [row for row, label in enumerate(batch.labels) if label == relation]
        size = min(len(rows), len(strangers))
        if size >= FOLDS:
            task = batch.take(rows[:size] + strangers[:size])
            results = _compare(
                paper_models(), task, lambda o: replace(o, label=o.label or "unrelated")
            )
            table |= {f"{relation}, {name}": results[f"all, {name}"] for name in paper_models()}
    note = (
        "Yap and Baldwin's pairs are not available, so this is the same task on noun pairs drawn "
        "from WordNet. In this task only, a pair without evidence counts as unrelated."
    )
    return {"title": "2014, table 5: one relation against none", "note": note, "scores": table}
