import shutil
import sys
from typing import Annotated

import typer

from .common import Corpus, Pos, open_corpus


def main(
    x: str,
    y: str,
    index: Corpus,
    pattern: Annotated[str | None, typer.Option(help='Only this pattern, as in "X or Y"')] = None,
    marker: Annotated[str | None, typer.Option(help='Only this marker: but, or "X but Y"')] = None,
    pos: Pos = None,
) -> None:
    """List every sentence in which two words meet: aligned in a terminal, and TSV in a pipe."""
    from ..evidence.concordance import concordance
    from ..pairs.files import write_table
    from ..pairs.pair import as_pairs
    from .aligned import aligned

    relations = open_corpus(index)
    batch = relations.classifier.corpus_batch(as_pairs([(x, y)], labelled=False, pos=pos))
    lines = concordance(batch, relations.nlp.make_doc, pattern, marker)
    if sys.stdout.isatty():
        width = shutil.get_terminal_size().columns
        for line in lines:
            typer.echo(aligned(line, width))
    else:
        rows = ([line.pattern, line.sentence, line.source, line.line] for line in lines)
        write_table(sys.stdout, ["pattern", "sentence", "source", "line"], rows)
