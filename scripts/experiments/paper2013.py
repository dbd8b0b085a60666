"""The experiments of Schulte im Walde and Köper 2013."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from spacy_paradigm.evaluation.runs import Outcome
from spacy_paradigm.evidence.batch import Batch

from .significance import chi_squared
from .study import FOLDS, Section, by_class, having, patterns, run, scores, sweeps

NOTE = (
    "Scores are on the test part of one 80/20 split, as in the paper. The column '5 splits' is the "
    "F1 over all five such splits, which is steadier. p is a chi-squared test of precision, "
    "against the majority among the same answered pairs and against other rows."
)


def _split_scores(outcomes: Sequence[Outcome], **others: Sequence[Outcome]) -> dict[str, Any]:
    """Scores on the 80/20 split, tested against the majority baseline and other runs."""

    def hits(found: Sequence[Outcome]) -> tuple[int, int]:
        answers = [o.label == o.pair.label for o in found if o.fold == 0 and o.label]
        return sum(answers), len(answers)

    result = scores([o for o in outcomes if o.fold == 0] or outcomes, all_splits=scores(outcomes))
    right, answered = hits(outcomes)
    majority = result["answered_baseline"] * answered
    p_values = {"majority": chi_squared(right, answered, majority, answered)}
    p_values |= {name: chi_squared(*hits(outcomes), *hits(other)) for name, other in others.items()}
    return result | {"p": p_values}


def experiments(batch: Batch, senses: Mapping[tuple[str, str | None], int]) -> list[Section]:
    """`senses` gives the number of senses of a (lower-cased word, word class)."""
    basic = patterns(weighting="raw")
    variants = {
        "part-of-speech generalisation": patterns("pos", weighting="raw"),
        "alphabetic generalisation": patterns("alpha", weighting="raw"),
        "pmi(relation, pattern)": patterns(weighting="pmi_relation"),
        "pmi(pair, pattern)": patterns(weighting="pmi"),
    }
    for name, kind in ("decision tree", "tree"), ("5 nearest neighbours", "knn"):
        comparison = {"@misc": "spacy_paradigm.Comparison.v1", "features": basic["features"]}
        variants[name] = comparison | {"kind": kind}
    plain = run(basic, batch)
    three_way = {"basic": _split_scores(plain)}
    three_way |= {
        name: _split_scores(run(block, batch), basic=plain) for name, block in variants.items()
    }

    most = np.array([[senses.get((word, p.pos), 0) for word in p.key] for p in batch.pairs])
    bands = np.where(most.min(axis=1) > 0, most.max(axis=1), 0)
    subsets = {"monosemous": batch.take(np.flatnonzero(bands == 1))}
    subsets["polysemous"] = batch.take(np.flatnonzero(bands > 1))
    polysemy = {
        name: _split_scores(run(basic, b)) for name, b in subsets.items() if len(b) >= 2 * FOLDS
    }

    labels = sorted(set(batch.labels))
    runs = {" / ".join(two): run(basic, having(batch, two)) for two in combinations(labels, 2)}
    two_way = {
        name: _split_scores(outcomes, **{n: o for n, o in runs.items() if n != name})
        for name, outcomes in runs.items()
    }
    classes = {}
    for name, outcomes in ({"3-way": plain} | runs).items():
        groups = by_class(outcomes)
        del groups["all"]
        for pos, found in groups.items():
            classes[f"{name}, {pos}"] = _split_scores(
                found, **{n: o for n, o in groups.items() if n != pos}
            )

    cells = Counter((pair.pos, pair.label) for pair in batch.pairs)
    rows = [
        [pos or "unknown", *(cells[pos, label] for label in labels)]
        for pos in sorted({p for p, _ in cells}, key=str)
    ]
    return [
        {"title": "2013, table 2: pairs", "header": ["Word class", *labels], "rows": rows},
        {
            "title": "2013, table 3: three-way",
            "note": NOTE,
            "scores": three_way,
            "matrices": ["basic"],
        },
        {"title": "2013, table 3: polysemy", "scores": polysemy},
        *(
            section | {"title": f"2013, figure {n}: {section['title'].lower()}"}
            for n, section in enumerate(sweeps(batch, fine=True), 1)
        ),
        {"title": "2013, table 4: two-way", "scores": two_way, "matrices": list(two_way)},
        {"title": "2013, table 5: by word class", "scores": classes, "matrices": list(classes)},
    ]
