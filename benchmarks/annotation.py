"""Score Doc annotation on a fixed sample of a corpus, against model-labelled pairs.

The sample is of the lines with the lowest odd hashes. Develop on others.
"""

import csv
import random
import re
import time
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import spacy
import typer
import xxhash
from spacy.tokens import Doc
from threadpoolctl import threadpool_limits

from scripts.inputs import run
from spacy_paradigm.corpus.tag.model import DEFAULT_MODELS
from spacy_paradigm.pairs.pair import INVERSE

from .measure import Corpus

LABELS = Path(__file__).parent / "pairs"
SAMPLE_WORDS = 20_000
# The pairs to label include doubtful ones, so that being among them gives nothing away.
POOL_SCORE = 0.7
CONTEXT_CHARS = 40
# Loads the model in either language.
WARM_UP = "Tools such as saws or hot and cold. Werkzeuge wie Sägen, heiß oder kalt."


class Row(NamedTuple):
    """`line` is the line's hash, and the terms are as it writes them."""

    line: str
    x: str
    y: str
    label: str


def main(
    corpus: Annotated[str, typer.Argument(help="A .txt file or folder; {lang} is filled in")],
    lang: str = "en,de",
    show: Annotated[str, typer.Option(help="Print the lines, or the unlabelled pairs")] = "",
) -> None:
    for code in lang.split(","):
        lines = sample(Corpus.read(code, Path(corpus.replace("{lang}", code)), Path()))
        if show == "lines":
            print("\n".join(f"{digest(line)}\t{line}" for line in lines))
            continue
        with threadpool_limits(1):
            docs, share = annotate(lines, code, {"min_score": POOL_SCORE} if show else {})
        judged = {row[:3]: row.label for row in read_rows(f"annotated-{code}.tsv")}
        if show:
            show_pairs(docs, judged)
        else:
            print(code, precision(docs, judged))
            print(code, recall(docs, read_rows(f"stated-{code}.tsv")))
            print(code, f"CPU time {share:.0%} of the pipeline's")


def annotate(lines: list[str], lang: str, config: dict[str, float]) -> tuple[dict[str, Doc], float]:
    """The Docs by their lines' hashes, and the component's time as a share of the tagger's."""
    nlp = spacy.load(DEFAULT_MODELS[lang])
    relations: Any = nlp.create_pipe("paradigm_relations", config=config)
    relations(nlp(WARM_UP))
    start = time.process_time()
    docs = list(nlp.pipe(lines))
    tagged = time.process_time()
    annotated = {digest(doc.text): doc for doc in relations.pipe(docs)}
    return annotated, (time.process_time() - tagged) / (tagged - start)


def digest(line: str) -> str:
    return xxhash.xxh3_64_hexdigest(line.encode())


def sample(corpus: Corpus) -> list[str]:
    odd = (line for line in corpus.lines if int(digest(line), 16) % 2)
    held_out = sorted(odd, key=digest)
    totals = accumulate(len(line.split()) for line in held_out[:SAMPLE_WORDS])
    return [line for line, total in zip(held_out, totals, strict=False) if total <= SAMPLE_WORDS]


def read_rows(name: str) -> list[Row]:
    with (LABELS / name).open(encoding="utf-8", newline="") as file:
        return [Row(*row) for row in csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)][1:]


def predicted(docs: dict[str, Doc]) -> Iterator[tuple[Row, slice, slice]]:
    for line, doc in docs.items():
        for found in doc._.paradigm_relations:
            x, y = slice(*found["x_chars"]), slice(*found["y_chars"])
            yield Row(line, doc.text[x], doc.text[y], found["label"]), x, y


def show_pairs(docs: dict[str, Doc], judged: dict[tuple[str, str, str], str]) -> None:
    """In random order and without the prediction."""
    pool = {row[:3]: (x, y) for row, x, y in predicted(docs) if row[:3] not in judged}
    for key, (x, y) in random.Random(0).sample(list(pool.items()), len(pool)):
        text = docs[key[0]].text
        before, after = text[: x.start][-CONTEXT_CHARS:], text[y.stop :][:CONTEXT_CHARS]
        print(*key, f"{before}[{text[x]}]{text[x.stop : y.start]}[{text[y]}]{after}", sep="\t")


def precision(docs: dict[str, Doc], judged: dict[tuple[str, str, str], str]) -> str:
    rows = [row for row, _, _ in predicted(docs)]
    known = [row for row in rows if row[:3] in judged]
    shares = _shares([(row.label, row.label == judged[row[:3]]) for row in known])
    return f"precision {shares}; {len(rows) - len(known)} relations have no label yet"


def recall(docs: dict[str, Doc], stated: list[Row]) -> str:
    """A stated relation is found if one with its label overlaps both its terms."""
    relations = list(predicted(docs))

    def overlaps(row: Row, term: str, chars: slice) -> bool:
        places = re.finditer(rf"(?<!\w){re.escape(term)}(?!\w)", docs[row.line].text)
        return any(place.start() < chars.stop and chars.start < place.end() for place in places)

    def is_found(row: Row) -> bool:
        orders = (row.x, row.y, row.label), (row.y, row.x, INVERSE.get(row.label, row.label))
        return any(
            found.label == label and overlaps(row, first, x) and overlaps(row, second, y)
            for found, x, y in relations
            if found.line == row.line
            for first, second, label in orders
        )

    return f"recall {_shares([(row.label, is_found(row)) for row in stated])}"


def _shares(results: list[tuple[str, bool]]) -> str:
    totals = Counter(label for label, _ in results)
    right = Counter(label for label, is_right in results if is_right)
    by_label = ", ".join(f"{label} {right[label]}/{n}" for label, n in totals.most_common())
    return f"{right.total()}/{totals.total()} = {right.total() / totals.total():.1%} ({by_label})"


if __name__ == "__main__":
    run(main)
