import sys
from pathlib import Path
from typing import Annotated

import typer

from .common import Columns, Corpus, Encoding, Pairs, open_corpus

COLUMNS = ["label", "kind", "pattern", "pairs", "total", "expected", "p", "q", "x", "y", "sentence"]


def main(
    pairs: Pairs,
    index: Corpus,
    min_pairs: Annotated[int, typer.Option(help="The fewest pairs of the label behind a row")] = 5,
    max_p: Annotated[float, typer.Option(help="The highest p-value to list")] = 0.05,
    n: Annotated[
        int | None, typer.Option("--n", "-n", help="How many of each label and kind at most")
    ] = None,
    markers: Annotated[Path | None, typer.Option(help="Your own marker list")] = None,
    encoding: Encoding = "utf-8",
    columns: Columns = None,
) -> None:
    """List the patterns and markers that tell each label as TSV, the most significant first."""
    from ..lang.markers import Markers
    from ..pairs.files import read_pairs, write_table

    labelled = read_pairs(pairs, encoding=encoding, columns=columns)
    relations = open_corpus(index)
    if markers:
        relations.use(markers=Markers.read(markers, encoding).as_listed)
    rows = (
        [row.label, row.kind, row.pattern, row.pairs, row.total, f"{row.expected:.1f}"]
        + [f"{row.p:.2g}", f"{row.q:.2g}", row.x, row.y, row.example.sentence]
        for row in relations.patterns(labelled, min_pairs=min_pairs, max_p=max_p, n=n)
    )
    write_table(sys.stdout, COLUMNS, list(rows))
