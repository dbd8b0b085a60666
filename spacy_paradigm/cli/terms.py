import sys
from typing import Annotated

import typer

from .common import Corpus, open_corpus


def main(
    index: Corpus,
    n: Annotated[int | None, typer.Option("--n", "-n", help="How many at most", min=1)] = None,
    min_count: Annotated[
        int | None, typer.Option(help="[default: 3, and less in a short text]", min=1)
    ] = None,
) -> None:
    """List the corpus's terms as TSV, first those that set it apart from general language."""
    from ..pairs.files import write_table
    from ..thesaurus.draft import join_variants

    terms = open_corpus(index).terms(n, min_count=min_count)
    rows = ([t.text, t.pos, t.count, t.keyness, join_variants(t.variants)] for t in terms)
    write_table(sys.stdout, ["term", "pos", "count", "keyness", "variants"], rows)
