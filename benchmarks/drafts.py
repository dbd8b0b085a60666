"""Sample a draft's rows for labelling with the predictions hidden, and score the labels.

    python -m benchmarks.drafts sample DRAFT > SAMPLE
    python -m benchmarks.drafts score DRAFT SAMPLE
    python -m benchmarks.drafts terms TERMS > SAMPLE

Fill in `label` with what y is to x in the corpus's field, and `particular` with `yes` if the pair
belongs to that field and not to everyday language.
"""

import csv
import random
import sys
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
def sample(draft: Path) -> None:
    """The pairs in alphabetical order, which tells neither their sample nor their direction."""
    links = (link for items in samples(draft).values() for item in items for link in item)
    pairs = sorted({tuple(sorted((link.x, link.y))) for link in links})
    write_table(sys.stdout, ["x", "y", "label", "particular"], ([*pair, "", ""] for pair in pairs))


@app.command()
def score(draft: Path, labelled: Path) -> None:
    labels, particular = {}, set()
    for record in read_records(labelled):
        pair = record.pair(labelled=True)
        labels |= {(p.x, p.y): p.label for p in (pair, pair.swapped())}
        if record.row["particular"] == "yes":
            particular |= {(pair.x, pair.y), (pair.y, pair.x)}
    for name, items in samples(draft).items():
        right = [item for item in items if all(labels[r.x, r.y] == r.label for r in item)]
        own = sum((item[0].x, item[0].y) in particular for item in right)
        print(f"{name}: {len(right)} of {len(items)} right, {own} of them particular")


@app.command()
def terms(listed: Path) -> None:
    """Sample the output of `terms`. Fill in `wrong` where a person would not cite a term so."""
    with listed.open(encoding="utf-8", newline="") as file:
        rows = random.Random(0).sample(list(csv.DictReader(file, dialect="excel-tab")), TERMS)
    cells = ([row["term"], row["pos"], row["variants"], ""] for row in rows)
    write_table(sys.stdout, ["term", "pos", "variants", "wrong"], cells)


if __name__ == "__main__":
    app()
