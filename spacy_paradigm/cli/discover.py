import sys
from pathlib import Path
from typing import Annotated

import typer

from ..util.cores import available_cores
from .common import Code, Encoding, IndexDir, Lang, Pipeline, open_source

# Each takes memory, and more gain little beside the steps that one process does.
MAX_WORKERS = 4
# Beyond this, those steps take most of the time, and workers would add half to the memory.
MAX_FORKED_TOKENS = 25_000_000


def main(
    pipeline: Pipeline = None,
    lang: Lang = None,
    index: IndexDir = None,
    terms: Annotated[Path | None, typer.Option(help="Relate only these terms, one a line")] = None,
    min_score: Annotated[float | None, typer.Option(help="[default: 0.6]", min=0, max=1)] = None,
    output: Annotated[Path | None, typer.Option(help="A new .xlsx or .tsv file")] = None,
    workers: Annotated[int | None, typer.Option(help="[default: up to 4]", min=1)] = None,
    code: Code = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Draft a thesaurus of the corpus: related pairs as TSV, best first, each with a sentence."""
    from ..pairs.files import read_terms
    from ..pairs.pair import read_term
    from ..thesaurus.discover import MIN_SCORE, discover
    from ..thesaurus.draft import check_new, with_variants, write_file, write_tsv

    if output:
        check_new(output)
    listed = list(map(read_term, read_terms(terms, encoding))) if terms else None
    classifier = open_source(pipeline, lang, index, code).classifier
    min_score = MIN_SCORE if min_score is None else min_score
    is_large = classifier.index.n_tokens > MAX_FORKED_TOKENS
    workers = workers or (1 if is_large else min(available_cores(), MAX_WORKERS))
    rows = discover(classifier, listed, min_score, workers) if listed != [] else []
    rows = with_variants(classifier, rows, workers)
    if output:
        write_file(output, rows)
    else:
        write_tsv(sys.stdout, rows)
