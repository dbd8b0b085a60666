import sys
from pathlib import Path
from typing import Annotated

import typer

from ..errors import ParadigmError
from .common import Code, Encoding, IndexDir, Lang, Pipeline, open_source


def main(
    pipeline: Pipeline = None,
    lang: Lang = None,
    index: IndexDir = None,
    terms: Annotated[Path | None, typer.Option(help="Relate only these terms, one a line")] = None,
    min_score: Annotated[float | None, typer.Option(help="[default: 0.6]", min=0, max=1)] = None,
    output: Annotated[Path | None, typer.Option(help="Write to this .xlsx file")] = None,
    code: Code = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Draft a thesaurus of the corpus: related pairs as TSV, best first, each with a sentence."""
    from ..pairs.files import read_terms
    from ..thesaurus.discover import MIN_SCORE
    from ..thesaurus.draft import DraftRow, with_variants, write_tsv, write_xlsx

    if output and (output.suffix.lower() != ".xlsx" or output.exists()):
        raise ParadigmError(f"--output must name a new .xlsx file, not {output}.")
    listed = read_terms(terms, encoding) if terms else None
    relations = open_source(pipeline, lang, index, code)
    found = relations.discover(listed, min_score=MIN_SCORE if min_score is None else min_score)
    rows = [DraftRow(prediction, "pattern", [sentence]) for prediction, sentence in found]
    rows = with_variants(relations.classifier, rows)
    if output:
        write_xlsx(output, rows)
    else:
        write_tsv(sys.stdout, rows)
