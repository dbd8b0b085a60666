import re
from pathlib import Path
from typing import Annotated

import typer

from ..errors import ParadigmError, warn
from .common import Columns, Encoding, note

FORMATS = ("solr", "skos", "tbx", "html")


def main(
    classified: Annotated[Path, typer.Argument(help="The output of classify or discover")],
    format: Annotated[str, typer.Option(help="solr (also for Elasticsearch), skos, tbx or html")],
    min_score: Annotated[float | None, typer.Option(help="[default: 0.9]", min=0, max=1)] = None,
    checked: Annotated[bool, typer.Option("--checked", help="Only the checked rows")] = False,
    narrower: Annotated[
        bool, typer.Option("--narrower", help="Solr: expand a general term to its kinds too")
    ] = False,
    analyzer: Annotated[
        str | None, typer.Option(help="Solr: suit only this one of standard, english and german")
    ] = None,
    lang: Annotated[str | None, typer.Option(help="The language tag of the terms")] = None,
    title: Annotated[str | None, typer.Option(help="[default: the file's name]")] = None,
    base: Annotated[str | None, typer.Option(help="The start of SKOS concepts' URIs")] = None,
    encoding: Encoding = "utf-8",
    columns: Columns = None,
) -> None:
    """Turn classified pairs into a synonym file, a thesaurus, a termbase or a page to browse."""
    from ..thesaurus.export.concepts import Thesaurus
    from ..thesaurus.export.links import MIN_SCORE, LeftOut, read_links, select
    from ..thesaurus.export.lucene import ANALYZERS
    from ..thesaurus.export.page import to_html
    from ..thesaurus.export.skos import BASE, to_skos
    from ..thesaurus.export.solr import to_solr
    from ..thesaurus.export.tbx import to_tbx

    if format not in FORMATS:
        raise ParadigmError(f"--format must be solr, skos, tbx or html, not '{format}'.")
    if analyzer not in (None, *ANALYZERS):
        raise ParadigmError(f"--analyzer must be standard, english or german, not '{analyzer}'.")
    if lang and not re.fullmatch(r"[A-Za-z]+(-[A-Za-z0-9]+)*", lang):
        raise ParadigmError(f"'{lang}' is not a language tag.")
    for option, given, its_format in (
        ("--narrower", narrower, "solr"),
        ("--analyzer", analyzer, "solr"),
        ("--base", base, "skos"),
    ):
        if given and format != its_format:
            warn(f"{option} has no effect here. It is for --format {its_format}.")
    title = title or ("Thesaurus" if str(classified) == "-" else classified.stem)
    rows, left_out = read_links(classified, encoding, columns), LeftOut()
    min_score = MIN_SCORE if min_score is None else min_score
    links = select(rows, min_score, left_out, checked_only=checked)
    if format == "solr":
        analyzers = [analyzer] if analyzer else ANALYZERS
        text = to_solr(links, left_out, narrower=narrower, analyzers=analyzers)
    elif format == "skos":
        text = to_skos(Thesaurus(links, left_out), title, lang, base or BASE)
    elif format == "tbx":
        text = to_tbx(Thesaurus(links, left_out), title, lang or "und")
        if not lang:
            warn("The terms' language is marked as undetermined. Name it with --lang.")
    else:
        text = to_html(links, left_out, title, lang)
    print(text, end="")
    note(f"Exported {len(rows) - len(left_out):,} of {len(rows):,} rows.")
    for line in left_out.lines():
        note(line)
