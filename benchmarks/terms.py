"""Score the starter on terms that it has not seen, with and without each kind of evidence.

    python -m benchmarks.terms fresh benchmarks/pairs/fresh-en.tsv --lang en
    python -m benchmarks.terms domain PAIRS --index INDEX
    python -m benchmarks.terms opposites QUESTIONS --lang en
    python -m benchmarks.terms parts BLESS --lang en

Each line is also given for the pairs that neither the starter nor its encoder was taught.
"""

import csv
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import typer

from spacy_paradigm.corpus.index import Index
from spacy_paradigm.evidence.batch import Batch
from spacy_paradigm.features.group import Columns, FeatureGroup
from spacy_paradigm.lang.pack import installed_pack
from spacy_paradigm.models.classifier import Classifier
from spacy_paradigm.models.starter import load_starter
from spacy_paradigm.pairs.files import read_pairs
from spacy_paradigm.pairs.pair import Pair
from spacy_paradigm.util.arrays import Array

SURE = 0.9
EVIDENCE = {
    "form": ("form", "term_form"),
    "corpus": ("association", "frames", "lexicon_patterns"),
    "lexicon, glossary and vectors": ("lexicon", "glossary", "term_network"),
    "encoder": ("term_encoder",),
}
Scorer = Callable[[Array, Array, Array], dict[str, float]]


def f1(gold: Array, given: Array, *labels: str) -> float:
    right = ((gold == given) & np.isin(gold, labels)).sum()
    return 2 * right / max(1, np.isin(gold, labels).sum() + np.isin(given, labels).sum())


def score_fresh(gold: Array, given: Array, scores: Array) -> dict[str, float]:
    sure = scores > SURE
    right = gold == given
    return {"right": right.mean(), "sure": sure.mean(), "right if sure": right[sure].mean()}


def score_domain(gold: Array, given: Array, scores: Array) -> dict[str, float]:
    found = {"synonym": f1(gold, given, "synonym"), "is-a": f1(gold, given, "hypernym", "hyponym")}
    sure = (given == "synonym") & (scores > SURE)
    found["mean F1"] = (found["synonym"] + found["is-a"]) / 2
    return found | {"sure synonyms right": (gold[sure] == "synonym").mean()}


def score_parts(gold: Array, given: Array, scores: Array) -> dict[str, float]:
    return {"meronym F1": f1(gold, given, "meronym")}


class _Silent(FeatureGroup):
    def extract(self, batch: Batch) -> Columns:
        return {}


def ablations(classifier: Classifier) -> Iterator[tuple[str, Classifier]]:
    """The same model, to which one kind of evidence has nothing to say."""
    for kind, names in EVIDENCE.items():
        if kind != "corpus":
            model = load_starter(classifier.pack)
            model.groups |= {name: _Silent() for name in names if name in model.groups}
            yield f"without {kind}", replace(classifier, fitted=model)
    if classifier.index.n_tokens:
        yield "without corpus", replace(classifier, index=Index(classifier.lang))


def print_pairs(classifier: Classifier, pairs: list[Pair], scorer: Scorer, ablate: bool) -> None:
    gold, new = np.array([pair.label for pair in pairs]), ~classifier.was_taught(pairs)
    for name, variant in [("all evidence", classifier), *(ablations(classifier) if ablate else ())]:
        predictions = variant.classify(pairs)
        given = np.array([str(p.label) for p in predictions])
        scores = np.array([p.score for p in predictions])
        for which, kept in ("all", np.ones(len(new), bool)), ("untaught", new):
            figures = scorer(gold[kept], given[kept], scores[kept])
            shown = ", ".join(f"{key} {value:.3f}" for key, value in figures.items())
            print(f"{name}; {which} {kept.sum()} pairs: {shown}")


def print_opposites(classifier: Classifier, rows: list[dict]) -> None:
    right = []
    for row in rows:
        choices = classifier.classify([Pair(row["x"], y) for y in row["choices"].split("|")])
        right.append(max(choices, key=lambda p: p.scores.get("antonym", 0)).y == row["answer"])
    new = ~classifier.was_taught([Pair(row["x"], row["answer"]) for row in rows])
    print(f"all {len(rows)} questions: {np.mean(right):.3f}")
    print(f"untaught {new.sum()} questions: {np.array(right)[new].mean():.3f}")


def main(
    test: str, pairs: Path, lang: str = "en", index: Path | None = None, ablate: bool = False
) -> None:
    corpus = Index.open(index) if index else Index(lang)
    classifier = Classifier(corpus, installed_pack(corpus.lang))
    if test == "opposites":
        lines = pairs.read_text("utf-8").splitlines()
        print_opposites(classifier, list(csv.DictReader(lines, delimiter="\t")))
    else:
        scorer = {"fresh": score_fresh, "domain": score_domain, "parts": score_parts}[test]
        print_pairs(classifier, read_pairs(pairs), scorer, ablate)


if __name__ == "__main__":
    typer.run(main)
