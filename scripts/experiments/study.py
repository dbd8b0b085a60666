"""What the papers' experiments share. Every variant is a config block over the same evidence."""

import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from spacy_paradigm.corpus.index import Index
from spacy_paradigm.evaluation.runs import Outcome, cross_validate, report
from spacy_paradigm.evaluation.splits import random_splits
from spacy_paradigm.evaluation.telling import MAX_P, MIN_PAIRS, telling_patterns
from spacy_paradigm.evidence.batch import Batch
from spacy_paradigm.lang.pack import installed_pack
from spacy_paradigm.pairs.pair import Pair
from spacy_paradigm.pipeline.registry import make_model

RELATIONS = ("antonym", "synonym", "hypernym")
FOLDS = 5
CORPUS_SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2)
TELLING = 5

Block = dict[str, Any]
# One part of the report: a title, a note, and scores, series or a plain table.
Section = dict[str, Any]


def patterns(generalisation: str = "none", **settings: Any) -> Block:
    features = {"@misc": "spacy_paradigm.PatternCounts.v1", "generalisation": generalisation}
    return {"@misc": "spacy_paradigm.NearestCentroid.v1", "features": features, **settings}


def markers(**settings: Any) -> Block:
    block = patterns(weighting="pmi", distance="euclidean") | settings
    return block | {"features": {"@misc": "spacy_paradigm.MarkerCounts.v2"}}


def combined(marker_block: Block | None = None, weight: float = 0.9) -> Block:
    parts = {"patterns": patterns(), "markers": marker_block or markers()}
    return {"@misc": "spacy_paradigm.Combined.v1", **parts, "weight": weight}


def paper_models() -> dict[str, Block]:
    return {"patterns": patterns(), "markers": markers(), "combined": combined()}


def with_classes(pairs: Sequence[Pair], index: Index) -> Batch:
    """Write out each pair's word class, so that splits are stratified by it."""
    batch = Batch(pairs, index, installed_pack(index.lang))
    batch.pairs = [p._replace(pos=e.pos) for p, e in zip(pairs, batch.entries, strict=True)]
    return batch


def having(batch: Batch, labels: Iterable[str]) -> Batch:
    return batch.take(np.flatnonzero(np.isin(batch.labels, list(labels))))


def run(block: Block, batch: Batch) -> list[Outcome]:
    """Five-fold cross-validation. The pairs of fold 0 are the test part of an 80/20 split."""
    return cross_validate(make_model(block), batch, random_splits(batch.pairs, FOLDS))


def scores(outcomes: Sequence[Outcome], **extra: Any) -> dict[str, Any]:
    return report(outcomes, predictions=False) | extra


def by_class(outcomes: Sequence[Outcome]) -> dict[str, list[Outcome]]:
    classes = sorted({outcome.pair.pos for outcome in outcomes if outcome.pair.pos})
    groups = {pos: [o for o in outcomes if o.pair.pos == pos] for pos in classes}
    return groups | {"all": list(outcomes)}


def sweep(batch: Batch, setting: str, values: Sequence[Any], title: str, axis: str) -> Section:
    results = [
        scores(run(patterns(weighting="raw", **{setting: value}), batch)) for value in values
    ]
    series = {
        name: [r[name] for r in results] for name in ("precision", "recall", "f1", "coverage")
    }
    return {"title": title, "axis": axis, "x": list(values), "series": series, "results": results}


def sweeps(batch: Batch, *, fine: bool) -> list[Section]:
    """Figures 1 to 3 of the 2013 paper."""
    lengths = range(1, 101) if fine else [1, 2, 3, 5, 10, 20, 100]
    frequencies = [*range(1, 11), 20, 50, 100] if fine else [1, 2, 5, 20, 100]
    dropped = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, *range(1, 11), *range(15, 100, 5)]
    shares = [percent / 100 for percent in [0, *(dropped if fine else [10, 25, 50, 75, 95])]]
    return [
        sweep(batch, "max_length", lengths, "Pattern length", "Longest pattern kept")
        | {"log": True},
        sweep(batch, "min_frequency", frequencies, "Pattern frequency", "Lowest frequency kept")
        | {"log": True},
        sweep(batch, "drop_unreliable", shares, "Pattern reliability", "Share of patterns dropped"),
    ]


def learning_curve(batch: Batch) -> Section:
    sizes, results = [], []
    with tempfile.TemporaryDirectory() as scratch:
        for share in (*CORPUS_SHARES, 1):
            part = batch
            if share < 1:
                part = Batch(batch.pairs, batch.index.thinned(share, Path(scratch)), batch.pack)
            sizes.append(part.index.n_tokens)
            results.append(
                {name: scores(run(block, part)) for name, block in paper_models().items()}
            )
    series = {f"{name} F1": [result[name]["f1"] for result in results] for name in results[0]}
    series["combined coverage"] = [result["combined"]["coverage"] for result in results]
    section = {"title": "Learning curve", "axis": "Tokens in the corpus", "x": sizes, "log": True}
    return section | {"series": series, "results": results}


def telling(batch: Batch) -> list[Section]:
    """For each relation, the patterns and markers that set it apart, each with a sentence."""
    found = telling_patterns(batch, n=TELLING)
    note = (
        f"Each stands in at least {MIN_PAIRS} pairs of its relation, with p up to {MAX_P} in "
        "Fisher's exact test among pairs that meet about equally often. q is p adjusted for the "
        "number of tests."
    )
    header = ["Relation", "Feature", "Pairs with it", "By chance", "p", "q", "Example"]
    return [
        {
            "title": f"The most telling {kind}s",
            "note": note,
            "header": header,
            "rows": [
                [row.label, row.pattern, f"{row.pairs} of {row.total}", f"{row.expected:.1f}"]
                + [f"{row.p:.2g}", f"{row.q:.2g}", row.example.runs()]
                for row in found
                if row.kind == kind
            ],
        }
        for kind in ("pattern", "marker")
    ]


def meeting_pairs(batch: Batch) -> set[Pair]:
    """The pairs whose words share a sentence at least once."""
    return {batch.pairs[row] for found in batch.all_occurrences() for row in np.unique(found.pair)}
