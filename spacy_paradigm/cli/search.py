import sys
from itertools import islice
from typing import Annotated

import typer

from .common import Corpus, open_corpus

HELP = (
    'Such as "neither X nor Y". * is any word, ... up to five, a|b either, a? an optional one, '
    "ADJ a word class, and X:NOUN a noun as X"
)


def main(
    pattern: Annotated[str, typer.Argument(help=HELP)],
    index: Corpus,
    n: Annotated[int | None, typer.Option("--n", "-n", help="How many at most", min=1)] = None,
    terms: Annotated[
        bool | None,
        typer.Option(
            "--terms/--words",
            help='What X and Y are [default: terms, unless the pattern is as common as "X and Y"]',
            show_default=False,
        ),
    ] = None,
) -> None:
    """List the pairs that fill a pattern as TSV, the commonest first, each with a sentence."""
    from ..pairs.files import write_table

    found = open_corpus(index).search(pattern, terms=terms)
    rows = ([match.x, match.y, match.count, match.sentence] for match in islice(found, n))
    write_table(sys.stdout, ["x", "y", "count", "sentence"], rows)
