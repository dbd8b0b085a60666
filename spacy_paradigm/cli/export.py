from pathlib import Path
from typing import Annotated

import typer

from ..errors import ParadigmError
from .common import Encoding, note


def main(
    classified: Annotated[Path, typer.Argument(help="The output of classify or discover")],
    format: Annotated[str, typer.Option(help="solr (also for Elasticsearch) or skos")],
    min_score: Annotated[float | None, typer.Option(help="[default: 0.9]", min=0, max=1)] = None,
    lang: Annotated[str | None, typer.Option(help="The language tag of SKOS labels")] = None,
    base: Annotated[str | None, typer.Option(help="The start of SKOS concepts' URIs")] = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Turn classified pairs into a synonym file or a SKOS thesaurus."""
    from ..thesaurus.export import BASE, MIN_SCORE, read_classified, to_skos, to_solr

    if format not in ("solr", "skos"):
        raise ParadigmError(f"--format must be solr or skos, not '{format}'.")
    min_score = MIN_SCORE if min_score is None else min_score
    pairs = read_classified(classified, min_score, encoding)
    print(to_solr(pairs) if format == "solr" else to_skos(pairs, lang, base or BASE), end="")
    note(f"{len(pairs):,} rows have a score of at least {min_score}.")
