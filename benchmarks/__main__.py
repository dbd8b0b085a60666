"""Print the speed table as Markdown."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer
from threadpoolctl import threadpool_limits

from scripts.inputs import run

from . import indexing, queries
from .measure import Corpus
from .scale import scale

JOBS = {
    "model": indexing.with_model,
    "fast": indexing.fast,
    "whole": indexing.fast_command,
    "tagged": indexing.already_tagged,
    "evidence": queries.evidence,
    "search": queries.searches,
    "starter": queries.starter,
    "models": queries.models,
    "scale": scale,
}


def main(
    corpus: Annotated[str, typer.Argument(help="A .txt file or folder; {lang} is filled in")],
    lang: str = "en,de",
    jobs: Annotated[str, typer.Option(help=", ".join(JOBS))] = ",".join(list(JOBS)[:-1]),
) -> None:
    print("| | Work | Result | Peer | Ratio |\n|---|---|---|---|---|")
    for code in lang.split(","):
        with tempfile.TemporaryDirectory() as folder:
            text = Corpus.read(code, Path(corpus.replace("{lang}", code)), Path(folder))
            for job in jobs.split(","):
                # A peer must not get a second core for its matrix products.
                with threadpool_limits(None if job in ("starter", "models") else 1):
                    JOBS[job](text)


if __name__ == "__main__":
    run(main)
