"""Sample a draft's rows for labelling with the predictions hidden, and score the labels.

    python -m benchmarks.drafts sample DRAFT ROWS > SAMPLE
    python -m benchmarks.drafts score ROWS SAMPLE
    python -m benchmarks.drafts terms TERMS > SAMPLE

Fill in `label` with what y is to x in the corpus's field, and `particular` with `yes` if the pair
belongs to that field and not to everyday language.
"""

import csv
import random
import sys
from collections import defaultdict
from pathlib import Path

import typer

from spacy_paradigm.pairs.files import read_records, write_table
from spacy_paradigm.thesaurus.export.links import MIN_SCORE, LeftOut, Link, read_links, select
from spacy_paradigm.thesaurus.export.solr import to_solr

SIZE, TERMS = 100, 200
app = typer.Typer()


def samples(draft: Path) -> dict[str, list[list[Link]]]:
    """Each sample's items. An item is a row, or all the rows behind a line of the Solr file."""
    rows, chance = read_links(draft), random.Random(0)
    exported, left_out = select(rows, MIN_SCORE, LeftOut()), LeftOut()
    to_solr(exported, left_out)
    dropped = {link for links in left_out.rows.values() for link in links}
    lines: dict[str, list[Link]] = {}
    for link in (link for link in exported if link not in dropped):
        for form in {form.lower() for side in link.sides() for form in side}:
            lines.setdefault(form, []).append(link)
    return {
        "random rows": [[row] for row in chance.sample(rows, min(SIZE, len(rows)))],
        "top rows": [[row] for row in rows[:SIZE]],
        "Solr lines": [lines[form] for form in chance.sample(sorted(lines), min(SIZE, len(lines)))],
    }


@app.command()
def sample(draft: Path, rows: Path) -> None:
    """Write the sampled rows, and print their pairs in an order that tells nothing of them."""
    sampled = [
        [link.x, link.y, link.label, name, number]
        for name, items in samples(draft).items()
        for number, item in enumerate(items)
        for link in item
    ]
    with rows.open("w", encoding="utf-8", newline="") as file:
        write_table(file, ["x", "y", "predicted", "sample", "item"], sampled)
    pairs = sorted({tuple(sorted(map(str, row[:2]))) for row in sampled})
    write_table(sys.stdout, ["x", "y", "label", "particular"], ([*pair, "", ""] for pair in pairs))


@app.command()
def score(rows: Path, labelled: Path) -> None:
    right, particular = set(), set()
    for record in read_records(labelled):
        pair = record.pair(labelled=True)
        orders = {pair[:3], pair.swapped()[:3]}
        right |= orders
        particular |= orders if record.row["particular"] == "yes" else set()
    items: dict[str, dict[str, set]] = defaultdict(lambda: defaultdict(set))
    with rows.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, dialect="excel-tab"):
            items[row["sample"]][row["item"]].add((row["x"], row["y"], row["predicted"]))
    for name, found in items.items():
        good, own = (sum(item <= known for item in found.values()) for known in (right, particular))
        print(f"{name}: {good} of {len(found)} right, {own} of them particular")


@app.command()
def terms(listed: Path) -> None:
    """Sample the output of `terms`. Fill in `wrong` where a person would not cite a term so."""
    with listed.open(encoding="utf-8", newline="") as file:
        rows = random.Random(0).sample(list(csv.DictReader(file, dialect="excel-tab")), TERMS)
    cells = ([row["term"], row["pos"], row["variants"], ""] for row in rows)
    write_table(sys.stdout, ["term", "pos", "variants", "wrong"], cells)


if __name__ == "__main__":
    app()
