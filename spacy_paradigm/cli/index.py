from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from .common import Encoding, note

# How many of the files that could not be read are named.
NAMED_FILES = 20


def main(
    text: Annotated[list[Path], typer.Argument(help="Files or folders; - for standard input")],
    lang: Annotated[str, typer.Option(help="The language of the text, such as en or de")],
    output: Annotated[Path, typer.Option(help="The index to create or add to")],
    model: Annotated[str | None, typer.Option(help="The spaCy pipeline [default: sm]")] = None,
    fast: Annotated[bool, typer.Option("--fast", help="Tag by table, with no model")] = False,
    workers: Annotated[int | None, typer.Option(help="Processes [default: all cores]")] = None,
    scheduler: Annotated[str | None, typer.Option(help="The address of a Dask scheduler")] = None,
    format: Annotated[
        str | None,
        typer.Option(
            help="lines, wrapped, html, markdown, rst, pdf, docx, csv, xlsx, jsonl, wiki, leipzig, "
            "conllu, vertical or docbin"
        ),
    ] = None,
    text_field: Annotated[str, typer.Option(help="The field or column to read")] = "text",
    encoding: Encoding = "utf-8",
    prune: Annotated[bool, typer.Option("--prune", help="Drop all text not named here")] = False,
) -> None:
    """Tag text and add it to an index. An interrupted build goes on where it stopped."""
    from ..corpus.read.sources import ReadOptions
    from ..lang.pack import installed_pack

    options = ReadOptions(format, encoding, text_field)
    build(
        text,
        output,
        pack=installed_pack(lang),
        model=model,
        fast=fast,
        workers=workers,
        scheduler=scheduler,
        options=options,
        prune=prune,
    )


def build(text: list[Path], output: Path, **settings: Any) -> None:
    """Run `index_files` under a progress bar, and print a summary."""
    from rich.console import Console
    from rich.progress import Progress

    from ..corpus.build import index_files
    from ..corpus.index import Index

    bar = Progress(console=Console(stderr=True), redirect_stdout=False, auto_refresh=False)
    task = bar.add_task("Indexing")

    def advance(done: int, total: int) -> None:
        bar.start()
        bar.update(task, advance=done, total=total, refresh=True)

    try:
        summary = index_files(text, output, progress=advance, **settings)
    finally:
        if bar.live.is_started:
            bar.stop()
    index = Index.open(output, verify=False)
    if not index.n_tokens:
        note("Warning: the input holds no text.")
    for reason in list(summary.refused.values())[:NAMED_FILES]:
        note(f"Skipped: {reason}")
    if summary.gone:
        note(
            f"The index keeps the text of files that no longer exist ({len(summary.gone)}, such as "
            f"{summary.gone[0]}). To drop it, name all the text that is to stay, with --prune."
        )
    kinds = summary.skipped + Counter({"unreadable or in another language": len(summary.refused)})
    skipped = [f"{count:,} ({kind})" for kind, count in kinds.most_common()]
    print(
        f"{output}: {index.n_tokens:,} tokens in {index.n_sentences:,} sentences. "
        f"Files indexed: {summary.indexed}; already there: {summary.unchanged}."
        + (f" Removed: {summary.removed}." if summary.removed else "")
        + (f" Skipped: {', '.join(skipped)}." if skipped else "")
        + (f" {summary.describe_cuts()}" if summary.cuts else "")
    )
