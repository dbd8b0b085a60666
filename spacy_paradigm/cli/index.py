from pathlib import Path
from typing import Annotated, Any

import typer

from .common import Encoding, note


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
        typer.Option(help="lines, wrapped, jsonl, wiki, leipzig, conllu, vertical or docbin"),
    ] = None,
    text_field: Annotated[str, typer.Option(help="The field of JSON Lines to read")] = "text",
    encoding: Encoding = "utf-8",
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
    print(
        f"{output}: {index.n_tokens:,} tokens in {index.n_sentences:,} sentences. "
        f"Files indexed: {summary.indexed}; already there: {summary.unchanged}."
        + (f" Cut {summary.describe_cuts()}." if summary.cuts else "")
    )
