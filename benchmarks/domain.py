"""Score the starter on a domain's terms, disguised so that only the corpus can speak."""

import re
from pathlib import Path

import numpy as np

from scripts.inputs import run
from spacy_paradigm.evaluation.runs import evaluate, format_table, report
from spacy_paradigm.pairs.files import read_pairs
from spacy_paradigm.pipeline.pipelines import load_relations
from spacy_paradigm.util.files import read_text


def main(corpus: Path, pairs: Path, lang: str = "en") -> None:
    rows, random = read_pairs(pairs), np.random.default_rng(0)
    # The last letters stay, since a tagger goes by them.
    disguises = {
        word: "".join(random.choice(list("bdfgklmnprtvz"), 7)) + word[-3:]
        for word in sorted({word for row in rows for word in row.key})
    }

    def disguise(match: re.Match[str]) -> str:
        word = match[0].lower()
        stem = next((s for s in (word, word.removesuffix("s")) if s in disguises), None)
        if stem is None:
            return match[0]
        new = disguises[stem] + word[len(stem) :]
        return new.capitalize() if match[0][0].isupper() else new

    rows = [row._replace(x=disguises[row.key[0]], y=disguises[row.key[1]]) for row in rows]
    relations = load_relations(None, lang, None)
    results = {"without the corpus": report(evaluate(relations.classifier, rows))}
    relations.collect(re.sub(r"\w+", disguise, read_text(corpus)).split("\n"), fast=True)
    results["with it"] = report(evaluate(relations.classifier, rows))
    met = [row for row, e in zip(rows, relations.evidence_pairs(rows), strict=True) if e.count]
    results["with it, pairs that meet"] = report(evaluate(relations.classifier, met))
    print(format_table(results))


if __name__ == "__main__":
    run(main)
