import sys
from pathlib import Path
from typing import Annotated

import typer

from .common import COLUMNS, Code, Encoding, IndexDir, Lang, Pipeline, open_source, prediction_row


def main(
    pipeline: Pipeline = None,
    lang: Lang = None,
    index: IndexDir = None,
    terms: Annotated[Path | None, typer.Option(help="Relate only these terms, one a line")] = None,
    min_score: Annotated[float | None, typer.Option(help="[default: 0.6]", min=0, max=1)] = None,
    code: Code = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Draft a thesaurus of the corpus: related pairs as TSV, best first, each with a sentence."""
    from ..pairs.files import read_terms, write_table
    from ..thesaurus.discover import MIN_SCORE

    listed = read_terms(terms, encoding) if terms else None
    relations = open_source(pipeline, lang, index, code)
    found = relations.discover(listed, min_score=MIN_SCORE if min_score is None else min_score)
    rows = ([*prediction_row(prediction), sentence.text] for prediction, sentence in found)
    write_table(sys.stdout, [*COLUMNS, "sentence"], rows)
